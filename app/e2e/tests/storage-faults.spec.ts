// IndexedDB fails, and tabs race, freeze and close. "Saved" is never said falsely.
import { randomBytes } from 'node:crypto';
import { expect, test } from '../support/fixtures';
import { exportOf, type Player } from '../support/player';

async function expectFailureWithExport(player: Player, cause: string) {
  await player.save('precious', 3, cause);
  await expect(player.toast).toContainText('Could not save');
  await player.expectPopulation(3);
  const file = await player.download(player.control('Export', player.toast));
  expect(JSON.parse(String(file)).records).toMatchObject([{ name: 'precious', body: { rle: expect.stringContaining('2bobobo!') } }]);
}

test('over quota, saving says so and the board can be exported; with room it saves', async ({ device }) => {
  const player = await device({ profile: 'small' });
  await player.offlineReady();
  const browser = await player.page.context().newCDPSession(player.page);
  await browser.send('Storage.overrideQuotaForOrigin', { origin: player.origin, quotaSize: 1 });
  // Chromium asks about the quota again only when a write exceeds the room that it last heard of.
  await expect(async () => {
    await player.import(exportOf([randomBytes(4).toString('hex')], () => `o!${randomBytes(50_000).toString('hex')}`));
    await expect(player.toast).toContainText('no room left', { timeout: 2000 });
  }).toPass();
  await expectFailureWithExport(player, 'no room left');
  await browser.send('Storage.overrideQuotaForOrigin', { origin: player.origin });
  await player.saveAs('precious', '“precious” saved');
});

test('with IndexedDB unavailable the game plays, says so, and the board can be exported', async ({ device }) => {
  const player = await device({
    prepare: () => {
      IDBFactory.prototype.open = () => {
        throw new DOMException('denied', 'SecurityError');
      };
    },
  });
  await expect(player.page.getByRole('alert')).toContainText('storage is unavailable');
  await player.expectSync('attention');
  await expectFailureWithExport(player, 'storage is unavailable');
});

test('a connection that closes without a word is opened again, and an aborted save is not called saved', async ({ device }) => {
  const player = await device();
  await player.save('before', 1);
  await player.page.evaluate(() => {
    const transaction = Reflect.get(IDBDatabase.prototype, 'transaction');
    IDBDatabase.prototype.transaction = function (...parameters) {
      IDBDatabase.prototype.transaction = transaction;
      this.close();
      return transaction.apply(this, parameters);
    };
  });
  await player.save('after', 2, 'saved');

  await player.page.evaluate(() => Reflect.set(IDBTransaction.prototype, 'commit', Reflect.get(IDBTransaction.prototype, 'abort')));
  await expectFailureWithExport(player, 'Could not save');
  await player.page.reload();
  await player.expectLibrary('before=1', 'after=2');
});

test('a tab lets a newer version upgrade the database, and then asks to be reloaded', async ({ device }) => {
  const player = await device();
  await player.save('before', 1);
  const newer = await player.page.context().newPage();
  await newer.goto(`${player.origin}/api/v1/health`);
  const upgrade = await newer.evaluate(() => {
    const opening = indexedDB.open('tessera', 99);
    return new Promise((resolve) => ['success', 'blocked'].forEach((outcome) => opening.addEventListener(outcome, () => resolve(outcome))));
  });
  expect(upgrade).toBe('success');
  await expect(player.page.getByRole('alert')).toContainText('A newer version of Tessera');
  await expectFailureWithExport(player, 'A newer version');
});

test('while an old tab blocks an upgrade the app says so, and it recovers by itself', async ({ device }) => {
  const player = await device();
  await player.save('before', 1);
  const stubborn = await player.page.context().newPage();
  await stubborn.goto(`${player.origin}/api/v1/health`);
  await stubborn.evaluate(async () => {
    const held = Object.assign(window, { held: indexedDB.open('tessera') }).held;
    await new Promise((resolve) => held.addEventListener('success', resolve));
    // The upgrade is called off when its turn comes, so that this version can go on.
    const upgrade = indexedDB.open('tessera', 99);
    upgrade.addEventListener('upgradeneeded', () => upgrade.transaction!.abort());
    upgrade.addEventListener('error', (event) => event.preventDefault());
  });
  await expect(player.page.getByRole('alert')).toContainText('Close the other tabs');
  await expectFailureWithExport(player, 'Close the other tabs');
  await stubborn.evaluate(() => (window as any).held.result.close());
  await expect(player.page.getByRole('alert')).toHaveCount(0);
  await player.saveAs('precious', '“precious” saved');
  await player.expectLibrary('before=1', 'precious=3');
});

