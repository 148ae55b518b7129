// Opening rules and other boards, on one device.
import { expect, test } from '../support/fixtures';
import { Gomoku } from '../support/gomoku';
import { layoutFaults } from '../support/layout-faults';

test('Swap2 on the largest board teaches each step, and survives a reload and Undo', async ({ device }) => {
  const player = await device({ path: '/gomoku' });
  const gomoku = new Gomoku(player);
  await gomoku.start({ level: 1, rule: 'Exactly five', opening: 'Swap2', lines: 20 });
  await expect(gomoku.status).toContainText('Place stone 1, for Black, anywhere. Keep it even');
  await gomoku.play('k10t20l11');
  await expect(gomoku.status).toContainText('Level 1 took Black.');
  await player.page.reload();
  await expect(gomoku.status).toContainText('Your move');
  await gomoku.play('t1');
  await gomoku.expectStones(5);
  await player.press('Undo');
  await gomoku.expectStones(3);
  await player.press('Undo');
  await expect(gomoku.status).toContainText('Place stone 3, for Black');
  await player.press('Games');
  await expect(player.page.getByTestId('record-row')).toContainText(['Exactly five · Swap2 · 20 × 20']);
});

test('two people play Soosyrv-8 through on a small phone', async ({ device }) => {
  const player = await device({ path: '/gomoku', viewport: { width: 360, height: 640 } });
  const gomoku = new Gomoku(player);
  const place = async (name: string) => {
    await gomoku.touch(name);
    await player.press(`Place ${name}`);
  };
  await gomoku.start({ rule: 'Renju', opening: 'Soosyrv-8' });
  await gomoku.touch('a1');
  await expect(gomoku.status).toContainText('only on the lighter part');
  for (const name of ['h8', 'h9', 'h10']) await place(name);
  await expect(gomoku.status).toContainText('Player 2 to choose · D1 Kansei');
  expect(await layoutFaults(player.page)).toEqual([]);
  await player.press('Take Black');
  await expect(gomoku.status).toContainText('Player 1 to move');
  await place('h11');
  await player.press('More');
  expect(await layoutFaults(player.page)).toEqual([]);
  await player.control('3 offers').dblclick();
  await player.press('Take Black');
  await place('g8');
  await gomoku.touch('i8');
  await expect(gomoku.status).toContainText('its mirror image');
  for (const name of ['g9', 'g10']) await place(name);
  await gomoku.expect('offered', 'g8g9g10');
  await expect(gomoku.status).toContainText('Choose the lettered stone');
  await place('g9');
  await gomoku.expect('moves', 'h8h9h10h11g9');
  await gomoku.expect('offered', '');
});

test('the computer opens by Swap2, and chooses a colour when the player adds two stones', async ({ device }) => {
  const player = await device({ path: '/gomoku' });
  const gomoku = new Gomoku(player);
  await player.press('New game');
  await player.field('Opening rule').selectOption({ label: 'Swap2' });
  await player.field('Computer opens').check();
  await gomoku.setUp({ level: 1 });
  await expect(gomoku.status).toContainText('Your choice');
  await gomoku.expectStones(3);
  await player.press('Hint');
  await expect(gomoku.status).toContainText(/Try “(Take Black|Take White|Add two)”/);
  await player.press('Add two');
  const taken = await gomoku.data('moves');
  await gomoku.play(['h8', 'h7', 'g8', 'i8'].filter((name) => !taken.includes(name)).slice(0, 2).join(''));
  await expect(gomoku.status).toContainText('Your move');
  await expect(gomoku.status).toContainText(/Level 1 took Black|White played/);
});

test('a game from a board of 20 lines is imported and reviewed', async ({ device }) => {
  const player = await device({ path: '/gomoku/games' });
  const gomoku = new Gomoku(player);
  await gomoku.import('Piskvorky 20x20, 11:11, 0\n10,10,0\n11,11,0\n20,3,0\n-1');
  await gomoku.expect('moves', 'j11k10t18');
  await gomoku.expect('lines', '20');
  await expect(gomoku.status).toHaveAttribute('aria-busy', 'false');
});

test('a double click on the last fifth move does not also keep it', async ({ device }) => {
  const gomoku = new Gomoku(await device({ path: '/gomoku' }));
  await gomoku.start({ rule: 'Renju', opening: 'RIF' });
  await gomoku.play('h8h9h10');
  await gomoku.player.press('Take White');
  for (const name of ['i9', 'g7', 'k11', 'k11']) await gomoku.touch(name);
  await expect(gomoku.player.control('Place k11')).toBeVisible();
  await gomoku.expect('offered', 'g7k11');
});
