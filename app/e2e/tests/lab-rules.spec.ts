// Tests the Life Lab's marks, rule files, hexagons, links and animations, and the soup search.
import { expect, test } from '../support/fixtures';
import { GLIDER, Lab } from '../support/lab';
import type { Player } from '../support/player';

const path = '/life/lab';
/** Under this rule a line grows to the right. */
const GROW = '@RULE Grow\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n0102\n2101\n@NAMES\n2 <b>Tip</b>';
const SEED = 'x = 1, y = 1, rule = Grow\nA!';

test('a board takes History marks, draws with their states, and is stripped of them', async ({ device }) => {
  const lab = await Lab.of(await device({ path }));
  await lab.drag([0, 0], [2, 0]);
  await lab.tab('Run');
  await lab.page.getByRole('radio', { name: 'History' }).check();
  await lab.player.press('Step');
  await lab.expectAt(1, 5);
  await expect(lab.page.getByTestId('alive')).toHaveText('3');
  await lab.player.field('State to draw with').selectOption('4 · Marked, dead');
  await lab.drag([6, 6], [6, 6]);
  await lab.expectColour([6, 6], [235, 50, 50]);
  await lab.tab('Edit');
  await lab.player.press('Strip marks');
  await lab.expectAt(1, 3);
});

test('a rule file syncs to another device, and travels to a stranger with a shared pattern', async ({ device }) => {
  const first = await Lab.of(await device({ path }));
  await first.player.logIn('ada');
  await first.player.open(path);
  await first.player.expectNotice('Grow', () => first.open(GROW));
  await expect(first.player.field('State to draw with')).toContainText('2 · <b>Tip</b>');
  await first.player.expectSync('synced');

  const second = await device();
  await second.logIn('ada');
  await second.expectLibrary('Grow=4');
  await second.press('Grow');
  await expect(second.page.locator('.life-rule-text')).toContainText('<b>Tip</b>');
  await second.press('Use in the Lab');
  const lab = await Lab.of(second);
  await expect(lab.status).toContainText('Grow');
  await lab.open(GLIDER);
  await lab.open(SEED.replace('Grow', 'grow'));
  await lab.enter('Go to generation', '10');
  await lab.expectAt(10, 6);
  await second.publishAs('line');
  await second.expectSync('synced');

  const stranger = await Lab.of(await device({ path: '/life/replay/ada/line' }));
  await stranger.enter('Go to generation', '20');
  await stranger.expectAt(20, 11);
});

test('a link opens its pattern with no network, once', async ({ device }) => {
  const sender = await Lab.of(await device({ path, permissions: ['clipboard-read', 'clipboard-write'] }));
  await sender.open(`${SEED}\n${GROW}`);
  await sender.player.expectNotice('Copied', () => sender.player.press('Copy as a link'));
  const link = await sender.page.evaluate(() => navigator.clipboard.readText());
  expect(String((await sender.export('Animated GIF')).subarray(0, 6))).toBe('GIF89a');

  const receiver = await device({ path: '/' });
  await receiver.offlineReady();
  await receiver.setOffline(true);
  await receiver.page.goto(link);
  const lab = await Lab.of(receiver);
  await lab.expectAt(0, 1);
  await receiver.press('Step');
  await expect.poll(() => receiver.storedText(false)).toContain('#G 1');
  await receiver.page.reload();
  await lab.expectAt(1, 2);
  await receiver.page.goto(link);
  await lab.expectAt(0, 1);
  await expect(receiver.page).toHaveURL(/\/life\/lab$/);
});

test('hexagons lie half a cell apart, and trails are a setting', async ({ device }) => {
  const lab = await Lab.of(await device({ path }));
  await lab.tab('View');
  await lab.page.getByLabel('Show trails').check();
  await lab.drag([0, 0], [0, 0]);
  await lab.expectColour([0, 0], [220, 38, 38]);
  await lab.player.press('Step');
  await lab.expectColour([0, 0], [242, 175, 175]);

  await lab.enter('Rule', 'B2/S34H');
  await expect(lab.status).toContainText('B2/S34H');
  await lab.drag([-0.25, 3.4], [-0.25, 3.4]);
  await lab.expectColour([-0.25, 3.4], [220, 38, 38]);
  expect(await lab.cells()).toBe('Pos=2,4 Gen=1 o!');
});

const soups = async (player: Player) => Number(await player.page.getByTestId('soup-totals').getAttribute('data-soups'));

async function searchAWhile(player: Player): Promise<number> {
  await player.visit('/life/soups');
  await player.press('Search');
  await expect(player.page.getByTestId('find').first()).toBeVisible();
  await player.press('Pause');
  await expect(player.control('Search')).toBeVisible();
  return soups(player);
}

test('soup searches on two offline devices add up, and a find opens its soup', async ({ device }) => {
  const players = [await device({ viewport: { width: 390, height: 844 }, hasTouch: true }), await device()];
  const counts = [];
  for (const player of players) {
    await player.logIn('ada');
    await player.offlineReady();
    await player.setOffline(true);
    counts.push(await searchAWhile(player));
  }
  for (const player of players) {
    await player.setOffline(false);
    await player.expectSync('synced');
  }
  const [phone] = players;
  await phone.page.reload();
  await expect.poll(() => soups(phone)).toBe(counts[0] + counts[1]);

  await phone.page.getByRole('radio', { name: 'Commonest first' }).check();
  await phone.press('Open a soup that leaves this: Beehive');
  const lab = await Lab.of(phone);
  await expect(phone.page.locator('.life-about')).toContainText('Soup: Beehive');
  expect(await lab.figure('population')).toBeGreaterThan(90);
});
