// Tests Gomoku's games as records: continuing them, the review, puzzles and files.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures';
import { FLAWED, Gomoku, names } from '../support/gomoku';
import { command } from '../support/server';

const path = '/gomoku';

test('a game survives a reload offline, and two devices follow it to its end', async ({ device }) => {
  const phone = await device({ path, user: 'ada' });
  const here = new Gomoku(phone);
  await phone.offlineReady();
  await phone.setOffline(true);
  await here.start({ rule: 'Exactly five' });
  await here.play('h8a1i8a2j8');
  await phone.page.reload();
  await here.expect('moves', 'h8a1i8a2j8');
  await phone.setOffline(false);
  await phone.expectSync('synced');

  const laptop = await device({ path: '/', user: 'ada' });
  const there = new Gomoku(laptop);
  await laptop.press('Continue', laptop.page.locator('.card.gomoku'));
  await there.expect('moves', 'h8a1i8a2j8');
  // The phone's record is the one that the laptop takes a move back from, so the phone follows.
  await laptop.press('Undo');
  await here.expect('moves', 'h8a1i8a2');
  await there.play('g8a3f8a4e8');
  await expect(here.status).toContainText('Black wins');
  await phone.press('Games');
  await expect(phone.rows).toHaveText([/Black – White.*Black wins.*Exactly five · 9 moves/]);
  await phone.visit('/library');
  await expect(phone.rows.filter({ hasText: 'in progress' })).toHaveCount(0);
});

test('with two tabs open the engine answers once, and a deleted game can be brought back', async ({ device }) => {
  const player = await device({ path });
  const first = new Gomoku(player);
  const second = new Gomoku(await player.newTab(path));
  await second.expectStones(0);
  for (const [mover, other, name, stones] of [[first, second, 'h8', 2], [second, first, 'a1', 4]] as const) {
    await mover.play(name);
    await mover.expectStones(stones);
    await other.expect('moves', await mover.data('moves'));
  }
  await player.press('Games');
  await player.press('Delete');
  await expect(player.rows).toHaveCount(0);
  await player.press('Undo');
  await expect(player.rows).toHaveText([/4 moves/]);
});

test('a guest’s game stays out of an account that was not given it', async ({ device }) => {
  const player = await device({ path });
  const gomoku = new Gomoku(player);
  await gomoku.start();
  await gomoku.play('h8');
  await player.press('Log in');
  await player.page.getByRole('checkbox').uncheck();
  await player.enterAs('ada');
  await gomoku.expect('moves', '');
});

test('a new game keeps the unfinished one, and wins over the engine are counted', async ({ device }) => {
  const player = await device({ path });
  const gomoku = new Gomoku(player);
  await gomoku.start();
  await gomoku.play('c3');
  await gomoku.start({ level: 1 });
  await player.page.reload();
  await gomoku.expect('moves', '');
  await expect(player.page.locator('.gomoku-seats li')).toHaveText(['You', 'Level 1']);

  const game = { rule: 'freestyle', moves: FLAWED };
  const body = { v: 1, id: 'won', game, players: ['person', { engine: 3 }], steps: 13 };
  const records = [{ kind: 'gomoku', name: 'won', visibility: 'private', created: 1, updated: 1, body }];
  await player.import(JSON.stringify({ format: 'tessera-export', v: 1, records }));
  await expect(player.toast).toContainText('Imported 1');
  await player.visit('/');
  await expect(player.page.locator('.card.gomoku')).toContainText('Best win: Level 3');
  await player.visit('/gomoku/games');
  await expect(player.page.locator('.gomoku-tallies')).toHaveText('Level 31 won, 0 drawn, 0 lost');
  await player.press('Continue');
  await gomoku.expect('moves', 'c3');
});

test('a game is reviewed and taken over, and its missed win becomes a puzzle on every device', async ({ device }) => {
  const player = await device({ path, user: 'ada' });
  const gomoku = new Gomoku(player);
  await gomoku.start();
  await gomoku.play(FLAWED);
  await expect(player.page.getByRole('link', { name: /You missed a win/ })).toBeVisible({ timeout: 90_000 });
  await player.press('Review');
  await expect(gomoku.status).toHaveText('13. Black played b3Black wins');
  const graph = player.page.getByTestId('gomoku-graph');
  await expect(graph.locator('.missed')).toHaveCount(2);
  expect((await graph.locator('polygon').getAttribute('points'))!.split(' ')).toHaveLength(16);

  await player.page.keyboard.press('Home');
  await gomoku.expect('moves', '');
  await graph.getByRole('slider').fill('5');
  await player.press('Next move');
  await expect(gomoku.status).toContainText(/6\. White played n14A blunder\. Better was (b3|f3)\./);
  await player.press('Next error');
  await expect(gomoku.status).toContainText('7. Black played a15A win in 2 was missed.');
  await player.press('Better line');
  await gomoku.expect('moves', 'c3d4d3e5e3n14');
  const line = names(await gomoku.data('line'));
  expect(line).toHaveLength(3);

  await player.press('Take over');
  await gomoku.setUp({ level: 4 });
  await gomoku.play(line[0]);
  await gomoku.expectStones(8);

  await player.press('Puzzles');
  await player.page.getByTestId('puzzle').first().click();
  await gomoku.expect('moves', 'c3d4d3e5e3n14');
  await gomoku.play('o15');
  await expect(gomoku.status).toContainText('White gets away');
  await player.press('Try again');
  await gomoku.solve();
  await player.press('Next puzzle');
  await expect(player.page.getByRole('heading', { name: 'Puzzle 1', exact: true })).toBeVisible();

  const other = await device({ path: '/gomoku/puzzles', user: 'ada' });
  await expect(other.page.getByText('1 of 91 solved.')).toBeVisible();
  await expect(other.page.getByTestId('puzzle').first()).toHaveAttribute('data-solved', 'true');
});

