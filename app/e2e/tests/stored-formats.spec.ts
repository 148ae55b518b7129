// What each release stored must open in every later one. The files of version 1 are two moments of one player.
// One has a conflict, a refused change, a tombstone, a rename that waits, and an edit behind one whose answer was lost.
// The other, in `every-kind`, has each kind of record, drafts, a recording, a rating, leaderboards and a gallery.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Blocks } from '../support/blocks';
import { expect, test } from '../support/fixtures';
import { Gomoku } from '../support/gomoku';
import { switchTo } from '../support/household';
import { Lab } from '../support/lab';
import { Piano } from '../support/piano';
import type { Player } from '../support/player';
import { command } from '../support/server';

const fixture = (name: string, folder = 'v1') => join(import.meta.dirname, '../fixtures', folder, name);
const json = (name: string, folder = 'v1') => JSON.parse(readFileSync(fixture(name, folder), 'utf8'));
const RECORDS = ['滑翔机=2', 'new name=3', 'clash=5', "clash'=6", 'refused=7', 'in flight=9'];
// The logins in the files were last used when the files were made.
const NO_EXPIRY = ['--token-lifetime', '36500d'];

/** Replaces the browser's databases. In a fixture, `bytes` is UTF-8 as text, and a `file` is in base 64. */
async function plant(player: Player, databases: Record<string, { version: number; stores: Record<string, [string, any][]> }>): Promise<void> {
  await player.page.goto(`${player.origin}/api/v1/health`);
  await player.page.evaluate(async (all) => {
    const blob = (text: string) => new Blob([Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0))]);
    const unpack = (value: any) => (value.bytes ? new TextEncoder().encode(value.bytes) : value.file ? { ...value, file: blob(value.file) } : value);
    for (const [database, { version, stores }] of Object.entries(all)) {
      indexedDB.deleteDatabase(database);
      const opening = indexedDB.open(database, version);
      opening.addEventListener('upgradeneeded', () => {
        for (const [name, rows] of Object.entries(stores)) {
          const store = opening.result.createObjectStore(name);
          for (const [key, value] of rows) store.put(unpack(value), key);
        }
      });
      await new Promise((resolve) => opening.addEventListener('success', resolve));
      opening.result.close();
    }
  }, databases);
}

const essence = (records: any[]) => Object.fromEntries(records.map(({ kind, name, body }) => [`${kind} ${name}`, body]));

