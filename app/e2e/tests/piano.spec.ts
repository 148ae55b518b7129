// Piano Runner in play, as far as that needs a browser: keys, touch, MIDI, the audio clock, the picture and the sound.
// The rules of pausing, practising, the lesson and results are tested natively, in `src/games/piano/model`.
import { readFileSync, writeFileSync } from 'node:fs';
import { canvasRecorder, shapesOf, themedSvg } from '../support/canvas-recorder';
import { expect, test } from '../support/fixtures';
import { Piano, ears, quarters } from '../support/piano';

const accuracy = async (piano: Piano) => Number(await piano.figures.getAttribute('data-accuracy'));

async function practise(piano: Piano, choose: () => Promise<unknown>): Promise<void> {
  await piano.player.press('Practise');
  await choose();
  await piano.player.press('Start');
}

async function expectWaiting(piano: Piano): Promise<void> {
  await expect(piano.player.page.getByTestId('piano-course')).toHaveAttribute('data-waiting', 'true');
}

test('a song is played offline with real keys, drilled, and watched again after a reload', async ({ device }) => {
  const player = await device({ path: '/', prepare: ears });
  const piano = new Piano(player);
  await player.offlineReady();
  await player.setOffline(true);
  await piano.compose('scale', '1=C\n1 2 3 4');
  await piano.perform('Play', quarters(60, 62, 64, 65), 70);
  await expect(piano.result).toContainText(/Cleared.*A new best.*Perfect0Great4.*(6[5-9]|7[0-5]) ms late on average/);
  await expect(piano.result.locator('rect.grade-1:not([data-count="0"])').first()).toBeVisible();
  const played = await accuracy(piano);
  await piano.result.getByRole('button').first().click();
  await expect(player.page.getByText('Right hand · Bars 1–1 · 80% tempo')).toBeVisible();
  await piano.expectPhase('playing');

  await player.open('/piano/scores/song%2Fscale');
  await player.press('Replay');
  await player.field('Position').fill('1');
  await player.press('Play');
  await expect(piano.figures).toHaveAttribute('data-combo', '4');
  expect(await accuracy(piano)).toBe(played);
});

// After a change to the painters, run this test with `--update-snapshots` to draw the still again.
test('the still on Home’s card is what the painters draw, in both themes', async ({ device }, { config }) => {
  const phone = { viewport: { width: 558, height: 900 }, hasTouch: true, isMobile: true };
  const { page } = await device({ ...phone, path: '/', colorScheme: 'light', prepare: canvasRecorder });
  const canvas = page.locator('.piano-song-picture');
  await expect.poll(() => shapesOf(canvas)).not.toEqual([]);
  const light = await shapesOf(canvas);
  await page.emulateMedia({ colorScheme: 'dark' });
  await expect.poll(() => shapesOf(canvas)).not.toEqual(light);
  const painted = await themedSvg(canvas, light, await shapesOf(canvas));
  const still = new URL('../../src/games/piano/screens/card-still.svg', import.meta.url);
  if (['all', 'changed'].includes(config.updateSnapshots)) writeFileSync(still, painted);
  expect(readFileSync(still, 'utf8')).toBe(painted);
  expect(await page.locator('.piano-card-still svg').boundingBox()).toEqual(await canvas.boundingBox());
});

test('empty bars are not practised, and the sync dialog pauses a song', async ({ device }) => {
  const player = await device();
  const piano = new Piano(player);
  await piano.compose('rests', `1=C\n${'1 2 3 4 | '.repeat(20)} 0 0 0 0 |`);
  await practise(piano, () => player.field('From bar').fill('21'));
  await expect(player.dialog.getByRole('alert')).toContainText('no notes for you to play');
  await player.field('From bar').fill('1');
  await player.field('Wait for me').check();
  await player.press('Start');
  await piano.expectPhase('playing');
  await player.chip.click();
  await piano.expectPhase('paused');
});

test('a finger that is still playing presses nothing on the result card', async ({ device }) => {
  const player = await device({ viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true });
  const piano = new Piano(player);
  await piano.compose('one', '1=C\n1');
  await player.press('Play');
  await piano.expectPhase('playing');
  while (!(await piano.result.isVisible())) await player.page.touchscreen.tap(180, 200);
  const again = (await player.control('Again').boundingBox())!;
  await player.page.touchscreen.tap(again.x + again.width / 2, again.y + again.height / 2);
  await expect(piano.result).toHaveAttribute('data-guarded', 'false');
  await piano.expectPhase('over');
});

