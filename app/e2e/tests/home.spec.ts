// The home screen, how little it needs, and the profile.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Blocks } from '../support/blocks';
import { expect, test } from '../support/fixtures';
import { Gomoku } from '../support/gomoku';
import type { Player } from '../support/player';
import { playEachGame } from '../support/tour';

const DAY_MS = 86_400_000;
const EVERY_KIND = readFileSync(new URL('../fixtures/v1/every-kind/export.json', import.meta.url));

const card = (player: Player, game: string) => player.page.locator(`.card.${game}`);
const figures = (player: Player, panel: string) =>
  player.page.locator(`${panel} .figures > div`).evaluateAll((all) => Object.fromEntries(all.map((figure) => [...figure.children].map((part) => part.textContent))));

test('Home shows pictures and bests without the rest of the page, and a game waits for that', async ({ device, middlebox }) => {
  const player = await device({ origin: middlebox.url, serviceWorkers: 'block' });
  test.skip(!(await player.page.locator('link[href$="lazy.wasm"]').count()), 'a fast build is one piece');
  await player.import(EVERY_KIND);
  await expect(player.toast).toContainText('mported');
  middlebox.faults.set('lazy.wasm', ({ response }) => response.destroy());
  await (await player.page.context().newCDPSession(player.page)).send('Network.clearBrowserCache');
  await player.open('/');
  await expect(player.page.getByTestId('best')).toHaveCount(4);
  const isDrawn = (all: HTMLCanvasElement[]) => all.map((it) => new Set(it.getContext('2d')!.getImageData(0, 0, it.width, it.height).data).size > 3);
  await expect.poll(() => player.page.locator('.card:not(.piano) canvas').evaluateAll(isDrawn)).toEqual([true, true, true]);
  await expect(player.page.locator('.piano-card-still svg')).toBeVisible();

  await player.press('Life Lab');
  await expect(player.page.getByRole('heading', { name: 'Not downloaded yet' })).toBeVisible();
  middlebox.faults.clear();
  await player.page.evaluate(() => dispatchEvent(new Event('online')));
  await expect(player.control('Step back')).toBeVisible();
});

test('Home takes its preferences from the records when their copy in web storage is gone', async ({ device }) => {
  const player = await device({ path: '/settings' });
  await player.field('Dark').check();
  await player.expectSync('local', 1);
  await player.page.evaluate(() => localStorage.clear());
  await player.open('/');
  await expect(player.page.locator('html')).toHaveAttribute('data-theme', 'dark');
});

test('the app waits for a page whose body comes after its wasm', async ({ device, middlebox, server }) => {
  const page = await (await fetch(server.url)).text();
  const body = page.indexOf('<body>');
  void middlebox.once('/library', async ({ response }) => {
    response.writeHead(200, { 'content-type': 'text/html' }).write(page.slice(0, body));
    await sleep(2000);
    response.end(page.slice(body));
  });
  const player = await device({ origin: middlebox.url, path: '/library', serviceWorkers: 'block' });
  await expect(player.control('Export all')).toBeVisible();
  await expect(player.page.locator('#splash')).toHaveCount(0);
});

test('games that were never opened play offline, and Home continues them', async ({ device, server }) => {
  const player = await device({ path: '/' });
  await expect(player.control('Continue')).toHaveCount(0);
  await player.offlineReady();
  await server.stop();
  await (await player.page.context().newCDPSession(player.page)).send('Network.clearBrowserCache');
  await player.open('/');
  await playEachGame(player);

  await player.open('/');
  await player.press('Continue', card(player, 'gomoku'));
  await new Gomoku(player).expectStones(2);
  await player.open('/');
  await player.press('Continue', card(player, 'blocks'));
  await new Blocks(player).expect('pieces', 1);
});

test('today’s challenge starts with one tap, shows its score, and counts the days in a row', async ({ device }) => {
  const player = await device({ path: '/' });
  const [challenge, game] = [player.page.getByTestId('challenge'), new Blocks(player)];
  const take = async () => {
    await expect(challenge).toHaveAttribute('data-done', 'false');
    await player.press('Today’s challenge');
    await game.expect('phase', 'playing');
    while (!(await game.result.isVisible())) await game.page.keyboard.press('Space', { delay: 30 });
    const score = await game.board.getAttribute('data-score');
    await player.visit('/');
    await expect(challenge).toContainText(`Your score: ${score}`);
  };
  await take();
  await expect(challenge).not.toContainText('in a row');

  await player.shiftClock(DAY_MS);
  await player.page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  await expect(challenge).toContainText('Play today for 2 days in a row');
  await take();
  await expect(challenge).toContainText('2 days in a row');
});

test('the profile adds up all four games', async ({ device }) => {
  const player = await device({ path: '/' });
  await player.press('Profile');
  await expect.poll(() => figures(player, '[data-testid=overview]')).toMatchObject({ 'Games and boards': '0', 'Days in a row': '0' });
  await player.import(EVERY_KIND);
  await expect(player.toast).toContainText('mported');
  await player.save('of today', 1);
  await player.press('Profile');
  await expect.poll(() => figures(player, '.panel.life')).toMatchObject({ 'Saved boards': '3' });
  await expect.poll(() => figures(player, '.panel.gomoku')).toMatchObject({ Games: '3', 'Won · drawn · lost': '2 · 0 · 0', 'Puzzles solved': '1' });
  await expect.poll(() => figures(player, '.panel.blocks')).toMatchObject({ Games: '1', Lines: '40' });
  await expect.poll(() => figures(player, '.panel.piano')).toMatchObject({ Performances: '1', 'Longest combo': '14' });
  expect(await figures(player, '[data-testid=overview]')).toMatchObject({ 'Games and boards': '8' });
  await expect(player.page.locator('.calendar i').last()).not.toHaveAttribute('data-level', '0');
});

test('a screen on which nothing moves asks for no frames, nor does a hidden page', async ({ device }) => {
  const player = await device({
    path: '/',
    reducedMotion: 'no-preference',
    prepare: () => {
      const ask = requestAnimationFrame;
      // As in a hidden page, a frame that is asked for never comes.
      window.requestAnimationFrame = (work) => (document.hidden ? 0 : ask(work));
      for (const name of ['fill', 'fillRect', 'drawImage'] as const) {
        const draw = CanvasRenderingContext2D.prototype[name] as () => void;
        CanvasRenderingContext2D.prototype[name] = function (this: unknown, ...all: any) {
          Object.assign(window, { lastDrawn: performance.now() });
          draw.apply(this, all);
        };
      }
    },
  });
  const comesToRest = () => player.page.waitForFunction(() => performance.now() - (window as any).lastDrawn > 1000, null, { polling: 100, timeout: 20_000 });
  await player.page.evaluate(() => Object.defineProperty(document, 'hidden', { value: true, configurable: true }));
  await comesToRest();
  await player.page.evaluate(() => delete (document as any).hidden);
  for (const [path, landmark] of Object.entries({ '/life': 'Save', '/gomoku': 'Resign', '/blocks': 'Zen', '/piano/play/saints': 'Practise', '/piano/editor': 'Try' })) {
    await player.visit(path);
    await expect(player.control(landmark)).toBeVisible();
    await comesToRest();
  }
});