for (const file of ['tessera.redb.gz', 'backup.redb.gz']) {
  test(`version 1 of IndexedDB opens, and syncs with version 1 of ${file}`, async ({ device, server, folder }) => {
    const player = await device();
    await plant(player, { tessera: json('indexeddb.json') });

    await server.stop();
    const isBackup = file.startsWith('backup');
    writeFileSync(isBackup ? join(folder, 'backup') : join(server.data, 'tessera.redb'), gunzipSync(readFileSync(fixture(file))));
    if (isBackup) server.run('restore', join(folder, 'backup'));
    await server.start(...NO_EXPIRY);

    await player.open('/library');
    // The database that the backup replaced knew nothing of this account, so its logins have ended.
    if (isBackup) await player.logInAgain();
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

test('version 1 of every kind of record, of drafts and of recordings opens from IndexedDB', async ({ device, server }) => {
  const player = await device();
  await player.offlineReady();
  await plant(player, json('every-kind/indexeddb.json'));
  await server.stop();
  await player.open('/library');
  await expect(player.drafts).not.toHaveCount(0);
  const { records } = JSON.parse(String(await player.download(player.control('Export all'))));
  expect(essence(records.filter((record: any) => !record.name.includes('(draft ')))).toEqual(essence(json('every-kind/export.json').records));

  await player.visit('/life/replay/ada/macrocell');
  await new Lab(player).expectAt(0, 5);
  const gomoku = new Gomoku(player);
  await player.visit('/gomoku');
  await gomoku.expectStones(2);
  await player.visit('/gomoku/review/engine');
  await gomoku.expect('moves', 'h8a1i8a2j8a3k8a4l8');
  await player.visit('/gomoku/puzzles');
  await expect(player.page.getByText('1 of 91 solved.')).toBeVisible();
  await player.visit('/');
  await player.press('Continue', player.page.locator('.card.blocks'));
  await new Blocks(player).expect('pieces', 2);
  await player.visit('/piano/play/song%2Fbacked');
  await expect(player.page.getByTestId('piano-recording')).toContainText('“tune.opus”, which stays on this device');
  await player.visit('/piano/editor');
  await expect(new Piano(player).text).toHaveValue('1=G\n1 2 3 4 5 6');
  await player.visit('/piano/skin');
  await expect(player.page.locator('input[type=color]').first()).toHaveValue('#123456');

  // That version did not store whose a recording is.
  for (const [name, recordings] of [['Guest', 0], ['ada', 1]] as const) {
    await switchTo(player, name);
    await player.visit('/settings');
    await expect(player.page.getByText(/iB used of/)).toBeVisible();
    await expect(player.page.getByTestId('recording')).toHaveCount(recordings);
  }
});

test('version 1 of the server’s database keeps every kind of record, ratings, leaderboards and the gallery', async ({ device, server }) => {
  await server.stop();
  writeFileSync(join(server.data, 'tessera.redb'), gunzipSync(readFileSync(fixture('every-kind/tessera.redb.gz'))));
  await server.start();
  expect(essence(await (await server.account('ada')).records(''))).toEqual(essence(json('every-kind/export.json').records));

  await (await server.account('bo')).add(['leaderboards'], { kind: 'setting', visibility: 'private', body: { v: 1, value: 'on' } });
  const guest = await device({ path: '/gomoku/ratings' });
  const rows = guest.page.getByTestId('leaderboard-row');
  await expect(rows).toHaveText([/ada.*1662/, /bo.*1338/]);
  await guest.visit('/piano/scores/saints');
  await expect(rows).toHaveText([/ada.*74\.1%/]);
  await guest.visit('/piano/gallery');
  await expect(guest.page.getByText('A short walk')).toBeVisible();
});

// In `v1-results`, Ada has given "walk" a title since it was played, and has unpublished "gone". Cy has shared a result
// of a private song. Bo's "run 4" is a copy of Ada's "run 7", which is not her best.
test('the upgrade hides results with an unpublished song, keeps the others, and takes a copy off its board', async ({ server }) => {
  await server.stop();
  writeFileSync(join(server.data, 'tessera.redb'), gunzipSync(readFileSync(fixture('backup.redb.gz', 'v1-results'))));
  await server.start();
  const labels = (rows: any[]) => rows.map(({ owner, name }) => `${owner} ${name}`).toSorted();
  const { records } = (await server.call('GET', '/records?kind=piano')).json;
  expect(labels(records)).toEqual(['ada run 3', 'ada run 7', 'bo run 2', 'bo run 4', 'cy run 2']);
  const { board } = records.find(({ name }: any) => name === 'run 7').body;
  const listed = async () => labels((await server.call('GET', `/leaderboard?kind=piano&board=${board}`)).json.entries);
  expect(await listed()).toEqual(['ada run 7']);

  const ada = await server.account('ada');
  expect(await ada.records('piano')).toContainEqual(expect.objectContaining({ name: 'run 5', visibility: 'private' }));
  await ada.add(['leaderboards'], { kind: 'setting', visibility: 'private', body: { v: 1, value: 'off' } });
  await ada.add(['leaderboards'], { kind: 'setting', visibility: 'private', body: { v: 1, value: 'on' } });
  expect(await listed()).toEqual(['ada run 6']);
});

test('version 2 keeps a draft, the device’s history, an unsent Make private and the recovery code', async ({ device, server }) => {
  const player = await device();
  await player.offlineReady();
  // History lasts for 30 days, so the device's clock goes back to the day on which the files were made.
  await player.page.clock.setFixedTime('2027-01-01T12:00:00Z');
  await plant(player, json('indexeddb.json', 'v2'));
  await server.stop();
  await player.open('/library');
  await expect(player.drafts).toHaveText([/^a draft/]);
  await player.press('History', player.row('unsent'));
  await expect(player.versions).toHaveCount(1);

  writeFileSync(join(server.data, 'tessera.redb'), gunzipSync(readFileSync(fixture('tessera.redb.gz', 'v2'))));
  await server.start(...NO_EXPIRY);
  await player.open('/library');
  await player.expectSync('synced');
  await (await device({ user: 'ada' })).expectLibrary('shown=3', 'withdrawn=4', 'unsent=7');
  expect((await server.call('GET', '/records?kind=life')).json.records).toMatchObject([{ name: 'shown' }]);
  const recovery = { username: 'ada', code: '8JZVE-RK8A5-498XQ-AQVY1', password: 'a new password' };
  expect((await server.call('POST', '/recovery', undefined, recovery)).status).toBe(200);
});

test('version 3 keeps a friend, a challenge, a notice, a game’s chat, an unsent move and the reply that waits for it', async ({ device, server }) => {
  const player = await device();
  await player.offlineReady();
  await plant(player, json('indexeddb.json', 'v3'));
  await server.stop();
  await player.open('/friends');
  await expect(player.page.getByRole('main')).toContainText(/nobody.*bo challenges you.*Sprint.*Made, not delivered yet/);

  writeFileSync(join(server.data, 'tessera.redb'), gunzipSync(readFileSync(fixture('tessera.redb.gz', 'v3'))));
  await server.start(...NO_EXPIRY);
  await player.open('/friends');
  await player.press('bo');
  await expect(player.page.getByTestId('gomoku-board')).toHaveAttribute('data-moves', 'h8h9i8j8');
  await player.page.getByRole('button', { name: 'Chat' }).click();
  await expect(player.page.getByRole('log')).toContainText('Good luck!');
});
