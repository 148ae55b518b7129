// Tests Gomoku online from end to end, between browsers and with a terminal.
import axe from 'axe-core';
import { expect, test } from '../support/fixtures';
import { Netcat, Online, byColour } from '../support/online';

const path = '/gomoku/online';
const phone = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

test('a browser and a TCP client play a whole round: enter, play, chat, win, rematch', async ({ device, server }) => {
  const player = await device({ path });
  const web = await new Online(player).asGuest('<i>ann</i>');
  const nc = new Netcat(server, 'bob');
  await expect(player.page.getByTestId('online-room')).toHaveCount(1);
  nc.send('enter room 4');
  await expect(web.room(4)).toContainText('Waitingbob Guest');
  await web.sit(4);
  const isBlack = await web.isBlack();
  expect(await nc.until(/^you are/)).toBe(isBlack ? 'you are white' : 'you are black');

  nc.send('say <img src=x onerror=alert(1)> \x1b[31m');
  await expect(player.page.getByRole('log')).toHaveText('bob Guest <img src=x onerror=alert(1)> \ufffd[31m');
  await player.field('Message').fill('好棋');
  await player.press('Send');
  await nc.until(/^chat \[guest] <i>ann<\/i>: 好棋$/);
  await expect(player.field('Message')).toHaveValue('');
  await player.field('Mute').check();

  if (!isBlack) nc.send('put 14 14');
  for (const [index, name] of ['a15', 'b15', 'c15', 'd15', 'e15'].entries()) {
    await web.play(name);
    await nc.until(new RegExp(`put 0 ${index}$`));
    if (index < 4) nc.send(`say unheard\nput 14 ${2 * index}`);
  }
  expect(await nc.until(/wins$/)).toBe(isBlack ? 'black wins' : 'white wins');
  await expect(web.status).toContainText('You win');
  await expect(player.page.getByRole('log')).not.toContainText('unheard');

  nc.send('start');
  await expect(web.status).toContainText('bob wants a rematch');
  await player.press('Rematch');
  expect(await web.isBlack()).toBe(!isBlack);
  if (isBlack) nc.send('put 7 7');
  else await web.play('h8');
  await web.expect('moves', 'h8');
  nc.send('draw');
  await player.press('Accept');
  await nc.until(/^draw$/);
  await player.press('Leave');
  await nc.until(/^left: /);
  await player.visit('/gomoku/games');
  await expect(player.rows).toHaveText([/Draw/, /<i>ann<\/i>.*You win/]);
});

test('a rated game outlasts a reload, a crash and a change of device, and is recorded', async ({ device, server }) => {
  const ada = new Online(await device({ path, user: 'ada' }));
  const bo = new Online(await device({ path, user: 'bo' }));
  await ada.player.press('Quick match');
  await bo.player.press('Quick match');
  const [black, white] = await byColour(ada, bo);
  await expect(black.seats).toHaveText([/1500[45]:\d\d$/, /15005:00$/]);
  const exchange = async (first: Online, moves: string[]) => {
    for (const [ply, name] of moves.entries()) await [first, white][ply % 2].play(name);
  };
  await exchange(black, ['h8', 'a1']);
  await black.player.page.reload();
  await exchange(black, ['i8', 'a2']);

  await server.stop('SIGKILL');
  await expect(white.status).toContainText('Reconnecting…');
  await server.start();
  await exchange(black, ['j8', 'a3']);

  const winner = black === ada ? 'ada' : 'bo';
  const laptop = new Online(await device({ path, user: winner }));
  await expect(black.player.page.getByText('You are playing elsewhere')).toBeVisible();
  await exchange(laptop, ['k8', 'a4', 'l8']);
  await expect(laptop.status).toHaveText('You winRating 1662 (+162)');
  await expect(white.status).toHaveText('Black winsRating 1338 (-162)');

  await white.player.press('Review');
  await white.expect('moves', 'h8a1i8a2j8a3k8a4l8');
  await white.player.offlineReady();
  await white.player.setOffline(true);
  await white.player.page.reload();
  await white.expect('moves', 'h8a1i8a2j8a3k8a4l8');
  await white.reviewed();
  await black.player.visit('/gomoku/games');
  await expect(black.player.rows).toHaveText([/You win/]);

  await black.player.visit('/gomoku/ratings');
  await expect(black.player.page.getByText('Nobody is listed yet')).toBeVisible();
  await black.player.page.getByLabel('Show me on the leaderboards').check();
  await expect(black.player.page.getByTestId('leaderboard-row')).toHaveText([new RegExp(`1${winner}1 won.*1662\\?`)]);
  await black.player.press('Your profile');
  await expect(black.player.page.locator('.online-profile dd')).toHaveText(['1662?', '1', '0', '0', '100 %']);
  await expect(black.player.page.getByTestId('rating-graph').locator('polyline')).toHaveAttribute('points', /\d/);
});

