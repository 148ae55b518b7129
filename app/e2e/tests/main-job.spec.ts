// Install, play offline, save, log in, and find it on a second device.
import { expect, test } from '../support/fixtures';
import type { Cell } from '../support/player';

test('a board saved with no server survives closing the browser, and reaches a second device', async ({ device, server }) => {
  let phone = await device({ profile: 'phone', path: '/' });
  await phone.offlineReady();
  await server.stop();
  await phone.page.reload();
  await phone.press('Play');
  await phone.toggle([[48, 47], [49, 48], [47, 49], [48, 49], [49, 49]]);
  for (let step = 0; step < 8; step++) await phone.press('Step');
  const acrossTheEdge: Cell[] = [[1, 0], [0, 1], [1, 1], [49, 1], [0, 49]];
  expect(await phone.liveCells()).toEqual(acrossTheEdge);
  await phone.saveAs('glider', 'saved on this device');
  await phone.page.context().close();

  phone = await device({ profile: 'phone', path: '/life/records' });
  await phone.press('Replay', phone.row('glider'));
  await phone.expectPopulation(5);
  expect(await phone.liveCells()).toEqual(acrossTheEdge);

  await server.start();
  await phone.logIn('ada');
  const laptop = await device({ profile: 'laptop', path: '/life/records', user: 'ada' });
  await expect(laptop.control('Delete', laptop.row('glider'))).toBeVisible();
  await laptop.press('Replay', laptop.row('glider'));
  await laptop.expectPopulation(5);
  expect(await laptop.liveCells()).toEqual(acrossTheEdge);
});

test('an update and a delete made offline reach the other device with no click', async ({ device }) => {
  const [phone, laptop] = [await device({ user: 'ada' }), await device({ user: 'ada' })];
  await phone.save('kept', 1);
  await phone.save('dropped', 2);
  await laptop.expectLibrary('kept=1', 'dropped=2');

  await phone.setOffline(true);
  await phone.save('kept', 3, 'updated');
  await phone.delete('dropped');
  await phone.expectSync('offline', 2);
  await laptop.expectLibrary('kept=1', 'dropped=2');

  await phone.setOffline(false);
  await phone.expectSync('synced');
  for (const player of [phone, laptop]) await player.expectLibrary('kept=3');
});

test('when both devices edit one record offline, both versions survive on both', async ({ device }) => {
  const [phone, laptop] = [await device({ user: 'ada' }), await device({ user: 'ada' })];
  await phone.save('shared', 1);
  await laptop.expectLibrary('shared=1');
  for (const [player, population] of [[phone, 2], [laptop, 3]] as const) {
    await player.setOffline(true);
    await player.save('shared', population, 'updated');
  }
  await phone.setOffline(false);
  await phone.expectSync('synced');
  await laptop.setOffline(false);
  for (const player of [phone, laptop]) {
    await player.expectLibrary('shared=2', "shared'=3");
    await player.expectSync('attention');
  }
});

test('logging out leaves nothing of the user in the browser', async ({ device, server }) => {
  const player = await device();
  await player.save('made as a guest', 1);
  await player.logIn('ada-lovelace');
  await player.save('made logged in', 2);
  await player.expectSync('synced');
  await player.offlineReady();
  await player.open('/life/records/ada-lovelace');
  await expect(player.rows).toHaveCount(2);
  const otherTab = await player.newTab('/life/replay/ada-lovelace/made%20logged%20in');

  const before = await player.storedText();
  const token = /[0-9a-f]{32}\.[0-9a-f]{64}/.exec(before)![0];
  const traces = ['ada-lovelace', 'made as a guest', 'made logged in', token, token.slice(0, 32)];
  expect(traces.filter((trace) => before.includes(trace))).toEqual(traces);

  await player.press('Log out');
  for (const tab of [player, otherTab]) {
    await expect(tab.control('Log in')).toBeVisible();
    const after = await tab.storedText();
    expect(traces.filter((trace) => after.includes(trace))).toEqual([]);
  }
  await expect.poll(async () => (await server.call('GET', '/sync/pull', token)).status).toBe(401);
});

test('a name full of markup and address characters is only ever text', async ({ device }) => {
  const [name, user] = ['滑翔机 / <b>#1?</b> 100%', 'a/b\\<i>%41?'];
  const player = await device({ user });
  await player.publish(name, 3);
  await expect(player.toast).toContainText(`“${name}” saved`);
  await player.expectSync('synced');
  await player.press('Records');
  await player.press(user, player.row(name));
  await expect(player.page.getByRole('heading', { name: user })).toBeVisible();
  await player.press('Replay', player.row(name));
  await player.page.reload();
  const stranger = await device({ path: new URL(player.page.url()).pathname });
  for (const viewer of [player, stranger]) {
    await expect(viewer.page.getByText(name, { exact: true })).toBeVisible();
    await viewer.expectPopulation(3);
    await expect(viewer.page.locator('main b, main i')).toHaveCount(0);
  }

  await player.press('Records');
  await player.press('Delete', player.row(name));
  await expect(player.toast).toContainText(`“${name}” deleted`);
  await player.expectSync('synced');
  await stranger.page.reload();
  await expect(stranger.page.getByText('It has been deleted')).toBeVisible();
});