test('two tabs and the worker send the same changes at once, and each is applied once', async ({ device, server, middlebox }) => {
  const player = await device({ origin: middlebox.url, user: 'ada', profile: 'racing' });
  await player.offlineReady();
  const otherTab = await player.newTab('/library');
  const waiting: (() => Promise<() => void>)[] = [];
  middlebox.faults.set('/sync/push', ({ forward }) => waiting.push(forward));
  const names = Array.from({ length: 20 }, (_, index) => `board ${index}`);
  await player.import(exportOf(names));
  await expect.poll(() => waiting.length).toBe(2);
  // The worker would leave the job to a tab that is in view.
  await player.page.context().serviceWorkers()[0].evaluate(() => {
    Object.assign((self as any).clients, { matchAll: async () => [] });
  });
  await player.page.evaluate(async () => ((await navigator.serviceWorker.ready) as any).sync.register('outbox'));
  await expect.poll(() => waiting.length).toBe(3);

  middlebox.faults.clear();
  await Promise.all(waiting.map(async (forward) => (await forward())()));
  for (const tab of [player, otherTab]) await tab.expectSync('synced');
  await otherTab.expectLibrary(...names.map((name) => `${name}=1`));
  const counts = (await (await server.account('ada')).records()).map((record) => Number(record.rev.split('-')[1]));
  expect(counts).toEqual(names.map((_, index) => index + 1));
});

test('a tab that is frozen in mid-sync holds up no other, and catches up when it wakes', async ({ device, server, middlebox }) => {
  const frozen = await device({ origin: middlebox.url, user: 'ada' });
  let deliver: (() => void) | undefined;
  const sent = middlebox.once('/sync/push', async ({ forward }) => (deliver = await forward()));
  await frozen.save('board', 1);
  await sent;
  const browser = await frozen.page.context().newCDPSession(frozen.page);
  await browser.send('Debugger.enable');
  await browser.send('Debugger.pause');
  deliver!();

  const awake = await frozen.newTab('/life');
  await awake.save('board', 2);
  await awake.expectSync('synced');
  await browser.send('Debugger.disable');
  await frozen.expectSync('synced');
  await frozen.expectLibrary('board=2');
  expect(await (await server.account('ada')).names()).toEqual(['board']);
});

test('a tab that closes right after Save loses nothing, and another tab sends it', async ({ device, server, middlebox }) => {
  const staying = await device({ origin: middlebox.url, user: 'ada', path: '/library' });
  const closing = await staying.newTab('/life');
  middlebox.faults.set('/sync/push', () => {});
  await closing.save('last words', 2);
  await closing.page.close();
  middlebox.faults.clear();
  await staying.expectLibrary('last words=2');
  const account = await server.account('ada');
  await expect.poll(() => account.names()).toEqual(['last words']);
});

test('leaving the screen in the same instant as Save still saves', async ({ device }) => {
  const player = await device();
  await player.toggle([[1, 1]]);
  await player.field('Record name').fill('hasty');
  await player.page.evaluate(() => {
    document.querySelector('form')!.requestSubmit();
    document.querySelector<HTMLElement>('a[href="/library"]')!.click();
  });
  await player.expectLibrary('hasty=1');
});

test('after storage fails once at the start, a save still goes to the account', async ({ device, server }) => {
  const player = await device({ user: 'ada' });
  await player.page.addInitScript(() => {
    const open = Reflect.get(IDBFactory.prototype, 'open');
    IDBFactory.prototype.open = function (...parameters) {
      if (!document.querySelector('[data-population="1"]')) throw new DOMException('not now', 'UnknownError');
      return open.apply(this, parameters);
    };
  });
  await player.page.reload();
  await player.expectSync('attention');
  await player.save('mine', 1, '“mine” saved.');
  await player.expectSync('synced');
  expect(await (await server.account('ada')).names()).toEqual(['mine']);
});