test('an invited friend plays and drops out, while a third person watches', async ({ device, server }) => {
  await server.account('ada');
  const host = await new Online(await device({ path })).asGuest('ADA');
  await expect(host.player.page.getByRole('alert')).toContainText('That name belongs to an account.');
  await host.asGuest('ann');
  await host.player.press('New room');
  for (const choice of ['Renju', '3 + 2']) await host.player.field(choice).check();
  await host.player.page.getByRole('checkbox', { name: 'By invitation only' }).check();
  await host.player.press('Open the room');
  await host.player.press('Invite a friend');
  const link = new URL((await host.player.page.getByTestId('invitation').textContent())!).pathname;
  await host.player.press('Close');

  const friend = await new Online(await device({ path: link })).asGuest('bob');
  const [black, white] = await byColour(host, friend);
  await expect(friend.player.page.getByRole('heading', { level: 1 })).toHaveText('Private room · Renju · 3 + 2');
  const third = await new Online(await device({ path: link })).asGuest('cy');
  await expect(third.player.page.getByTestId('online-room')).toHaveCount(1);
  await third.player.press('Watch', third.player.dialog);

  await black.play('h8');
  await third.expect('moves', 'h8');
  await black.player.press('Take back');
  await white.player.press('Accept');
  await third.expect('moves', '');
  await black.player.open('/settings');
  await black.player.press('Play', black.player.toast);
  await black.play('g7');
  await white.player.page.close();
  await expect(black.status).toContainText('has lost the connection.');
  await black.player.press('Resign');
  await black.player.press('Resign', black.player.dialog);
  await expect(third.status).toContainText('White wins by resignation');
});

test('an invitation outlasts its host’s tab, and with its game and watcher a crash', async ({ device, server }) => {
  const first = await device({ path, ...phone });
  await (await new Online(first).asGuest('ann')).sit(1);
  await first.press('Invite a friend');
  const linkTo = async (id: string) => new URL((await first.page.getByTestId(id).textContent())!).pathname;
  const [link, watchLink] = [await linkTo('invitation'), await linkTo('watch-link')];
  await first.page.close();
  await server.stop('SIGKILL');
  await server.start();

  const watcher = await new Online(await device({ path: watchLink })).asGuest('cy');
  await expect(watcher.seats).toHaveText([/ann.*Away/]);
  await expect(watcher.player.control('Sit down')).toBeHidden();
  const friend = await new Online(await device({ path: link })).asGuest('bob');
  await expect(friend.status).toContainText('The game begins when ann is back.');
  const host = new Online(await first.newTab(path));
  if (await host.isBlack()) await host.touch('h8');
  await (await byColour(host, friend))[0].play('h8');

  await server.stop('SIGKILL');
  await server.start();
  await watcher.player.page.reload();
  await watcher.expect('moves', 'h8');
  await expect(watcher.seats).not.toContainText(['Away']);
  await friend.player.press('Leave');
  await friend.player.press('Resign', friend.player.dialog);
  await expect(host.status).toContainText('You win');
  await friend.player.open('/gomoku/online/0123456789abcdef');
  await expect(friend.player.page.getByRole('alert')).toContainText('its invitation has run out');
});

test('a game with no clock waits for an absent player, until the other claims it', async ({ device, server }) => {
  await server.start('--grace', '100ms');
  const first = await device({ path });
  const guests = [await new Online(first).asGuest('ann'), await new Online(await device({ path })).asGuest('bob')];
  for (const guest of guests) await guest.sit(1);
  const [black, white] = await byColour(guests[0], guests[1]);
  await black.play('h8');
  await black.player.press('Invite');
  const watchLink = new URL((await black.player.page.getByTestId('watch-link').textContent())!).pathname;
  await black.player.press('Close');
  const watcher = await new Online(await device({ path: watchLink })).asGuest('cy');

  await white.player.page.close();
  await expect(black.player.control('Claim win')).toBeVisible();
  const back = new Online(await white.player.newTab(path));
  await back.play('i9');
  await expect(black.player.control('Claim win')).toBeHidden();
  await back.player.page.close();
  await black.player.press('Claim win');
  await expect(black.status).toContainText('You win');
  await expect(watcher.seats).toHaveCount(1);
  await expect(watcher.player.control('Sit down')).toBeHidden();
});

