// The analysis board and its studies.
import { readFileSync } from 'node:fs';
import { expect, test } from '../support/fixtures';
import { FLAWED, Gomoku } from '../support/gomoku';
import { layoutFaults } from '../support/layout-faults';
import type { Player } from '../support/player';

const phone = { viewport: { width: 390, height: 844 } };

async function download(player: Player, ending: string): Promise<Buffer> {
  await player.press('Export');
  const [file] = await Promise.all([player.page.waitForEvent('download'), player.press(ending)]);
  await player.press('Close', player.dialog);
  return readFileSync(await file.path());
}

test('variations, comments and marks survive a reload, and come back from RenLib', async ({ device }) => {
  const player = await device({ path: '/gomoku/analysis', ...phone });
  const gomoku = new Gomoku(player);
  await gomoku.play('h8h9');
  await expect(player.page.getByTestId('gomoku-lines').getByRole('button')).toHaveCount(3);
  await player.press('Previous move');
  await gomoku.play('i9');
  await player.field('Notes').check();
  await player.field('Comment').pressSequentially('<b>u.h8</b>');
  await player.field('Triangle').check();
  await gomoku.touch('h8');
  await gomoku.expect('marks', 'h8');
  expect(await layoutFaults(player.page)).toEqual([]);
  await player.page.reload();
  await gomoku.expect('moves', 'h8i9');
  await expect(gomoku.status).toContainText('<b>u.h8</b>');
  expect(String(await download(player, '.sgf'))).toContain('(;W[hg])\n(;W[ig]TR[hh]C[<b>u.h8</b>])');
  expect((await download(player, '.png')).subarray(1, 4).toString()).toBe('PNG');

  const buffer = await download(player, '.lib');
  await player.press('New study');
  await player.field('Open a file').setInputFiles({ name: 'lines.lib', mimeType: 'application/octet-stream', buffer });
  await gomoku.expect('moves', '');
  await player.field('Moves').check();
  await player.press('Next move');
  expect(await layoutFaults(player.page)).toEqual([]);
  await player.page.getByRole('group', { name: 'Variations' }).getByRole('button', { name: 'i9' }).click();
  await expect(gomoku.status).toContainText('<b>u.h8</b>');
});

test('a set-up position is solved, and the proof can be stepped through', async ({ device }) => {
  const player = await device({ path: '/gomoku/analysis', ...phone });
  const gomoku = new Gomoku(player);
  await player.field('Set up').check();
  await player.field('White stone').check();
  for (const name of ['g8', 'i8', 'h7', 'h9']) await gomoku.touch(name);
  await player.field('White to move').check();
  await player.field('Engine').check();
  await player.field('Show the best moves and their chances').uncheck();
  await player.page.reload();
  await expect(player.field('Show the best moves and their chances')).not.toBeChecked();
  await player.press('Win by fours (VCF)');
  await expect(gomoku.status).toContainText('no win by fours');
  await player.press('Win by threats (VCT)');
  await expect(gomoku.status).toContainText('A win in 3');
  await player.press('To the end');
  await expect(gomoku.status).toContainText('White wins');
});

test('a reviewed game becomes a study that syncs, and that others open once it is published', async ({ device }) => {
  const player = await device({ user: 'ada', path: '/gomoku/games' });
  const gomoku = new Gomoku(player);
  await gomoku.import(FLAWED);
  await player.press('Previous move');
  await player.press('Analyse');
  await expect(player.page).toHaveURL(/analysis$/);
  await gomoku.expect('moves', FLAWED.replace(/b3$/, ''));
  await player.field('Record name').fill('Missed');
  await player.press('Save');
  await player.expectSync('synced');

  const second = await device({ user: 'ada', path: '/' });
  await second.visit('/gomoku/study/ada/Missed');
  await second.press('To the end');
  await new Gomoku(second).expect('moves', FLAWED);
  await second.field('Notes').check();
  await second.field('Result').selectOption({ label: 'Draw' });
  await second.press('Save');
  await player.field('Notes').check();
  await expect(player.field('Result')).toHaveValue('3');
  const stranger = await device({ path: '/gomoku/study/ada/Missed' });
  await expect(stranger.page.getByRole('heading', { name: 'This study cannot be shown' })).toBeVisible();
  await player.press('Publish');
  await expect(async () => {
    await stranger.page.reload();
    await expect(stranger.control('To the end')).toBeVisible({ timeout: 2000 });
  }).toPass();
});