test('a built-in puzzle opens offline from its address, and shows its solution', async ({ device }) => {
  const player = await device({ path: '/gomoku/puzzles' });
  const gomoku = new Gomoku(player);
  await expect(player.page.getByTestId('puzzle')).toHaveCount(90);
  await expect(player.page.getByRole('heading', { level: 2 })).toContainText(['From your games', 'Win in 2']);
  await player.press('Puzzle 19');
  await player.offlineReady();
  await player.setOffline(true);
  await player.page.reload();
  await expect(gomoku.status).toContainText('to win in 5');
  await player.press('Solution');
  await gomoku.expect('line', /^([a-o]\d+){9,}$/);
});

test('games come in and go out as files, and a bad one names its move', async ({ device, folder }) => {
  const player = await device({ path });
  const gomoku = new Gomoku(player);
  await gomoku.import('h8 i9 h8');
  await expect(player.dialog.getByRole('alert')).toHaveText('Move 3 (h8): That point already has a stone.');
  await expect(player.field('Moves, SGF or .psq')).toHaveValue('h8 i9 h8');

  const sgf = '(;GM[4]SZ[15]RU[Renju]PB[<b>Ada</b>]PW[李]RE[W+R];B[hh];W[ig];B[ao])';
  const buffer = Buffer.from(`\ufeff${sgf}`, 'utf16le');
  await player.field('Open a file').setInputFiles({ name: 'game.sgf', mimeType: 'text/plain', buffer });
  await gomoku.expect('moves', 'h8i9a1');
  await expect(player.page.locator('.gomoku-seats li')).toHaveText(['<b>Ada</b>', '李']);
  await player.press('Export');
  const convert = (...flags: string[]) =>
    spawnSync(command('tessera-engine'), ['gomoku', 'convert', join(folder, 'game'), ...flags], { encoding: 'utf8' });
  const samples = { '.sgf': 'RU[Renju]PB[<b>Ada</b>]PW[李]RE[W+R]', '.psq': '9,7,0\r\n1,15,0', '.txt': 'h8i9a1' };
  for (const [extension, sample] of Object.entries(samples)) {
    const file = await player.download(player.control(extension));
    expect(file.toString()).toContain(sample);
    writeFileSync(join(folder, 'game'), file);
    expect(convert('--to', 'txt').stdout).toBe('h8i9a1\n');
  }
  writeFileSync(join(folder, 'game'), 'h8z9');
  const stderr = expect.stringMatching(/^error: .*game: move 2 \(z9\): the point is off the board\n$/);
  expect(convert('--to', 'sgf')).toMatchObject({ status: 1, stderr });
});

test('a pasted game keeps its names, and one with unknown rules waits for a choice', async ({ device }) => {
  const player = await device({ path, viewport: { width: 390, height: 844 } });
  const gomoku = new Gomoku(player);
  await gomoku.import('(;GM[4]CA[Big5]RU[Caro]PB[黑方]PW[白方];B[hh];W[ig])');
  await expect(player.dialog.getByRole('alert')).toContainText('“Caro”, are not known');
  await player.dialog.getByRole('combobox').selectOption({ label: 'Exactly five' });
  await player.press('Import', player.dialog);
  await expect(player.toast).toContainText('read as Exactly five');
  await expect(player.page.locator('.gomoku-seats li')).toHaveText(['黑方', '白方']);
});

test('a public game can be reviewed by anyone, and the server refuses an illegal one', async ({ device, server }) => {
  const account = await server.account('bo');
  const game = (moves: string) => ({
    kind: 'gomoku',
    visibility: 'public',
    body: { v: 1, id: 'x', game: { rule: 'freestyle', moves }, players: ['person', { engine: 2 }] },
  });
  await account.add(['good'], game('h8i9'));
  await expect(account.add(['bad'], game('h8h8'))).rejects.toThrow('move 2 (h8)');
  const player = await device({ path: '/gomoku/review/bo/good' });
  await expect(player.page.locator('.gomoku-seats li')).toHaveText(['bo', 'Level 2']);
  await player.open('/gomoku/review/bo/bad');
  await expect(player.page.getByText('This game cannot be shown')).toBeVisible();
});

test('as Safari requires, the picker takes any file, and copying begins inside the tap', async ({ device }) => {
  const player = await device({ path, user: 'ada' });
  await player.page.evaluate(() => {
    navigator.clipboard.writeText = async (text) => void (document.body.dataset.copied = text);
  });
  await new Gomoku(player).import('h8i9');
  const copiedByTap = async (name: string) => {
    await player.press('Export');
    return player.control(name).evaluate((button: HTMLElement) => (button.click(), document.body.dataset.copied));
  };
  expect(await copiedByTap('Copy the moves')).toBe('h8i9');
  expect(await copiedByTap('Share')).toContain('/gomoku/review/ada/');
  await player.visit('/gomoku/games');
  await player.press('Import');
  await expect(player.dialog.locator('[type=file]')).toHaveJSProperty('accept', '');
});
