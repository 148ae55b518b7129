// The network, a proxy or the server misbehaves, and nothing is lost.
import { join } from 'node:path';
import { expect, test } from '../support/fixtures';
import { exportOf } from '../support/player';
import { PASSWORD } from '../support/server';

const PUSH = '/sync/push';
const YEAR_MS = 365 * 86_400_000;

test('the answer to a push is lost and the player edits again: no duplicate, no conflict', async ({ device, server, middlebox }) => {
  const player = await device({ origin: middlebox.url, user: 'ada' });
  middlebox.faults.set(PUSH, async ({ forward, response }) => forward().then(() => response.destroy()));
  await player.save('board', 1);
  const account = await server.account('ada');
  await expect.poll(() => account.names()).toEqual(['board']);
  await player.save('board', 2);
  await player.expectSync('offline', 1);
  middlebox.faults.clear();
  await player.expectSync('synced');
  await player.expectLibrary('board=2');
  expect((await account.records()).map((record) => record.body.rle)).toEqual([expect.stringContaining('2bobo!')]);
});

test('a login page with status 200, and a proxy’s 401, are not taken for answers', async ({ device, server, middlebox }) => {
  const player = await device({ origin: middlebox.url, user: 'ada' });
  for (const status of [200, 401]) {
    middlebox.faults.set('/api/', ({ response }) => response.writeHead(status).end('<html>Sign in to the Wi-Fi</html>'));
    await player.save('board', 1);
    await player.chip.click();
    await expect(player.dialog).toContainText(`Something other than a Tessera server answered (status ${status})`);
    await player.press('Close');
    await player.expectSync('offline', 1);
  }
  middlebox.faults.clear();
  await player.expectSync('synced');
  expect(await (await server.account('ada')).names()).toEqual(['board']);
});

test('a request that hangs is given up and sent again', async ({ device, middlebox }) => {
  const player = await device({ origin: middlebox.url });
  await player.takeOverTimers();
  await player.logIn('ada');
  const hanging = middlebox.once(PUSH, () => {});
  await player.save('board', 1);
  await hanging;
  await player.expectSync('syncing', 1);
  await player.page.clock.fastForward(20_000);
  await player.expectSync('synced');
});

test('a proxy’s 413 halves the batch, and one record that is too large holds up no other', async ({ device, server, middlebox }) => {
  const player = await device({ origin: middlebox.url, user: 'ada' });
  middlebox.faults.set(PUSH, async ({ body, response, forward }) => (body.length > 4000 ? response.writeHead(413).end('Too large') : (await forward())()));
  await player.import(exportOf(['a giant', ...Array.from({ length: 100 }, (_, index) => `small ${index}`)], (index) => (index ? 'o!' : 'ob'.repeat(4000))));
  await player.expectSync('attention', 1);
  await player.chip.click();
  await expect(player.dialog).toContainText('“a giant” is too large for this server to receive');
  expect(await (await server.account('ada')).names()).toHaveLength(100);
  middlebox.faults.clear();
  await player.press('Sync now');
  await player.expectSync('synced');
});

test('refused changes are set aside with their reasons, can be exported, and block nothing', async ({ device, server }) => {
  await server.start('--max-body', '100');
  const player = await device({ user: 'ada' });
  const file = JSON.parse(exportOf(['a large one', 'b unknown', 'c fine'], (index) => (index ? 'o!' : 'ob'.repeat(100))));
  file.records[1].kind = 'chess';
  await player.import(JSON.stringify(file));
  await player.expectSync('attention');
  const [unknown, large] = [0, 1].map((index) => player.page.getByTestId('refused').nth(index));
  await expect(large).toContainText(/a large one.*too large for this server.*the limit is 100/);
  await expect(unknown).toContainText(/b unknown.*server needs an update/);
  expect(await (await server.account('ada')).names()).toEqual(['c fine']);
  expect(String(await player.download(player.control('Export', large)))).toContain('ob'.repeat(100));

  await server.start();
  await player.press('Try again', large);
  await player.press('Discard', unknown);
  await player.expectSync('synced');
  expect(await (await server.account('ada')).names()).toEqual(['a large one', 'c fine']);
});

test('a full account says so, and goes on once a record is deleted', async ({ device, server }) => {
  await server.start('--max-records', '1');
  const player = await device({ user: 'ada' });
  await player.save('old', 1);
  await player.expectSync('synced');
  await player.save('new', 2);
  await player.expectSync('attention', 1);
  await player.chip.click();
  await expect(player.dialog).toContainText('Your account is full');
  await player.press('Close');
  await player.delete('old');
  await player.expectSync('synced');
  expect(await (await server.account('ada')).names()).toEqual(['new']);
});

