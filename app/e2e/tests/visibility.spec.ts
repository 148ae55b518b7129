// Nothing is public until its owner says so, and nothing stays public against their last word.
import { Blocks } from '../support/blocks';
import { expect, test } from '../support/fixtures';
import { GLIDER, Lab } from '../support/lab';
import { Piano } from '../support/piano';
import { exportOf, type Player } from '../support/player';
import type { Server } from '../support/server';

const optIn = (player: Player) => player.page.getByLabel('Show me on the leaderboards');

async function expectPublic(server: Server, kind: string, names: string[]): Promise<void> {
  const listed = async () => (await server.call('GET', `/records?kind=${kind}`)).json.records.map((record: any) => record.name);
  await expect.poll(listed).toEqual(names);
}

test('a guest’s boards, saved boards and imported ones are private, and one tap publishes', async ({ device, server }) => {
  const player = await device();
  await player.save('of the guest', 1);
  await player.expectNotice('needs an account', () => player.press('Publish'));
  await player.logIn('ada');
  await player.import(exportOf(['imported']));
  await player.save('saved', 2);
  await expect(player.visibility).toHaveText('Private');
  await player.expectSync('synced');
  expect(await (await server.account('ada')).names()).toHaveLength(3);
  await expectPublic(server, 'life', []);

  await player.control('Publish').dblclick({ delay: 150 });
  await expectPublic(server, 'life', ['saved']);
  await expect(player.visibility).toHaveText('Public');
  await player.setOffline(true);
  await player.press('Unpublish', player.page.locator('form'));
  await expect(player.visibility).toHaveText('Still public');
  await player.setOffline(false);
  await expect(player.visibility).toHaveText('Private');
  await expectPublic(server, 'life', []);
});

for (const meanwhile of ['edits', 'renames']) {
  test(`Make private offline wins over a device that ${meanwhile} the record meanwhile`, async ({ device, server }) => {
    const [phone, desk] = [await device({ user: 'ada' }), await device({ user: 'ada' })];
    await desk.publish('board', 1);
    await phone.expectLibrary('board=1');
    await phone.setOffline(true);
    await phone.press('Make private');
    if (meanwhile === 'edits') {
      await desk.save('board', 2);
    } else {
      await desk.visit('/library');
      await desk.press('Rename');
      await desk.field('Record name').fill('renamed');
      await desk.expectNotice('renamed', () => desk.page.keyboard.press('Enter'));
    }
    await desk.expectSync('synced');
    await phone.setOffline(false);
    await expectPublic(server, 'life', []);
    for (const player of [phone, desk]) await player.expectLibrary(meanwhile === 'edits' ? 'board=2' : 'renamed=1');
  });
}

test('Keep that does not publish the private side, and Undo puts both sides back as they were', async ({ device, server }) => {
  const player = await device({ user: 'ada' });
  await player.setOffline(true);
  await player.save('board', 2);
  await (await server.account('ada')).add(['board']);
  await player.setOffline(false);
  await player.visit('/library');
  await player.press('Keep that');
  await player.expectLibrary('board=2');
  await expectPublic(server, 'life', []);
  await player.press('Undo');
  await player.expectLibrary('board=5', "board'=2");
  await expect(player.page.getByTestId('conflict')).toHaveCount(1);
  await player.expectSync('attention');
  await expectPublic(server, 'life', ['board']);
});

test('a pattern that is opened in the Lab is private, even after a public one', async ({ device, server }) => {
  const player = await device({ path: '/life/lab', user: 'ada' });
  const lab = await Lab.of(player);
  await lab.open('3o!');
  await lab.expectAt(0, 3);
  await player.publishAs('blinker');
  await lab.open(GLIDER);
  await expect(player.visibility).toHaveText('Private');
  await player.saveAs('glider');
  await player.expectSync('synced');
  await expectPublic(server, 'life', ['blinker']);
});

test('saving neither unpublishes a song that was published elsewhere, nor drops it from the gallery for a typo', async ({ device, server }) => {
  const [desk, phone] = [await device({ user: 'ada' }), await device({ path: '/library', user: 'ada' })];
  await desk.visit('/piano/editor');
  const { text } = new Piano(desk);
  await text.fill('1=C\n1 2 3');
  await desk.saveAs('song');
  await phone.press('Make public');
  await expect(desk.visibility).toHaveText('Public');
  await text.fill('1=C\n1 2 3 4');
  await desk.saveAs('song', 'updated');
  await text.fill('1=C\n1 2 3 4 (');
  await desk.saveAs('song', 'Not saved: this is published');
  await desk.expectSync('synced');
  await expectPublic(server, 'piano-song', ['song']);

  await desk.press('Unpublish and keep it');
  await expect(desk.visibility).toHaveText('Private');
  await expectPublic(server, 'piano-song', []);
});

test('consent to leaderboards is one account’s own, and leaving them withdraws the replays', async ({ device, server }) => {
  const player = await device({ path: '/blocks/scores' });
  await expect(player.page.getByText('Log in if you want to appear')).toBeVisible();
  await expect(optIn(player)).toHaveCount(0);
  await player.logIn('ada');
  await optIn(player).check();
  await player.visit('/blocks');
  const game = await new Blocks(player).start('Marathon');
  await game.keys('Space');
  await game.export();
  const ada = await server.account('ada');
  await expect.poll(async () => (await ada.records('blocks')).map((record) => record.visibility)).toEqual(['public']);
  await player.visit('/library');
  const file = await player.download(player.control('Export all'));
  await player.visit('/blocks/scores');
  await optIn(player).uncheck();
  await expectPublic(server, 'blocks', []);

  await optIn(player).check();
  await player.expectSync('synced');
  await player.press('Log out');
  await player.logIn('bo');
  await player.import(file);
  await expect(player.toast).toContainText('Imported 1 record');
  await player.visit('/blocks/scores');
  await expect(optIn(player)).not.toBeChecked();
  await player.expectSync('synced');
  expect((await (await server.account('bo')).records('blocks')).map((record) => record.visibility)).toEqual(['private']);
});

test('Share publishes nothing if the link does not reach the clipboard', async ({ device, server }) => {
  const prepare = () => void Object.defineProperty(navigator, 'clipboard', { value: { writeText: () => Promise.reject(new Error('denied')) } });
  const game = await new Blocks(await device({ path: '/blocks', user: 'ada', prepare })).start('Marathon');
  await game.keys('Space');
  await game.export();
  await game.player.expectNotice('could not be copied', () => game.player.press('Share'));
  await game.player.expectSync('synced');
  await expectPublic(server, 'blocks', []);
});

test('after a logout, Back does not show the name of a private record', async ({ device }) => {
  const player = await device({ user: 'ada' });
  await player.save('my diary', 1);
  await player.press('Records');
  await player.press('Replay');
  await player.expectPopulation(1);
  await player.expectSync('synced');
  await player.press('Log out');
  await player.expectSync('local');
  await player.page.goBack();
  await expect(player.page.locator('.cards')).toBeVisible();
  expect(player.page.url() + (await player.page.content())).not.toContain('diary');
});