test('rebinding a key can be cancelled, and says when it swaps two keys or refuses one', async ({ device }) => {
  const player = await device({ path: '/piano/play/ode-to-joy' });
  const notice = player.dialog.locator('.piano-rebinding');
  const rebind = async (caption: string, code: string) => {
    await player.control(caption, player.dialog).press('Enter');
    await player.page.keyboard.press(code);
  };
  await player.press('Options');
  await player.field('Keys').check();
  await rebind('Y', 'Escape');
  await expect(player.control('Y', player.dialog)).toHaveAttribute('aria-pressed', 'false');
  await expect(notice).toBeEmpty();
  await rebind('Y', 'ShiftLeft');
  await expect(notice).toContainText('cannot play a note');
  await rebind('Y', 'KeyB');
  await expect(notice).toHaveText('B was in use. The note that had it now has Y.');
});

test('the lesson starts from Home, gives a tip, and waits with the next key lit', async ({ device }) => {
  const player = await device({ path: '/' });
  const piano = new Piano(player);
  await player.press('Learn');
  await expectWaiting(piano);
  await expect(player.page.locator('.piano-tip')).toBeVisible();
  await expect(piano.key(60)).toHaveAttribute('data-state', 'due');
  await player.page.keyboard.press(await piano.code(60));
  await expect(piano.figures).toHaveAttribute('data-combo', '1');
});

test('a song that was started from the menu stays paused while an option changes', async ({ device }) => {
  const player = await device({ path: '/piano' });
  const piano = new Piano(player);
  await player.press('Start');
  await piano.expectPhase('playing');
  await player.press('Pause');
  await player.press('Options');
  await player.field('Start delay').fill('1');
  await player.expectSync('local', 1);
  await piano.expectPhase('paused');
});

test('a phone plays a chord of two hands with three fingers', async ({ device }) => {
  const player = await device({ viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true, prepare: ears });
  const piano = new Piano(player);
  await piano.compose('chord', '1=C\nR: [1 #4]\nL: 5,');
  await expect(piano.key(66)).toHaveText('F♯');
  await practise(piano, () => player.dialog.getByLabel('Wait for me').check());
  await expectWaiting(piano);
  const boxes = await Promise.all(
    [piano.key(60), piano.key(66), piano.key(55, 'left')].map((key) => key.boundingBox()),
  );
  const touchPoints = boxes.map((box, id) => ({ id, x: box!.x + box!.width / 2, y: box!.y + 0.8 * box!.height }));
  await (
    await player.page.context().newCDPSession(player.page)
  ).send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints });
  await expect(player.page.locator('[data-state=down]')).toHaveCount(3);
  await expect(piano.result).toContainText('Perfect3');
});

test('a MIDI keyboard plays, and a note-on without velocity lets go', async ({ device }) => {
  const prepare = () => {
    const port = { name: 'Stage 88', onmidimessage: (_event: Event) => {} };
    const access = Object.assign(new EventTarget(), { inputs: new Map([['1', port]]) });
    Object.assign(navigator, { requestMIDIAccess: async () => access });
    Object.assign(window, {
      midi: (data: number[]) => port.onmidimessage(new MessageEvent('midimessage', { data: new Uint8Array(data) })),
    });
  };
  const player = await device({ prepare });
  const [piano, send] = [
    new Piano(player),
    (...data: number[]) => player.page.evaluate((bytes) => (window as any).midi(bytes), data),
  ];
  await piano.compose('long', '1=C\n3 - - -');
  await player.press('Options');
  await player.field('Keys').check();
  await player.field('Use a MIDI keyboard').check();
  await expect(player.dialog).toContainText('Listening to Stage 88.');
  await player.page.reload();
  await practise(piano, () => player.dialog.getByLabel('Wait for me').check());
  await expectWaiting(piano);
  for (const channel of [0x90, 0x91]) await send(channel, 64, 90);
  await expect(piano.figures).toHaveAttribute('data-accuracy', '10000');
  await expect(piano.key(64)).toHaveAttribute('data-state', 'down');
  await send(0x91, 64, 0);
  await expect(piano.result).toContainText(/66\.6%.*Perfect1.*Dropped holds1/);
});

