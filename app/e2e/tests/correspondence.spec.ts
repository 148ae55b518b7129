// Gomoku by correspondence, between people who are not online together.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { expect, test } from '../support/fixtures';
import { Correspondence, friends, playMoves, startGame } from '../support/friends';
import { layoutFaults } from '../support/layout-faults';
import type { Player } from '../support/player';

const PHONE = { viewport: { width: 360, height: 640 } };
const pathOf = (game: string) => `/gomoku/correspondence/${game}`;

/** The player has a signal just long enough to sync. */
async function passSignal(player: Player): Promise<void> {
  await player.setOffline(false);
  await player.expectSync('synced');
  await player.setOffline(true);
  await player.expectSync('offline');
}

test('two browsers that are never online together finish a rated game, through a kill and a restore', async ({ device, server, folder }) => {
  test.slow();
  const prepare = async (user: string) => {
    const player = await device({ path: '/friends', user });
    await player.offlineReady();
    await player.setOffline(true);
    await player.expectSync('offline');
    return player;
  };
  const [ada, bo] = [await prepare('ada'), await prepare('bo')];
  await ada.field('Friend’s username').fill('Bo');
  await ada.press('Add friend');
  await passSignal(ada);
  await passSignal(bo);
  await bo.press('Accept');
  await bo.press('Challenge');
  await bo.field('White').check();
  await bo.field('Rated').check();
  await bo.press('Send challenge');
  await expect(bo.page.getByTestId('challenge-row')).toContainText('not delivered yet');
  await passSignal(bo);
  await passSignal(ada);
  await expect(ada.page.getByTestId('challenge-row')).toContainText('Freestyle · 3 days a move · Rated · You play Black');
  await ada.press('Accept');
  await passSignal(ada);

  const takeTurn = async (player: Player, name: string) => {
    await passSignal(player);
    await player.open('/');
    await expect(player.page.getByTestId('awaiting')).toContainText('Your move · 2 d 23 h left');
    await player.page.getByTestId('awaiting').click();
    const game = new Correspondence(player);
    await game.move(name);
    await expect(game.status).toContainText('Made, not delivered yet');
    await player.expectSync('offline', 1);
    await passSignal(player);
    await expect(game.status).toContainText(/Delivered|You win/);
  };
  await takeTurn(ada, 'h8');
  await takeTurn(bo, 'a1');
  server.run('backup', join(folder, 'backup'));
  await takeTurn(ada, 'i8');
  await server.stop('SIGKILL');
  await server.start();
  await takeTurn(bo, 'a3');
  await takeTurn(ada, 'j8');

  // The disk is lost, so only the two devices know of the last three moves.
  await server.stop('SIGKILL');
  rmSync(server.data, { recursive: true });
  server.run('restore', join(folder, 'backup'));
  await server.start();
  for (const player of [ada, bo]) {
    await player.open('/friends');
    await player.setOffline(false);
    await player.logInAgain();
    await passSignal(player);
  }
  for (const [player, name] of [[bo, 'a5'], [ada, 'k8'], [bo, 'a7'], [ada, 'l8']] as const) await takeTurn(player, name);
  await expect(new Correspondence(ada).status).toContainText('Rating +162');
  await passSignal(bo);
  await expect(new Correspondence(bo).status).toContainText('Rating -162');
  await bo.press('Review');
  await new Correspondence(bo).reviewed();
  expect((await (await server.account('ada')).records('gomoku'))[0].body.game.moves).toBe('h8a1i8a3j8a5k8a7l8');
  expect((await server.call('GET', '/gomoku/profile?user=ada', (await server.account('ada')).token)).json.player.rating).toBe(1500);
});

test('of two devices that move differently offline, one plays and the other says so, also after a reload', async ({ device, server }) => {
  const accounts = await friends(server);
  const game = await startGame(server, ...accounts);
  const [phone, tablet] = [await device({ ...PHONE, path: '/', user: 'ada' }), await device({ path: '/', user: 'ada' })];
  for (const [player, name] of [[phone, 'g7'], [tablet, 'h8']] as const) {
    await player.visit(pathOf(game));
    await player.setOffline(true);
    await new Correspondence(player).move(name);
  }
  await passSignal(tablet);
  await phone.setOffline(false);
  await new Correspondence(phone).expect('moves', 'h8');
  await phone.page.reload();
  await expect(phone.page.getByTestId('setback')).toContainText('Your move g7 against bo was not played, because h8 had arrived first');
  expect(await layoutFaults(phone.page)).toEqual([]);
  await phone.press('Dismiss');
  await expect(new Correspondence(phone).status).toContainText('Delivered');
});

test('an undelivered move warns near its deadline, holds up a logout, and goes with the page closed', async ({ device, server }) => {
  const accounts = await friends(server);
  const game = await startGame(server, ...accounts);
  const player = await device({ profile: 'train', path: '/', user: 'ada' });
  await player.offlineReady();
  const context = player.page.context();
  await context.newPage();
  await player.setOffline(true);
  await player.visit(pathOf(game));
  await new Correspondence(player).move('h8');
  await player.visit('/');
  await expect(player.page.getByTestId('awaiting')).toHaveCount(0);
  await player.shiftClock(62 * 3_600_000);
  await player.visit('/friends');
  await player.visit('/');
  await expect(player.page.getByTestId('awaiting')).toContainText('Connect soon, or you lose on time: 9 hours left');
  await player.press('Log out');
  await expect(player.dialog).toContainText('1 change');
  const file = JSON.parse((await player.download(player.dialog.getByRole('button', { name: /Export/ }))).toString());
  expect(file.mailbox).toMatchObject({ items: [{ id: `game/${game}` }, { body: { username: 'bo' } }], unsent: [{ action: { play: { game } } }] });
  await player.press('Stay logged in');

  await player.page.close();
  await context.setOffline(false);
  await expect.poll(async () => (await server.call('GET', `/games/${game}`, accounts[1].token)).json.moves).toEqual([[7, 7]]);
});