test('an expired token keeps everything and asks for the password', async ({ device, server }) => {
  const player = await device({ user: 'ada' });
  await server.stop();
  await player.save('board', 1);
  await server.start('--token-lifetime', '1ms');
  await player.expectSync('attention', 1);
  await server.start();
  await player.press('Log in');
  await expect(player.field('Username')).toHaveValue('ada');
  await expect(player.field('Username')).not.toBeEditable();
  await player.field('Password').fill(PASSWORD);
  await player.press('Log in');
  await player.expectSync('synced');
  expect(await (await server.account('ada')).names()).toEqual(['board']);
});

test('after a restore from an old backup, the devices merge, deletes included', async ({ device, server, folder }) => {
  const [phone, laptop] = [await device({ user: 'ada' }), await device({ user: 'ada' })];
  await phone.save('edited', 1);
  await phone.save('deleted', 2);
  await laptop.expectLibrary('edited=1', 'deleted=2');
  server.run('backup', join(folder, 'backup'));
  await laptop.setOffline(true);
  await phone.save('edited', 3);
  await phone.save('added', 4);
  await phone.delete('deleted');
  await phone.expectSync('synced');

  await server.stop();
  server.run('restore', join(folder, 'backup'));
  await server.start();
  await laptop.setOffline(false);
  for (const player of [laptop, phone]) await player.expectLibrary('edited=3', 'added=4');
  expect(await (await server.account('ada')).names()).toEqual(['added', 'edited']);
});

test('the server comes back empty and a stranger has the name: records move only by choice', async ({ device, server }) => {
  const [phone, laptop] = [await device({ user: 'ada' }), await device({ user: 'ada' })];
  await phone.save('kept', 1);
  await phone.save('deleted', 2);
  await laptop.expectLibrary('kept=1', 'deleted=2');
  await laptop.setOffline(true);
  await phone.delete('deleted');
  await phone.expectSync('synced');
  await server.wipe();
  // Even the same password must not be enough.
  const stranger = await server.account('ada');
  await laptop.setOffline(false);

  for (const player of [laptop, phone]) {
    await player.press('Log in');
    await player.field('Password').fill(PASSWORD);
    await player.press('Log in');
    await expect(player.page.getByRole('heading', { name: 'Move to another account?' })).toBeVisible();
    await player.field('Username').fill('ada again');
    await player.field('Password').fill(PASSWORD);
    await player.press('Move my records to this account');
    if (player === laptop) await player.confirmNewAccount();
    await player.expectSync('synced');
  }
  for (const player of [phone, laptop]) await player.expectLibrary('kept=1');
  expect(await stranger.names()).toEqual([]);
  expect(await (await server.account('ada again')).names()).toEqual(['kept']);
});

test('clocks ten years wrong decide nothing, and a device back after months revives nothing', async ({ device, server }) => {
  const [ahead, behind] = [await device({ user: 'ada' }), await device({ user: 'ada' })];
  await ahead.shiftClock(10 * YEAR_MS);
  await behind.shiftClock(-10 * YEAR_MS);
  await ahead.save('board', 1);
  await ahead.save('deleted', 2);
  await behind.expectLibrary('board=1', 'deleted=2');
  await ahead.setOffline(true);
  await behind.save('board', 3);
  await behind.delete('deleted');
  await behind.expectSync('synced');

  await server.start();
  await ahead.shiftClock(YEAR_MS / 2);
  await ahead.setOffline(false);
  await ahead.expectLibrary('board=3');
  const [record, ...others] = await (await server.account('ada')).records();
  expect([others, Math.round((record.created - Date.now()) / YEAR_MS) + 0, Math.round((record.updated - Date.now()) / YEAR_MS) + 0]).toEqual([[], 0, 0]);
});

test('changing accounts while a sync is in flight and a second tab is open: nothing crosses over', async ({ device, server, middlebox }) => {
  const player = await device({ origin: middlebox.url, user: 'ada' });
  const otherTab = await player.newTab('/life');
  await otherTab.expectSync('synced');
  const held: (() => void)[] = [];
  middlebox.faults.set('/sync/pu', async ({ forward }) => held.push(await forward()));
  await otherTab.save('of ada', 1);
  await (await server.account('ada')).add(['also of ada']);
  await expect.poll(() => held.length).toBeGreaterThan(1);

  await player.press('Log out');
  await player.press('Discard and log out');
  await player.expectSync('local');
  middlebox.faults.clear();
  await player.logIn('bo');
  held.forEach((release) => release());
  await expect(otherTab.page.getByRole('contentinfo')).toContainText('bo');
  await otherTab.visit('/life');
  await otherTab.expectPopulation(0);
  await otherTab.save('of bo', 2);
  await otherTab.expectSync('synced');
  await player.expectLibrary('of bo=2');
  expect(await player.storedText()).not.toContain('of ada');
  expect([await (await server.account('ada')).names(), await (await server.account('bo')).names()]).toEqual([['also of ada', 'of ada'], ['of bo']]);
});