test('a second tap on Quick match, Place or Accept finds no other action', async ({ device, server }) => {
  const player = await device({ path, ...phone });
  const web = await new Online(player).asGuest('ann');
  /** Taps a button, waits for the outcome, and checks that nothing can be pressed where the button was. */
  const tapSafely = async (name: string, outcome: () => Promise<unknown>) => {
    const { x, y, width, height } = (await player.control(name).boundingBox())!;
    await player.control(name).tap();
    await outcome();
    const underFinger = ([left, top]: number[]) =>
      document.elementFromPoint(left, top)?.closest('button:enabled, a')?.textContent;
    expect(await player.page.evaluate(underFinger, [x + width / 2, y + height / 2])).toBeUndefined();
  };
  await tapSafely('Quick match', () => expect(player.control('Cancel')).toBeVisible());
  const nc = new Netcat(server, 'bob');
  nc.send('match');
  if (!(await web.isBlack())) nc.send('put 0 0');
  await web.expect('open', 'true');
  await web.touch('h8', 'tap');
  await tapSafely('Place h8', () => nc.until(/put 7 7$/));
  nc.send('draw');
  await tapSafely('Accept', () => expect(web.status).toContainText('Draw'));
});

test('with nobody to pair, the engine is offered; with no network, the offline game', async ({ device }) => {
  const player = await device({ path: '/' });
  // The server's own tests cover its wait before the offer. Here the offer is made to come at once.
  await player.page.routeWebSocket(/\/gomoku\/live$/, (page) => {
    page.connectToServer().onMessage((text) => page.send(String(text).replace('"engine":null', '"engine":3')));
  });
  await player.open(path);
  const web = await new Online(player).asGuest('ann');
  await player.press('Quick match');
  await player.press('Play Level 3');
  await expect(web.seats.filter({ hasText: 'Level 3 Computer' })).toBeVisible();
  await web.play('a1');
  await web.expect('moves', /a1[a-o]\d+$/);
  await player.press('Leave');
  await player.press('Resign', player.dialog);

  await player.offlineReady();
  await player.setOffline(true);
  await player.page.reload();
  await expect(player.page.getByRole('heading', { name: 'No connection' })).toBeVisible();
  await player.press('Play offline');
  await web.play('h8');
  await player.visit(path);
  await player.setOffline(false);
  await expect(player.control('Quick match')).toBeVisible();
});

test('the lobby and a room fit every size, and axe finds nothing in them', async ({ device, server }) => {
  const player = await device({ path, user: 'a name of thirty-two characters!' });
  const web = new Online(player);
  const nc = new Netcat(server, '很长很长很长很长很长很长的昵称');
  await player.page.evaluate(axe.source);
  const violations = () =>
    player.page.evaluate(async () => {
      const report = await (window as any).axe.run({ preload: false });
      return report.violations.map((it: any) => `${it.id}: ${it.nodes[0].html}`);
    });
  nc.send('create 5+3');
  await expect(web.room(11)).toBeVisible();
  expect(await violations()).toEqual([]);
  await web.sit(11);
  await web.isBlack();
  for (const [width, height] of [[360, 640], [640, 360], [390, 844], [1280, 720], [1920, 1080]]) {
    await player.page.setViewportSize({ width, height });
    const parts = await player.page.locator('.stage :is(button, canvas, input, li):visible').all();
    for (const part of parts) await expect(part).toBeInViewport({ ratio: 0.99 });
    expect((await web.board.boundingBox())!.width).toBeGreaterThan(0.75 * Math.min(width, height));
  }
  expect(await violations()).toEqual([]);
  nc.send('leave');
  await expect(web.status).toContainText('Game aborted');
});

test('a room has its own clock and colour and can be unrated, and a quick match can be Renju', async ({ device }) => {
  const [host, other] = await Promise.all(['ann', 'bo'].map(async (name) => new Online(await device({ path: '/gomoku/online' })).asGuest(name)));
  await host.player.press('New room');
  for (const choice of ['3 + 2', 'Play White', 'Unrated']) await host.player.field(choice).check();
  await host.player.field('Minutes').selectOption({ label: '45' });
  await host.player.dialog.locator('[type=submit]').click();
  await expect(other.player.page.getByTestId('online-room').first()).toContainText('45 + 2 · Host plays White · Unrated');
  await host.player.press('Leave');
  for (const { player } of [host, other]) {
    await player.field('Rules of a quick match').selectOption({ label: 'Renju' });
    await player.press('Quick match');
  }
  await expect(host.player.page.getByRole('heading', { level: 1 })).toContainText('Renju · 5 + 5');
});