test('a studied line becomes conditional moves, and the chat, a draw and a rematch reach the other player', async ({ device, server }) => {
  const accounts = await friends(server);
  const game = await startGame(server, ...accounts);
  const [ada, bo] = [await device({ ...PHONE, path: '/', user: 'ada' }), await device({ path: '/', user: 'bo' })];
  const [black, white] = [new Correspondence(ada), new Correspondence(bo)];
  for (const player of [ada, bo]) await player.visit(pathOf(game));
  await black.study('h8h9i9a1');
  await ada.press('Undo');
  await expect.poll(() => ada.storedText(false)).toMatch(/studied[^\]]*i9\W*]/);
  await ada.page.reload();
  await black.expect('line', 'h8h9i9');
  await ada.control('Send h8').dblclick();
  await black.expect('line', 'h9i9');
  await ada.press('Keep as conditional');
  await ada.press('Lines (1)');
  await expect(ada.page.getByTestId('conditional-line')).toHaveText('h9 i9');
  await ada.press('Close');
  await expect(ada.control('Hint').or(ada.control('Review'))).toHaveCount(0);
  await ada.expectSync('synced');
  await white.expect('moves', 'h8');
  await white.move('h9');
  await white.expect('moves', 'h8h9i9');

  await bo.press('Chat');
  await bo.field('Message').fill('<b>quick</b> of you');
  await bo.press('Send');
  await bo.press('Close');
  await ada.visit('/friends');
  await ada.page.getByTestId('game-row').filter({ hasText: '1 new message' }).click();
  await ada.press('Chat (1)');
  await expect(ada.page.getByRole('log')).toContainText('<b>quick</b> of you');
  await ada.press('Close');
  await bo.press('Game');
  await bo.press('Offer draw');
  await expect(ada.control('Accept')).toBeVisible();
  await ada.page.evaluate(axe.source);
  const { violations } = await ada.page.evaluate(() => (window as unknown as { axe: typeof axe }).axe.run({ preload: false }));
  expect([violations, await layoutFaults(ada.page)]).toEqual([[], []]);
  await ada.press('Accept');
  await expect(white.status).toContainText('Draw');
  await bo.press('Rematch');
  await expect(black.status).toContainText('rematch');
  await ada.press('Rematch');
  await bo.press('Go to the rematch');
  await white.move('a1');
});

test('a clock runs only while the server does, and a deleted account forfeits', async ({ server }) => {
  const accounts = await friends(server);
  await server.start('--day-length', '3s');
  const [timed, open] = [await startGame(server, ...accounts, { days_per_move: 1 }), await startGame(server, ...accounts, { days_per_move: null })];
  for (const game of [open, timed]) await playMoves(server, game, accounts, 'h8h9');
  const read = async (game: string) => (await server.call('GET', `/games/${game}`, accounts[1].token)).json;
  const { deadline } = await read(timed);
  await server.stop('SIGKILL');
  await expect.poll(() => Date.now()).toBeGreaterThan(deadline);
  await server.start('--day-length', '3s');
  expect(await read(timed)).toMatchObject({ result: null, turn: 'black' });
  await expect.poll(() => read(timed)).toMatchObject({ result: 'white', rating_change: 162 });

  await server.call('POST', '/account/delete', accounts[0].token, { password: 'correct horse' });
  expect(await read(open)).toMatchObject({ result: 'white', black: '' });
  expect((await server.call('GET', '/friends', accounts[1].token)).json.friends).toEqual([]);
});

test('a restore keeps the moves that the replaced database has, and the server’s keys', async ({ server, folder }) => {
  const accounts = await friends(server);
  const readKey = async () => (await server.call('GET', '/notifications', (await server.account('ada')).token)).json.key;
  const key = await readKey();
  server.run('backup', join(folder, 'backup'));
  const game = await startGame(server, ...accounts);
  await playMoves(server, game, accounts, 'h8h9');
  await server.stop('SIGKILL');
  server.run('restore', join(folder, 'backup'));
  await server.start();
  expect((await server.call('GET', `/games/${game}`, accounts[0].token)).json.moves).toHaveLength(2);
  await server.stop();
  rmSync(server.data, { recursive: true });
  server.run('restore', join(folder, 'backup'));
  await server.start();
  expect(await readKey()).toBe(key);
});

test('an ending that only a restored server came to leaves neither a record nor a trace in the rating', async ({ server, folder }) => {
  const accounts = await friends(server);
  const game = await startGame(server, ...accounts);
  await playMoves(server, game, accounts, 'h8a1');
  server.run('backup', join(folder, 'backup'));
  await playMoves(server, game, accounts, 'i8a2j8a3k8a4l8');
  const { items: offers } = (await server.call('POST', '/mailbox', accounts[1].token, {})).json;
  await server.stop('SIGKILL');
  rmSync(server.data, { recursive: true });
  server.run('restore', join(folder, 'backup'));
  await server.start();
  const [ada, bo] = [await server.account('ada'), await server.account('bo')];
  await server.call('POST', '/actions', ada.token, { play: { game, step: 'resign' } });
  await server.call('POST', '/mailbox', bo.token, { offers });
  expect((await ada.records('gomoku')).map(({ body }) => body.game.end)).toEqual([{ by: 'five', winner: 'black' }]);
  expect((await server.call('GET', '/friends', ada.token)).json).toMatchObject({ rating: 1662, friends: [{ rating: 1338 }] });
});
