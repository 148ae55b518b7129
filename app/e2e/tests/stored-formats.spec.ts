// What each release stored must open in every later one. The files of a version are one moment of one player:
// a conflict, a refused change, a tombstone, a rename that waits, and an edit behind one whose answer was lost.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from '../support/fixtures';
import { command } from '../support/server';

const fixture = (name: string) => join(import.meta.dirname, '../fixtures/v1', name);
const RECORDS = ['滑翔机=2', 'new name=3', 'clash=5', "clash'=6", 'refused=7', 'in flight=9'];
// The logins in the files were last used when the files were made.
const NO_EXPIRY = ['--token-lifetime', '36500d'];

for (const file of ['tessera.redb.gz', 'backup.redb.gz']) {
  test(`version 1 of IndexedDB opens, and syncs with version 1 of ${file}`, async ({ device, server, folder }) => {
    const player = await device();
    await player.page.goto(`${server.url}/api/v1/health`);
    await player.page.evaluate(async ({ version, stores }) => {
      indexedDB.deleteDatabase('tessera');
      const opening = indexedDB.open('tessera', version);
      opening.addEventListener('upgradeneeded', () => {
        for (const [name, rows] of Object.entries<[string, string][]>(stores)) {
          const store = opening.result.createObjectStore(name);
          for (const [key, value] of rows) store.put(value, key);
        }
      });
      await new Promise((resolve) => opening.addEventListener('success', resolve));
      opening.result.close();
    }, JSON.parse(readFileSync(fixture('indexeddb.json'), 'utf8')));

    await server.stop();
    const isBackup = file.startsWith('backup');
    writeFileSync(isBackup ? join(folder, 'backup') : join(server.data, 'tessera.redb'), gunzipSync(readFileSync(fixture(file))));
    if (isBackup) server.run('restore', join(folder, 'backup'));
    await server.start(...NO_EXPIRY);

    await player.open('/library');
    await player.press('Try again');
    await player.expectSync('attention');
    await player.expectLibrary(...RECORDS);
    await expect(player.page.locator('html')).toHaveAttribute('data-theme', 'dark');
    await (await device({ user: 'Ada' })).expectLibrary(...RECORDS);
    await player.visit('/life/records');
    await expect(player.row('of bo')).toBeVisible();
    await player.press('Log out');
    await player.expectSync('local', 1);
    await player.expectLibrary('of the guest=1');
  });
}

test('version 1 of the export opens in the app and in the command', async ({ device }) => {
  const player = await device();
  await player.import(readFileSync(fixture('export.json')));
  await player.expectLibrary(...RECORDS);

  const list = (name: string) => spawnSync(command('tessera-engine'), ['export', 'list', fixture(name)], { encoding: 'utf8' });
  expect(list('export.json').stdout).toContain('life\t滑翔机\tpublic\n');
  expect(list('indexeddb.json')).toMatchObject({ status: 1, stderr: expect.stringMatching(/^error: .*not a Tessera export\n$/) });
});
