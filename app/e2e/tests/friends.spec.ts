// Friends, invitation links, and challenges in the solo games.
import { Blocks, demo } from '../support/blocks';
import { expect, test } from '../support/fixtures';
import { Correspondence, friends, startGame } from '../support/friends';
import { layoutFaults } from '../support/layout-faults';
import { Piano, ears, quarters } from '../support/piano';
import type { Player } from '../support/player';

const PHONE = { viewport: { width: 360, height: 640 } };
const rowOf = (player: Player, name: string) => player.page.getByTestId('friend-row').filter({ hasText: name });

test('an invitation link takes a newcomer through registration into the game', async ({ device }) => {
  const ada = await device({ path: '/friends', user: 'ada' });
  await ada.press('New game');
  await ada.field('Renju').check();
  await ada.field('White').check();
  await ada.press('Invite by link', ada.dialog);
  const path = new URL(await ada.page.getByTestId('invitation-link').innerText()).pathname;

  const newcomer = await device({ ...PHONE, path });
  await expect(newcomer.page.getByRole('main')).toContainText(/ada invites you.*Renju · 3 days a move · Casual · You play Black/);
  await newcomer.press('Accept');
  await newcomer.submitLogin('bo');
  await newcomer.confirmNewAccount();
  await new Correspondence(newcomer).move('h8');
  await expect(ada.page.getByTestId('game-row')).toContainText(/bo.*Your move/);
  await expect((await device({ path })).page.getByRole('main')).toContainText('It has been used');
});

test('only friends see each other online, strangers are refused in words, and a block ends it all', async ({ device, server }) => {
  const [ada, bo] = [await device({ path: '/friends', user: 'ada' }), await device({ path: '/friends', user: 'bo' })];
  await ada.press('New game');
  await ada.field('Opponent’s username').fill('bo');
  await ada.press('Send challenge');
  await expect(ada.page.getByTestId('setback')).toContainText('only from friends');
  await bo.page.getByRole('checkbox', { name: 'Let anyone challenge me' }).check();
  const stranger = await server.account('cy');
  await expect.poll(async () => (await server.call('POST', '/challenges', stranger.token, { game: 'gomoku', opponent: 'bo' })).status).toBe(200);

  await ada.field('Friend’s username').fill('bo');
  await ada.press('Add friend');
  await expect(rowOf(ada, 'bo')).toHaveText(/^boAsked, no answer yetWithdraw$/);
  await bo.press('Accept', rowOf(bo, 'ada'));
  await expect(rowOf(ada, 'bo')).toContainText('Online');
  await ada.visit('/gomoku/online');
  await expect(rowOf(ada, 'bo')).toContainText('Online');
  await expect(ada.page.getByTestId('online-room')).toHaveCount(1);

  await bo.press('More about ada');
  await bo.press('Block');
  await expect(rowOf(bo, 'ada')).toContainText('Blocked');
  await expect(rowOf(ada, 'bo')).toHaveCount(0);
  await bo.press('Log out');
  await expect(bo.control('Log in')).toBeVisible();
  expect(await bo.storedText(false)).not.toMatch(/\b(ada|cy)\b/);
});

test('Home leads with what awaits the player, and the icon has its count', async ({ device, server }) => {
  const [ada, bo] = await friends(server);
  const game = await startGame(server, ada, bo);
  await startGame(server, bo, ada);
  await server.call('POST', '/challenges', bo.token, { game: 'gomoku', opponent: 'ada' });
  const prepare = () => void (navigator.setAppBadge = async (count) => void (document.body.dataset.badge = String(count)));
  const player = await device({ ...PHONE, path: '/', user: 'ada', prepare });
  await expect(player.page.getByTestId('awaiting')).toHaveText([/^boYour move/, /^bo challenges you/]);
  await expect(player.page.locator('body')).toHaveAttribute('data-badge', '2');
  expect(await layoutFaults(player.page)).toEqual([]);
  await player.setOffline(true);
  await player.visit(`/gomoku/correspondence/${game}`);
  await new Correspondence(player).move('h8');
  await expect(player.page.locator('body')).toHaveAttribute('data-badge', '1');
  await player.setOffline(false);
  await player.visit('/');
  await player.expectSync('synced');
  await player.press('Log out');
  await expect(player.page.locator('body')).toHaveAttribute('data-badge', '0');
});

