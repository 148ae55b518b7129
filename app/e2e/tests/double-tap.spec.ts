// The second half of a double tap, and the taps of a player whose game has just ended.
import type { Locator } from '@playwright/test';
import { Blocks } from '../support/blocks';
import { expect, test } from '../support/fixtures';
import { Gomoku } from '../support/gomoku';
import { Online } from '../support/online';
import { exportOf, type Player } from '../support/player';

const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

async function middleOf(control: Locator): Promise<[number, number]> {
  // This waits until the control is in view and uncovered.
  await control.hover();
  const { x, y, width, height } = (await control.boundingBox())!;
  return [x + width / 2, y + height / 2];
}

/** Stops the clock of animations, by which the guards wait, so that a busy machine cannot make the taps slow. */
async function inNoTime(player: Player, act: () => Promise<unknown>): Promise<void> {
  const browser = await player.page.context().newCDPSession(player.page);
  await browser.send('Animation.setPlaybackRate', { playbackRate: 0 });
  await act();
  await browser.send('Animation.setPlaybackRate', { playbackRate: 1 });
}

/** Taps a control, and taps again beside that point as soon as the first tap has had its effect. */
async function doubleTap(player: Player, control: Locator, hasActed: () => Promise<unknown>): Promise<void> {
  const [x, y] = await middleOf(control);
  await inNoTime(player, async () => {
    await player.page.touchscreen.tap(x, y);
    await hasActed();
    await player.page.touchscreen.tap(x + 5, y - 5);
  });
}

test('Place does not become Hint, and Undo and the board take every tap', async ({ device }) => {
  const player = await device({ path: '/gomoku', ...phone });
  const gomoku = new Gomoku(player);
  await gomoku.start();
  for (const point of ['h8', 'h8', 'c3', 'c3', 'k4']) await gomoku.touch(point, 'tap');
  await doubleTap(player, player.control('Place k4'), () => gomoku.expectStones(3));
  await expect(player.control('Hint')).toHaveAttribute('aria-busy', 'false');
  await gomoku.expect('advice', '');

  await doubleTap(player, player.control('Undo'), () => gomoku.expectStones(2));
  await gomoku.expectStones(1);
  // A script that asks for the new control by its name gets it.
  await gomoku.touch('d9', 'tap');
  await player.control('Place d9').tap();
  await player.control('Hint').tap();
  await gomoku.expect('advice', /./);
});

test('a double tap deletes one row, leaves a dialog open, and presses nothing behind one', async ({ device }) => {
  const player = await device({ path: '/library', ...phone });
  await player.import(exportOf(['ant', 'bee', 'cat', 'doe']));
  await expect(player.rows).toHaveCount(4);
  await doubleTap(player, player.control('Delete', player.row('doe')), () => expect(player.rows).toHaveCount(3));

  const [x, y] = await middleOf(player.control('Settings'));
  await doubleTap(player, player.chip, () => expect(player.dialog).toBeVisible());
  await expect(player.dialog).toContainText('3 records exist only on this device');
  await inNoTime(player, async () => {
    for (let tap = 0; tap < 2; tap++) await player.page.touchscreen.tap(x, y);
  });
  await expect(player.dialog).toHaveCount(0);
  await expect(player.rows).toHaveText([/^cat/, /^bee/, /^ant/]);
});

test('Quick match does not cancel itself', async ({ device }) => {
  const player = await device({ path: '/gomoku/online', ...phone });
  await new Online(player).asGuest('ada');
  await doubleTap(player, player.control('Quick match'), () => expect(player.control('Cancel')).toBeVisible());
  const other = await new Online(await device({ path: '/gomoku/online' })).asGuest('bo');
  await other.player.control('Quick match').dblclick({ delay: 50 });
  await expect(other.seats.filter({ hasText: 'ada' })).toBeVisible();
});

test('a result card takes no taps until the player has stopped playing', async ({ device }) => {
  const player = await device({ path: '/blocks', ...phone });
  const game = await new Blocks(player).start('Classic');
  await inNoTime(player, async () => {
    await game.keys(...Array(30).fill('Space'));
    const { x, y, width, height } = (await player.control('Again').boundingBox())!;
    for (let tap = 0; tap < 4; tap++) {
      await player.page.evaluate(() => {
        for (const wait of document.getAnimations()) wait.currentTime = Number(wait.currentTime) + 600;
      });
      await player.page.touchscreen.tap(x + width / 2, y + height / 2);
      await game.keys('Space', 'Enter');
    }
  });
  await game.expect('phase', 'over');
  await player.control('Again').tap();
  await game.expect('phase', 'playing');
});

test('a script that has stopped the page’s timers still gets a new control', async ({ device }) => {
  const player = await device({ path: '/gomoku', ...phone });
  const gomoku = new Gomoku(player);
  await player.takeOverTimers();
  await gomoku.start();
  await player.page.clock.pauseAt(Date.now() + 60_000);
  for (const point of ['h8', 'b2']) {
    await gomoku.touch(point, 'tap');
    await player.control(`Place ${point}`).tap();
  }
  await gomoku.expect('moves', 'h8b2');
});
