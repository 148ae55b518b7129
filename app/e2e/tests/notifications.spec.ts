// Web Push, from the tap that asks for it to the notification, through a push service on loopback.
import { expect, test } from '../support/fixtures';
import { Correspondence, friends, playMoves, startGame } from '../support/friends';
import { switchTo } from '../support/household';
import type { Player } from '../support/player';
import { PushService } from '../support/push-service';

/** The browser's own push service is out of reach, so the page gets a subscription at the test's. */
function standInForPushManager(made: object): void {
  const subscription = { toJSON: () => made, unsubscribe: async () => localStorage.removeItem('subscribed') };
  PushManager.prototype.subscribe = async () => (localStorage.setItem('subscribed', '1'), subscription as never);
  PushManager.prototype.getSubscription = async () => (localStorage.getItem('subscribed') ? subscription : null) as never;
  const ask = Notification.requestPermission.bind(Notification);
  Notification.requestPermission = () => ((document.body.dataset.asked = String(navigator.userActivation.isActive)), ask());
}

const shownBy = (player: Player) =>
  player.page.evaluate(async () => (await (await navigator.serviceWorker.ready).getNotifications()).map(({ title, body, tag }) => [title, body, tag]));

test('a notification is asked for by a tap, syncs on arrival, opens its game, and ends with the login', async ({ device, server }) => {
  const service = await new PushService().start();
  await server.start('--push-origin', service.origin);
  const [ada, bo] = await friends(server);
  const game = await startGame(server, bo, ada);
  const path = `/gomoku/correspondence/${game}`;
  const player = await device({ profile: 'push', path: '/friends', user: 'ada', permissions: ['notifications'] });
  const context = player.page.context();
  await context.addInitScript(standInForPushManager, service.subscription('/phone'));
  await player.offlineReady();
  await player.open('/friends');
  const box = player.page.getByRole('checkbox', { name: 'Notify me' });
  await expect(box).toBeVisible();
  await expect(player.page.locator('body')).not.toHaveAttribute('data-asked');
  const subscribed = player.page.waitForResponse((response) => response.request().method() === 'POST' && response.url().endsWith('/notifications'));
  await box.check();
  await subscribed;
  await expect(player.page.locator('body')).toHaveAttribute('data-asked', 'true');
  await expect.poll(() => player.page.evaluate(() => Object.keys(localStorage).join())).toContain('notifications.');

  const browser = await context.newCDPSession(await context.newPage());
  const registered = new Promise<string>((resolve) => {
    browser.on('ServiceWorker.workerRegistrationUpdated', ({ registrations }) => registrations.forEach((it) => resolve(it.registrationId)));
  });
  await browser.send('ServiceWorker.enable');
  const deliver = async (data: string) => browser.send('ServiceWorker.deliverPushMessage', { origin: server.url, registrationId: await registered, data });
  // This page belongs to the site, and does not run the app.
  await player.page.goto(`${server.url}/config.json`);
  await playMoves(server, game, [bo, ada], 'h8');
  await expect.poll(() => service.deliveries).toHaveLength(1);
  await deliver(service.deliveries[0].text);
  await expect.poll(() => shownBy(player)).toEqual([['Your move', 'It is your turn against bo.', path]]);
  await expect.poll(() => player.storedText(false)).toContain('h8');

  await server.stop();
  await context.serviceWorkers()[0].evaluate(async () => {
    const scope = self as any;
    await scope.openNotification((await scope.registration.getNotifications())[0]);
  });
  await new Correspondence(player).expect('moves', 'h8');
  expect(await shownBy(player)).toEqual([]);

  await player.visit('/');
  await switchTo(player, 'Guest');
  await deliver(service.deliveries[0].text);
  await expect.poll(() => shownBy(player)).toEqual([['Tessera', 'There is news for a player on this device', '/']]);
  await switchTo(player, 'ada');
  await player.press('Log out');
  await expect.poll(() => player.page.evaluate(() => Object.keys(localStorage).join())).not.toMatch(/subscribed|notifications/);
  expect(await shownBy(player)).toEqual([]);
});

test('the server signs and encrypts, sends only where it may, and drops what has ended', async ({ server }) => {
  const service = await new PushService().start();
  const [ada, bo] = await friends(server);
  const subscribe = (token: string, path: string, fields = {}) => server.call('POST', '/notifications', token, { ...service.subscription(path), ...fields });
  expect((await subscribe(ada.token, '/unlisted')).json.error.code).toBe('unknown_push_service');
  await server.start('--push-origin', service.origin, '--day-length', '4s');
  expect((await subscribe(ada.token, '/a', { keys: { p256dh: 'AAAA', auth: 'AAAA' } })).status).toBe(400);

  const tokens = new Map<string, string>();
  for (const path of ['/live', '/dead', '/moved', '/logged-out']) {
    tokens.set(path, (await server.account('ada')).token);
    await subscribe(tokens.get(path)!, path, { site: 'https://play.example.org', language: path === '/moved' ? 'zh-Hans' : 'en' });
  }
  service.statuses.set('/dead', 410).set('/moved', 307);
  await server.call('DELETE', '/session', tokens.get('/logged-out'));
  const titles = (path: string) => service.deliveries.filter((it) => it.path === path).map((it) => JSON.parse(it.text).title);
  const { json } = await server.call('POST', '/challenges', bo.token, { game: 'gomoku', opponent: 'ada', colour: 'black', days_per_move: 1 });
  await expect.poll(async () => (await server.call('GET', '/notifications', tokens.get('/dead'))).json.endpoint).toBeNull();
  await expect.poll(() => service.deliveries).toHaveLength(3);
  await server.call('POST', `/challenges/${json.id}/accept`, ada.token);
  await playMoves(server, json.id, [bo, ada], 'h8');
  await expect.poll(() => titles('/live')).toEqual(['New challenge', 'Your move', 'Time is running out', 'Game over']);
  expect([titles('/dead'), titles('/moved')[0], titles('/logged-out'), titles('/elsewhere')]).toEqual([['New challenge'], '新的挑战', [], []]);
  expect(service.deliveries[0]).toMatchObject({
    claims: { aud: service.origin, sub: 'https://play.example.org' },
    serverKey: (await server.call('GET', '/notifications', ada.token)).json.key,
    headers: { 'content-encoding': 'aes128gcm', ttl: '1209600' },
  });
});
