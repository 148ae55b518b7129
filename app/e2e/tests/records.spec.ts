// The lists of Life records.
import { expect, test } from '../support/fixtures';

test('the list has everyone’s public records and one’s own, with Delete only on one’s own', async ({ device, server }) => {
  const player = await device({ path: '/life/records' });
  await expect(player.page.getByText('No records yet')).toBeVisible();
  await player.press('Free Mode');
  await player.logIn('ada');
  const bo = await server.account('bo');
  await bo.add(['shown']);
  await bo.add(['hidden'], { visibility: 'private' });
  await player.save('secret', 1);
  await player.save('secret', 2);
  await player.expectSync('synced');

  await player.press('Records');
  await expect(player.rows).toHaveText([/^secret.*ada.*Created .*Changed /, /^shown.*bo.*Created /]);
  await expect(player.row('shown').locator('.thumbnail path')).toHaveAttribute('d', /^(M[^M]+){5}$/);
  await expect(player.control('Delete', player.row('shown'))).toHaveCount(0);
  const stranger = await device({ path: '/life/records' });
  await expect(stranger.rows).toHaveText([/^shown/]);
  await stranger.open('/life/replay/ada/secret');
  await expect(stranger.page.getByText('or it is private')).toBeVisible();

  await player.press('Delete', player.row('secret'));
  await expect(player.rows).toHaveCount(1);
  await player.press('Undo');
  await expect(player.row('secret')).toContainText('Changed');
  await expect(player.row('secret')).not.toContainText('Public');

  await player.press('bo');
  await expect(player.page.getByRole('heading', { name: 'bo' })).toBeVisible();
  await expect(player.rows).toHaveText([/^shown/]);
  await player.press('All records');
  await expect(player.rows).toHaveCount(2);
});

test('the list is paged, newest first, with every record once', async ({ device, server }) => {
  const names = Array.from({ length: 65 }, (_, index) => `board ${index}`);
  await (await server.account('bo')).add(names.slice(0, 3));
  await (await server.account('ada')).add([names[3]]);
  await (await server.account('bo')).add(names.slice(4));
  const player = await device({ path: '/life/records', user: 'ada' });
  for (let page = 0; page < 4; page++) {
    if (page > 0) await player.press('Next');
    await expect(player.rows.locator('.name')).toHaveText(names.toReversed().slice(20 * page, 20 * page + 20));
  }
  await expect(player.control('Next')).toBeDisabled();
});

test('offline, the list has one’s own records and those seen before, and says so', async ({ device, server }) => {
  const bo = await server.account('bo');
  await bo.add(['seen']);
  const player = await device({ path: '/life/records', user: 'ada' });
  await expect(player.rows).toHaveCount(1);
  await player.offlineReady();
  await player.visit('/life');
  await bo.add(['never seen']);
  await server.stop();
  await player.save('mine', 1);

  await player.open('/life/records');
  await expect(player.page.getByText('You are offline')).toBeVisible();
  await expect(player.rows).toHaveText([/^mine.*Unsent/, /^seen/]);
  await player.press('Replay', player.row('seen'));
  await player.expectPopulation(5);
  await player.open('/life/replay/bo/never%20seen');
  await expect(player.page.getByText('not on this device yet')).toBeVisible();

  await player.press('Records');
  await server.start();
  await expect(player.rows).toHaveCount(3);
  await expect(player.page.getByText(/You are offline|Unsent/)).toHaveCount(0);
});