test('a friend races a Blocks run offline, and the verified result comes back', async ({ device, server }) => {
  await friends(server);
  const [ada, bo] = [await device({ ...PHONE, path: '/', user: 'ada' }), await device({ ...PHONE, path: '/friends', user: 'bo' })];
  await ada.visit('/blocks');
  const run = await new Blocks(ada).start('Marathon');
  await run.keys('ArrowLeft', 'ArrowLeft', 'ArrowLeft', 'ArrowLeft', 'Space', 'Space', ...Array(20).fill('Space'));
  await expect(ada.control('Challenge a friend')).toBeVisible();
  expect(await layoutFaults(ada.page)).toEqual([]);
  await ada.press('Challenge a friend');
  await ada.press('bo', ada.dialog);
  await expect(bo.page.getByTestId('challenge-row')).toContainText(/ada challenges you.*Blocks · Marathon · \d/);
  await bo.offlineReady();
  await bo.setOffline(true);
  await bo.open('/friends');
  const race = await new Blocks(bo).start('Race');
  await race.keys(...Array(22).fill('Space'));
  await expect(race.result).toContainText(/the race.*This result goes to ada/is);
  await bo.setOffline(false);
  await ada.visit('/friends');
  const score = await race.board.getAttribute('data-score');
  await expect(ada.page.getByTestId('challenge-row')).toContainText(`Verified answer: ${score}, in 1 try.`);
});

test('the server refuses an answer that its replay does not bear out', async ({ server, folder }) => {
  const [ada, bo] = await friends(server);
  const run = demo(folder, 'sprint', 7);
  const { id } = (await server.call('POST', '/actions', ada.token, { solo_challenge: { username: 'bo', kind: 'blocks', run } })).json;
  const answers = [{ ...run, duration_ms: 1000 }, run, demo(folder, 'sprint', 8)];
  const replies = await Promise.all(answers.map((it) => server.call('POST', '/actions', bo.token, { answer: { challenge: id, kind: 'blocks', run: it } })));
  expect(replies.map(({ json }) => json.error?.code)).toEqual(['invalid_run', 'other_run', 'other_run']);
});

test('a private song travels with its challenge, and only a race from there answers it unasked', async ({ device, server }) => {
  await friends(server);
  const ada = await device({ user: 'ada', prepare: ears });
  await new Piano(ada).compose('walk', 'title: <b>A walk</b>\n1=C\n1 2 3 4');
  await new Piano(ada).perform('Play', quarters(60, 62, 64));
  await ada.press('Replay');
  await expect(ada.control('Share')).toBeVisible();
  await ada.press('Challenge a friend');
  await ada.press('bo', ada.dialog);

  const bo = await device({ path: '/friends', user: 'bo', prepare: ears });
  await expect(bo.page.getByTestId('challenge-row')).toContainText('Piano Runner · <b>A walk</b> · ');
  await new Piano(bo).compose('same notes', '1=C\n1 2 3 4');
  await new Piano(bo).perform('Play', quarters(60));
  await expect(bo.control('Send this result to ada')).toBeVisible();
  await bo.setOffline(true);
  await bo.visit('/friends');
  await bo.press('Race');
  await expect(new Piano(bo).result).toContainText('ada');
  await new Piano(bo).perform('Again', quarters(60, 62, 64, 65));
  await expect(new Piano(bo).result).toContainText('This result goes to ada');
  await bo.setOffline(false);
  await ada.visit('/friends');
  await expect(ada.page.getByTestId('challenge-row')).toContainText(/bo won\. Verified answer: .*, in 1 try\./);
  expect((await server.call('GET', '/records?kind=piano-song')).json.records).toEqual([]);
});

test('a leaderboard can be narrowed to friends who have joined it, also offline', async ({ device, server, folder }) => {
  const accounts = [...(await friends(server)), await server.account('cy'), (await friends(server, 'ada', 'di'))[1]];
  for (const [seed, account] of accounts.entries()) {
    await account.add(['run'], { kind: 'blocks', visibility: 'public', body: demo(folder, 'sprint', seed) });
    if (seed < 3) await account.add(['leaderboards'], { kind: 'setting', visibility: 'private', body: { v: 1, value: 'on' } });
  }
  const player = await device({ user: 'ada' });
  await player.offlineReady();
  await player.visit('/blocks/scores');
  const names = async () => (await player.page.getByTestId('leaderboard-row').locator('bdi').allTextContents()).toSorted();
  await expect.poll(names).toEqual(['ada', 'bo', 'cy']);
  await expect.poll(() => player.storedText(false)).toContain('sprint/friends');
  await player.setOffline(true);
  await player.open('/blocks/scores');
  await player.field('Friends').check();
  await expect.poll(names).toEqual(['ada', 'bo']);
});
