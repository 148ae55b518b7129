// Whatever is replaced or deleted can be had back.
import { expect, test } from '../support/fixtures';
import { dots, type Player } from '../support/player';

/** The population of each listed version's thumbnail. */
async function expectVersions(player: Player, ...populations: number[]): Promise<void> {
  const shown = () => player.versions.locator('.thumbnail path').evaluateAll((paths) => paths.map((path) => path.getAttribute('d')!.split('M').length - 1));
  await expect.poll(shown).toEqual(populations);
}

for (const user of [undefined, 'ada']) {
  test(`${user ? 'an account' : 'a guest'} restores an earlier version and a deleted record, and erases them for good`, async ({ device }) => {
    const first = await device(user ? { user } : {});
    for (const population of [1, 2, 3]) {
      await first.save('board', population);
      if (user) await first.expectSync('synced');
    }
    const player = user ? await device({ user }) : first;
    await player.expectLibrary('board=3');
    await player.press('History');
    await expectVersions(player, 2, 1);
    await player.press('Restore', player.versions.last());
    await player.expectLibrary('board=1');

    await player.delete('board');
    await player.open('/library/trash');
    await expect(player.versions).toHaveText([/^board.*Deleted /]);
    await player.press('Restore');
    await expect(player.page.getByText('The trash is empty')).toBeVisible();
    await player.expectLibrary('board=1');
    await player.press('History');
    await expectVersions(player, 3, 2);
    await player.press('Close');

    await player.delete('board');
    await player.press('Trash');
    await player.press('Delete for good');
    await player.expectNotice('Erased', () => player.press('Delete for good', player.dialog));
    await player.expectSync(user ? 'synced' : 'local');
    await first.open('/library/trash');
    await expect(first.page.getByText('The trash is empty')).toBeVisible();
  });
}

test('versions that were never sent are in the history, offline too', async ({ device }) => {
  const player = await device({ user: 'ada' });
  await player.save('board', 1);
  await player.expectSync('synced');
  await player.setOffline(true);
  for (const population of [2, 3]) await player.save('board', population);
  await player.visit('/library');
  await player.press('History');
  await expect(player.dialog).toContainText('only the versions that this device has');
  await expect(player.versions).toHaveCount(2);
  await player.setOffline(false);
  await expectVersions(player, 2, 1);
});

test('on a phone, Restore says what it is', async ({ device }) => {
  const player = await device({ viewport: { width: 360, height: 740 } });
  await player.save('board', 1);
  await player.delete('board');
  await player.press('Trash');
  await expect(player.control('Restore')).not.toHaveCSS('font-size', '0px');
});

test('saving onto another record’s name asks first', async ({ device }) => {
  const player = await device();
  await player.save('first', 1);
  await player.save('second', 2);
  await player.draw(3);
  for (const answer of ['Cancel', 'Keep both']) {
    await player.field('Record name').fill('first');
    await player.press('Save');
    await expect(player.dialog).toContainText('You already have a record named “first”');
    await player.press(answer, player.dialog);
  }
  await expect(player.field('Record name')).toHaveValue('first (2)');
  await player.expectLibrary('first=1', 'second=2', 'first (2)=3');
  await player.save('first', 4, 'updated');
  await player.press('Undo');
  await player.expectLibrary('first=1', 'second=2', 'first (2)=3');
});

test('a save after Undo builds on the version that Undo put back', async ({ device }) => {
  const player = await device();
  await player.save('board', 1);
  await player.save('board', 2);
  await player.expectNotice('is back', () => player.press('Undo'));
  await player.toggle([[40, 40]]);
  await player.expectNotice('updated', () => player.press('Save'));
  await player.expectLibrary('board=3');
});

test('Edit in Replay takes the saved pattern, not the evolved one', async ({ device }) => {
  const player = await device();
  await player.save('dots', 3);
  await player.visit('/life/replay/dots');
  await player.press('Step');
  await player.expectPopulation(0);
  await player.press('Edit');
  await expect(player.field('Record name')).toHaveValue('dots');
  expect(await player.liveCells()).toEqual(dots(3));
});
