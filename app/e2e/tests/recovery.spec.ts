// What a player sees when the app itself fails.
import axe from 'axe-core';
import { expect, test } from '../support/fixtures';
import type { Player } from '../support/player';

const screen = (player: Player) => player.page.locator('#recovery');

async function exportedNames(player: Player, button = 'Export all'): Promise<string[]> {
  return JSON.parse(String(await player.download(player.control(button)))).records.map((record: { name: string }) => record.name);
}

test('a panic shows the recovery screen, which exports the account’s unsent records offline', async ({ device, server }) => {
  // Dioxus panics as it starts if it cannot set this.
  const prepare = () => void (sessionStorage.panic && Object.defineProperty(history, 'scrollRestoration', { set() { throw new Error('planted'); } }));
  const player = await device({ user: 'ada', crashes: true, prepare });
  await player.offlineReady();
  await server.stop();
  await player.save('unsent', 2);
  await player.page.evaluate(() => (sessionStorage.panic = true));
  await player.page.reload();
  await expect(player.page.getByRole('heading', { name: 'Tessera has stopped' })).toBeFocused();
  await expect(screen(player).locator('pre')).toContainText('panicked at');
  expect(await exportedNames(player)).toEqual(['unsent']);
  await player.page.evaluate(axe.source);
  expect((await player.page.evaluate(() => (window as unknown as { axe: typeof axe }).axe.run({ preload: false }))).violations).toEqual([]);

  await player.page.evaluate(() => sessionStorage.clear());
  await player.press('Reload');
  await player.expectSync('offline', 1);
});

test('an exception that stops the app shows it too, in the player’s language, and the open board comes back', async ({ device }) => {
  const player = await device({ locale: 'zh-CN', crashes: true });
  await player.toggle([[1, 1], [5, 5]]);
  await player.expectPopulation(2);
  await player.page.evaluate(() => {
    const create = document.createElement;
    document.createElement = () => {
      document.createElement = create;
      throw new Error('a planted failure');
    };
  });
  // After a click, the guard against double taps would be the first to make an element, and it survives a failure.
  await player.chip.press('Enter');
  await expect(screen(player).getByRole('heading')).toHaveAccessibleName(/^Tessera \p{Script=Han}+$/u);
  await screen(player).getByRole('link').first().click();
  await player.expectPopulation(2);
});

test('an error that leaves the app running does not interrupt it', async ({ device }) => {
  const player = await device({ crashes: true });
  await player.takeOverTimers();
  const answered = player.page.evaluate(() => {
    reportError(new Error('from an extension'));
    return new Promise((resolve) => addEventListener('tessera-pong', () => resolve(true)));
  });
  expect(await answered).toBe(true);
  await player.page.clock.fastForward(10_000);
  await expect(screen(player)).toBeHidden();
  await player.save('still here', 1);
});
