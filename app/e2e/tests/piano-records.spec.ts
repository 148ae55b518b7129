// Piano Runner's editor, its songs and results as records, and its leaderboards.
import { readFileSync } from 'node:fs';
import { expect, test } from '../support/fixtures';
import { Piano, ears, quarters } from '../support/piano';

const HEAD = '1=C 4/4 tempo=100\n\n';

/** Returns the point in the roll that is in the middle of a pitch's row, some quarter notes from the start. */
async function inRoll(piano: Piano, beats: number, pitch: number): Promise<[number, number]> {
  const roll = piano.player.page.getByTestId('piano-roll');
  const [box, top] = [(await roll.boundingBox())!, Number(await roll.getAttribute('data-top'))];
  return [box.x + 34 + 52 * beats, box.y + 26 + 14 * (top - pitch + 0.5)];
}

test('notes are entered by clicking, dragging and playing, with obstacles and undo', async ({ device }) => {
  const player = await device({ path: '/piano/editor' });
  const [piano, { mouse, keyboard }] = [new Piano(player), player.page];
  const drag = async (from: [number, number], to: [number, number]) => {
    await mouse.move(...(await inRoll(piano, ...from)));
    await mouse.down();
    await mouse.move(...(await inRoll(piano, ...to)), { steps: 3 });
    await mouse.up();
  };
  await expect(piano.text).toHaveValue(HEAD);
  const blank = await piano.picture();
  await mouse.click(...(await inRoll(piano, 0.2, 64)));
  await expect(piano.text).toHaveValue(`${HEAD}3 0 0 0 |\n`);
  await expect.poll(() => piano.picture()).not.toBe(blank);
  await keyboard.press('KeyT');
  for (const type of ['down', 'up'] as const) for (const key of ['KeyQ', 'Digit5']) await keyboard[type](key);
  await expect(piano.text).toHaveValue(`${HEAD}3 5 [1 #4] 0 |\n`);
  await keyboard.press('Backspace');
  await drag([1.3, 67], [2.3, 69]);
  await player.field('Beam').check();
  await mouse.click(...(await inRoll(piano, 2.2, 62)));
  await expect(piano.text).toHaveValue(`${HEAD}3 0 {beam} 6 0 |\n`);
  await keyboard.press('Control+z');
  await player.press('Undo');
  await player.press('Redo');
  await expect(piano.text).toHaveValue(`${HEAD}3 0 6 0 |\n`);
  await player.page.reload();
  await expect(piano.text).toHaveValue(`${HEAD}3 0 6 0 |\n`);
});

test('a mistake is named with its place and is never written over, and play starts from any bar', async ({
  device,
}) => {
  const player = await device({ path: '/piano/editor', prepare: ears });
  const piano = new Piano(player);
  await piano.text.fill('1=C\n1 2 3 4 | 1 2 ９ 4 |');
  await player.page.getByTestId('score-error').getByText('Line 2, column 15: “９” does not belong here').click();
  await player.page.keyboard.type('x');
  await player.page.mouse.click(...(await inRoll(piano, 0.2, 69)));
  await expect(player.toast).toContainText('Line 2, column 15');
  await expect(piano.text).toHaveValue('1=C\n1 2 3 4 | 1 2 x 4 |');

  await piano.text.fill('1=C\nR: 1 2 3 4 | 5 - 6. 7_ |\nL: 1, 0 0 0 |');
  await player.field('From bar').fill('2');
  await player.field('From bar').blur();
  await piano.heard();
  await player.press('Play');
  await piano.expectPhase('playing');
  await piano.expectPhase('paused');
  const heard = (await piano.heard()).map((sound) => sound.at);
  expect(heard.map((at) => Math.round(at - heard[0]))).toEqual([0, 1000, 1750]);
  await player.press('Try');
  await expect(player.page.getByText('Both hands · Bars 2–2')).toBeVisible();
  await piano.expectPhase('playing');
  await player.press('Back');
  await expect(piano.text).toHaveValue(/6\. 7_/);
});

