// On a phone, Blocks and Gomoku give the screen to their boards, and nothing around those is cut off.
import type { Page } from '@playwright/test';
import { Blocks } from '../support/blocks';
import { expect, test } from '../support/fixtures';
import { Gomoku } from '../support/gomoku';
import { layoutFaults } from '../support/layout-faults';
import { Online, byColour } from '../support/online';

const phone = { viewport: { width: 390, height: 844 }, hasTouch: true };
const PHONES = [[360, 640], [844, 390], [640, 360], [375, 553], [390, 844]];

/** `share` gives the part of the screen that the board takes, which must be `upright` or 85 % on its side. */
async function expectSizes(page: Page, upright: number, share: () => Promise<number>): Promise<void> {
  for (const [width, height] of PHONES) {
    await page.setViewportSize({ width, height });
    await expect.poll(share, `${width} x ${height}`).toBeGreaterThanOrEqual(width < height ? upright : 0.85);
    // Controls come and go for a moment after the size has changed, so they are listed anew at each try.
    await expect(async () => {
      for (const control of await page.locator('main :is(button, a):visible').all()) await expect(control).toBeInViewport({ ratio: 0.99, timeout: 1000 });
    }).toPass({ timeout: 20_000 });
    expect(await page.evaluate(() => document.documentElement.scrollHeight - innerHeight)).toBe(0);
  }
  expect(await layoutFaults(page)).toEqual([]);
}

function expectGomokuSizes({ board, player }: Gomoku): Promise<void> {
  const share = () => board.evaluate((it) => it.clientWidth / Math.min(innerWidth, innerHeight));
  return expectSizes(player.page, 0.93, share);
}

test('Blocks’ well fills a phone, and its cards fit', async ({ device }) => {
  const player = await device({ path: '/', ...phone });
  const game = new Blocks(player);
  await player.control('Marathon').tap();
  await expect(player.page.getByTestId('blocks-hint')).toContainText('Drag to move');
  await game.keys('ArrowLeft', 'Space', 'KeyC', 'Space');
  await expect(player.page.getByTestId('blocks-hint')).toContainText('Space drops');
  await game.keys('Space');
  await expect(player.page.getByTestId('blocks-hint')).toHaveCount(0);
  // The well is all that is painted in the canvas's middle column.
  const share = () =>
    game.board.evaluate((canvas: HTMLCanvasElement) => {
      const { data } = canvas.getContext('2d')!.getImageData(canvas.width / 2, 0, 1, canvas.height);
      return data.filter((alpha, index) => index % 4 === 3 && alpha === 255).length / devicePixelRatio / innerHeight;
    });
  await expectSizes(player.page, 0.7, share);
  await player.press('Pause');
  await expect(player.chip).toBeVisible();
  expect(await layoutFaults(player.page)).toEqual([]);
  await player.press('End the game');
  await player.press('Dismiss');
  expect(await layoutFaults(player.page)).toEqual([]);
  await player.page.setViewportSize({ width: 320, height: 568 });
  await player.page.evaluate(() => void (document.documentElement.style.fontSize = '150%'));
  for (const name of ['Again', 'Replay', 'Modes']) await expect(player.control(name)).toBeInViewport({ ratio: 0.99 });
});

test('Gomoku’s board fills a phone, which hides its bar only if it must', async ({ device }) => {
  const player = await device({ path: '/gomoku', ...phone });
  const gomoku = new Gomoku(player);
  await expect(player.page.locator('.first-run')).toContainText('Tap a point twice');
  await gomoku.start({ level: 1, colour: 'Black', rule: 'Exactly five' });
  for (let tap = 0; tap < 2; tap++) await gomoku.touch('h8', 'tap');
  await gomoku.expectStones(2);
  await expectGomokuSizes(gomoku);
  await expect(player.chip).toBeVisible();
  await player.page.setViewportSize({ width: 375, height: 553 });
  await expect(player.chip).toBeHidden();
  await player.press('Go to the games');
  await player.press('Puzzles');
  await player.press('Solve');
  await expectGomokuSizes(gomoku);
});

test('an online room fills a phone, and a seat has room for “Away”', async ({ device }) => {
  const web = await new Online(await device({ path: '/gomoku/online', ...phone })).asGuest('a rather long nickname');
  const other = await new Online(await device({ path: '/gomoku/online' })).asGuest('Bartholomew');
  for (const guest of [web, other]) await guest.sit(1);
  await byColour(web, other);
  await other.player.page.close();
  await expect(web.seats.filter({ hasText: 'Bartholomew' })).toContainText(/Away \d:\d\d/);
  await expectGomokuSizes(web);
});