test('practice counts in at the chosen tempo, hiding the page pauses, and Escape resumes', async ({ device }) => {
  const player = await device({ path: '/piano/play/ode-to-joy', prepare: ears });
  const piano = new Piano(player);
  await practise(piano, async () => {
    await player.field('Tempo').fill('50');
    await player.field('Metronome').check();
    await player.field('No fail').check();
  });
  await piano.downbeat();
  const [first, second] = await piano.heard();
  expect(Math.round(second.at - first.at)).toBe(1111);
  await player.page.evaluate(() => {
    Object.defineProperty(document, 'hidden', { value: true, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  });
  await piano.expectPhase('paused');
  await player.page.keyboard.press('Escape');
  await piano.expectPhase('playing');
});

test('each option changes the picture, the start delay holds the music back, and keys can be rebound', async ({
  device,
}) => {
  const player = await device({ path: '/piano/play/ode-to-joy', prepare: ears });
  const piano = new Piano(player);
  await practise(piano, () => player.field('From bar').fill('5'));
  await player.press('Pause');
  await player.press('Options');
  for (const name of ['Judgement line', 'Scroll speed', 'Far layer', 'Middle layer', 'Near layer']) {
    const before = await piano.picture();
    await player.field(name).fill('55');
    await expect.poll(() => piano.picture(), name).not.toBe(before);
  }
  await player.field('Start delay').fill('2');
  await player.field('Keys').check();
  await player.press('Y', player.dialog);
  await player.page.keyboard.press('KeyA');
  await player.expectSync('local', 7);
  await player.page.reload();
  await expect(piano.key(64).locator('> b')).toHaveText('A');
  await player.page.keyboard.down('KeyA');
  await expect(piano.key(64)).toHaveAttribute('data-state', 'down');
  const [struck] = await piano.heard();
  await player.press('Play');
  const [click] = await piano.clicks(1);
  expect(click.at - struck.at).toBeGreaterThan(2000);
});

test('tapping along measures an offset, which then makes late keys perfect', async ({ device }) => {
  const player = await device({ prepare: ears });
  const piano = new Piano(player);
  await piano.compose('four', '1=C\n1 2 3 4');
  await player.press('Options');
  await player.field('Timing').check();
  await player.press('Tap along to the sound');
  const [beat, browser] = [await piano.downbeat(), await player.page.context().newCDPSession(player.page)];
  for (let tap = 0; tap < 16; tap++) {
    const timestamp = (await piano.wallTime(beat + 750 * (tap - 5) + 170 + (tap % 3) * 10)) / 1000;
    await browser.send('Input.dispatchKeyEvent', { type: 'keyDown', code: 'KeyJ', timestamp });
  }
  await expect(player.field('Audio offset')).toHaveValue(/^1[78]\d$/);
  await expect(player.field('Display offset')).toHaveValue('0');
  await player.page.reload();
  await piano.perform('Play', quarters(60, 62, 64, 65), 180);
  await expect(piano.result).toContainText('Perfect4');
});

test('rendered offline, what is listened to has its pitches at its times', async ({ device }) => {
  // The app plays into an offline context, whose clock is the page's.
  const prepare = () => {
    class Recorder extends OfflineAudioContext {
      private readonly since = performance.now();
      constructor() {
        super(1, 20 * 44_100, 44_100);
        Object.defineProperties(this, {
          state: { value: 'running' },
          currentTime: { get: () => (performance.now() - this.since) / 1000 },
        });
        Object.assign(window, { recorder: this });
      }
    }
    Object.assign(window, { AudioContext: Recorder });
  };
  const piano = new Piano(await device({ prepare }));
  await piano.compose('heard', "1=C\nR: 1 0 #4 0 | 6' 0 0 0 |\nL: 0 0 0 0 | 0 0 [5,, 3,] 0 |");
  await piano.player.page.reload();
  await piano.player.press('Listen');
  await piano.expectPhase('playing');
  await piano.expectPhase('ready');
  const notes = await piano.player.page.evaluate(async () => {
    const samples = (await ((window as any).recorder as OfflineAudioContext).startRendering()).getChannelData(0);
    const onsets: number[] = [];
    for (const [index, sample] of samples.entries()) {
      if (Math.abs(sample) > 0.03 && index > (onsets.at(-1) ?? -1e9) + 40_000) onsets.push(index);
    }
    const strength = (from: number, pitch: number) => {
      const turn = (2 * Math.PI * 440 * 2 ** ((pitch - 69) / 12)) / 44_100;
      const part = (wave: (angle: number) => number) =>
        samples.subarray(from, from + 16_000).reduce((sum, sample, index) => sum + sample * wave(turn * index), 0);
      return Math.hypot(part(Math.sin), part(Math.cos));
    };
    return onsets.map((onset) => {
      const strengths = Array.from({ length: 60 }, (_, index) => strength(onset, 36 + index));
      const pitches = strengths.flatMap((found, index) => (found > 0.3 * Math.max(...strengths) ? [36 + index] : []));
      return { ms: (onset - onsets[0]) / 44.1, pitches };
    });
  });
  expect(notes.map((note) => note.pitches[0])).toEqual([60, 66, 81, 43]);
  expect(notes[3].pitches).toContain(52);
  for (const [index, note] of notes.entries()) expect(Math.abs(note.ms - 1000 * index)).toBeLessThan(3);
});