test('files open in GBK and UTF-16, what they replace can be had back, and 50,000 notes play', async ({ device }) => {
  const player = await device({ path: '/piano/editor' });
  const piano = new Piano(player);
  const open = async (name: string, buffer: Buffer) => {
    await player.press('More');
    await player.field('Open a file').setInputFiles({ name, mimeType: 'text/plain', buffer });
  };
  await open('茉莉.txt', Buffer.from('dcd4c0f2bba80d0aa3b1a3bda3c30d0aa3b320a3b5', 'hex'));
  await expect(piano.text).toHaveValue('茉莉花\n１＝Ｃ\n３ ５');
  await expect(player.field('Record name')).toHaveValue('茉莉');
  await open('program.bin', Buffer.from('7f454c4602000101', 'hex'));
  await expect(player.toast).toContainText('“program.bin” was not opened. The file is not text');
  await open('long.txt', Buffer.from(`\ufeff1,5\r\n${'1234567890'.repeat(5556)}`, 'utf16le'));
  await expect(piano.text).toHaveValue(/^1,5\n123/);
  await player.field('From bar').fill('1');
  await player.press('Try');
  await piano.expectPhase('playing');
  await expect(piano.figures).not.toHaveAttribute('data-health', '1000');
  await player.press('Back');
  await player.open('/library');
  await player.press('Open draft', player.drafts.filter({ hasText: '茉莉' }));
  await player.press('More');
  expect(String(await player.download(player.control('Export as text')))).toBe('茉莉花\n１＝Ｃ\n３ ５');
});

test('a song and its result, made offline, reach another device', async ({ device }) => {
  const player = await device({ user: 'ada', prepare: ears });
  const piano = new Piano(player);
  await player.setOffline(true);
  await piano.compose('a/b <i>', 'title: <b>Mine</b>\n1=C\n1 2 3 4');
  await expect(player.page.getByRole('heading', { level: 1 })).toHaveText('<b>Mine</b>');
  await piano.perform('Play', quarters(60, 62, 64, 65));
  await expect(piano.result).toContainText('Cleared');
  await player.setOffline(false);
  await player.expectSync('synced');

  const other = await device({ user: 'ada' });
  await other.visit('/piano');
  await expect(other.row('a/b <i>').getByRole('img', { name: '3 stars' })).toBeVisible();
  await other.press('Edit', other.row('a/b <i>'));
  await new Piano(other).text.fill('title: Changed\n1=C\n5');
  await other.saveAs('a/b <i>', 'updated');
  await other.expectSync('synced');
  await player.expectSync('synced');
  await expect(async () => {
    await player.page.reload();
    await expect(player.page.getByRole('heading', { level: 1 })).toHaveText('Changed', { timeout: 1000 });
  }).toPass();
  await player.visit('/library');
  await player.press('<b>Mine</b> 100%');
  await player.press('Play');
  await expect(piano.figures).toHaveAttribute('data-combo', '4');
});

test('a race against one’s own run names its winner, and notices name a run by its song', async ({ device }) => {
  const player = await device({ prepare: ears });
  const piano = new Piano(player);
  await piano.compose('hop', '1=C\n1 2');
  await piano.perform('Play', quarters(60, 62));
  await expect(piano.result).toContainText('Cleared');
  await player.visit('/piano/scores/song%2Fhop');
  await player.press('Race the ghost');
  await expect(piano.result).toContainText('Your ghost won the race. The ghost cleared the song', { timeout: 15_000 });
  await player.visit('/piano/scores/song%2Fhop');
  await player.expectNotice(/“hop [\d.]+%”/, () => player.press('Delete'));
  await player.expectNotice(/“hop [\d.]+%”/, () => player.press('Undo'));
});

test('stored results open, join the leaderboard on request, and a forged one is refused', async ({
  device,
  server,
}) => {
  const stored = readFileSync(new URL('../fixtures/v1/piano.json', import.meta.url), 'utf8');
  const { body } = JSON.parse(stored).records.find((record: { kind: string }) => record.kind === 'piano');
  const forged = (await server.account('eve')).add(['x'], { kind: 'piano', body: { ...body, accuracy: 10_000 } });
  await expect(forged).rejects.toThrow('but playing it gives');

  const player = await device({ user: 'ada' });
  await player.import(stored);
  await expect(player.rows).toHaveCount(2);
  await player.visit('/piano/play/song%2FWalk');
  await expect(player.page.getByRole('heading', { level: 1 })).toHaveText('A short walk');
  await player.visit('/piano');
  await expect(player.page.getByTestId('piano-song').filter({ hasText: 'Saints' })).toContainText('%');
  await expect(player.control('Continue')).toBeVisible();
  await player.visit('/piano/scores/saints');
  await expect(player.page.getByRole('main').locator('.empty')).toBeVisible();
  await player.page.getByRole('checkbox').check();
  await player.expectSync('synced');

  const guest = await device({ path: '/piano/scores/saints' });
  const row = guest.page.getByTestId('leaderboard-row');
  await expect(row).toContainText(`${Math.floor(body.accuracy / 10) / 10}%`);
  await guest.press('Replay', row);
  await guest.field('Position').fill('41');
  await expect(new Piano(guest).figures).toHaveAttribute('data-accuracy', String(body.accuracy));
});
