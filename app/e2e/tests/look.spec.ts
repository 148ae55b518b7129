// Themes, languages, sizes, sound and accessibility.
import { readFileSync, readdirSync } from 'node:fs';
import axe from 'axe-core';
import { expect, test } from '../support/fixtures';
import { friends, playMoves, startGame } from '../support/friends';
import { Gomoku } from '../support/gomoku';
import { layoutFaults } from '../support/layout-faults';
import type { Player } from '../support/player';

const ground = (player: Player) => player.page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
const [PAPER, INK] = ['rgb(246, 241, 231)', 'rgb(18, 20, 28)'];

const PIANO_SCREENS = { '/piano/play/fur-elise': 'Practise', '/piano/editor': 'Try' };

/** The addresses of a review and of a puzzle. */
async function gomokuPaths(player: Player): Promise<string[]> {
  const gomoku = new Gomoku(player);
  await gomoku.import('h8i9');
  await gomoku.reviewed();
  const review = new URL(player.page.url()).pathname;
  await player.visit('/gomoku/puzzles');
  return [review, (await player.control('Solve').getAttribute('href'))!];
}

test('theme and language follow the browser, can be chosen, and reach the other devices', async ({ device }) => {
  const player = await device({ locale: 'zh-CN', colorScheme: 'dark', path: '/' });
  await expect(player.page.getByRole('heading', { level: 2 })).toHaveText(['生命游戏', '五子棋', '方块', '钢琴跑酷']);
  await expect(player.page.locator('html')).toHaveAttribute('lang', 'zh-Hans');
  expect(await ground(player)).toBe(INK);

  await player.press('设置');
  await player.field('English').check();
  await player.field('Light').check();
  await player.expectSync('local', 2);
  await player.page.reload();
  await expect(player.page.getByRole('heading', { name: 'Settings' })).toBeVisible();
  expect(await ground(player)).toBe(PAPER);

  await player.logIn('ada');
  const other = await device({ colorScheme: 'dark', user: 'ada' });
  await expect.poll(() => ground(other)).toBe(PAPER);
  await player.field('简体中文').check();
  await expect(other.page.getByRole('heading', { name: '自由模式' })).toBeVisible();
});

test('drawing makes a sound unless it is muted, and the first-run card shows once', async ({ device }) => {
  const player = await device({ prepare: () => void (OscillatorNode.prototype.connect = () => (document.body.dataset.sounded += '!') as never) });
  await player.press('Got it');
  await player.toggle([[1, 1]]);
  await expect(player.page.locator('body')).toHaveAttribute('data-sounded');
  await player.press('Settings');
  await player.field('Off').check();
  await player.expectSync('local', 1);
  await player.open('/life');
  await player.toggle([[2, 2]]);
  await player.expectPopulation(2);
  await expect(player.page.locator('body')).not.toHaveAttribute('data-sounded');
  await expect(player.control('Got it')).toHaveCount(0);
});

test('at every size, play fits the window and nothing is too small to touch', async ({ device, server }) => {
  await (await server.account('bo')).add(['a name that goes on and on, well past the width of any phone’s screen']);
  const game = await startGame(server, ...(await friends(server)));
  const player = await device({ path: '/life/records', user: 'ada' });
  await player.press('Replay');
  const replay = new URL(player.page.url()).pathname;
  const [review, puzzle] = await gomokuPaths(player);
  const screens = { '/life': 'Save', '/life/lab': 'Step back', [replay]: 'Reset', '/life/records': 'Replay', '/settings': 'Delete account' };
  for (const [width, height] of [[360, 640], [640, 360], [390, 844], [844, 390], [820, 1180], [1920, 1080]]) {
    await player.page.setViewportSize({ width, height });
    for (const [path, landmark] of Object.entries({ ...screens, '/gomoku': 'Resign', [`/gomoku/correspondence/${game}`]: 'Lines', [review]: 'Take over', [puzzle]: 'Solution', ...PIANO_SCREENS })) {
      await player.visit(path);
      await expect(player.control(landmark)).toBeVisible();
      const faults = await player.page.evaluate(() => {
        const board = document.querySelector('canvas')?.getBoundingClientRect();
        const found = [...document.querySelectorAll('button, input, .button, canvas')].filter((control) => {
          if (!control.checkVisibility() || control.closest('.lab-tab')) return false;
          const { left, right, top, bottom, ...size } = control.getBoundingClientRect().toJSON();
          return Math.min(size.width, size.height) < 44 || left < 0 || right > innerWidth || (board && (top < 0 || bottom > innerHeight));
        });
        const smallBoard = board && ((board.width !== board.height && !/lab|piano/.test(location.pathname)) || board.width < 0.75 * Math.min(innerWidth, innerHeight));
        const scrolls = document.documentElement.scrollWidth > innerWidth;
        return [...found.map((control) => control.outerHTML.slice(0, 90)), smallBoard && 'board', scrolls && 'scroll'].filter(Boolean);
      });
      expect(faults, `${path} at ${width} x ${height}`).toEqual([]);
    }
  }
});

test('the check of the layout finds what is cut off, overlaps, is covered or would make iOS zoom', async ({ device }) => {
  const player = await device({ path: '/login' });
  await expect(player.field('Username')).toBeVisible();
  await player.field('Username').evaluate((field) => void (field.style.fontSize = '15px'));
  await player.page.locator('h1:visible').evaluate((heading) => void (heading.style.cssText = 'width: 30px; overflow: hidden; white-space: nowrap'));
  await player.control('Register or log in').evaluate((button) => void (button.style.marginTop = '-70px'));
  expect((await layoutFaults(player.page)).join('\n')).toMatch(/is cut off.*overlaps.*iOS would zoom/s);
  await player.visit('/life');
  await expect(player.board).toBeVisible();
  await player.page.locator('.toasts').evaluate((notices) => void (notices.style.top = '200px'));
  expect((await layoutFaults(player.page)).join('\n')).toContain('a notice covers the board');
});

test('a notice neither covers nor moves a board', async ({ device }) => {
  const player = await device();
  for (const [width, height] of [[360, 640], [390, 844], [844, 390], [1280, 800]]) {
    await player.page.setViewportSize({ width, height });
    const places = () => Promise.all([player.board.boundingBox(), player.control('Save').boundingBox()]);
    await player.draw(2);
    const before = await places();
    await player.saveAs(`at ${width}`);
    expect(await places(), `${width} x ${height}`).toEqual(before);
    expect(await layoutFaults(player.page, [])).toEqual([]);
    await player.press('Dismiss');
    await expect(player.chip).toBeVisible();
    expect(await places(), `${width} x ${height}`).toEqual(before);
  }
});

test('the styles use no light-dark(), which Safari lacks before 17.5', async ({ device }) => {
  const player = await device({ path: '/' });
  await expect(player.page.locator('.card')).toHaveCount(4);
  const styles = await (await player.page.request.get(player.origin + (await player.page.locator('link[rel=stylesheet]').getAttribute('href')))).text();
  const picture = readFileSync(new URL('../../src/games/piano/screens/card-still.svg', import.meta.url), 'utf8');
  expect([styles, picture].map((text) => [text.includes('--lightningcss-dark'), text.includes('light-dark(')])).toEqual([[true, false], [true, false]]);
});

test('every board is drawn again after a reset of the GPU', async ({ device }) => {
  const player = await device();
  for (const path of ['/', '/life', '/gomoku', '/piano/play/saints']) {
    await player.visit(path);
    await player.page.waitForURL(player.origin + path);
    const canvas = player.page.locator(path === '/' ? '.card canvas' : '.frame.fixed canvas').first();
    const coloursAfter = (event: string) =>
      canvas.evaluate((element: HTMLCanvasElement, name) => {
        const context = element.getContext('2d')!;
        if (name) context.reset();
        element.dispatchEvent(new Event(name));
        return new Set(new Uint32Array(context.getImageData(0, 0, element.width, element.height).data.buffer)).size;
      }, event);
    await expect.poll(() => coloursAfter('')).toBeGreaterThan(1);
    expect([await coloursAfter('contextlost'), (await coloursAfter('contextrestored')) > 1], path).toEqual([1, true]);
  }
});

test('a conflict copy is named in the language of its reader', async ({ device, server }) => {
  await (await server.account('ada')).add(['one (conflict 00a1b2)'], { visibility: 'private' });
  const player = await device({ path: '/settings', user: 'ada' });
  await player.field('简体中文').check();
  await player.visit('/library');
  await expect(player.row('one（冲突 00a1b2）')).toBeVisible();
});

test('on every route, axe finds nothing in either theme, and nothing is cut off on a small phone', async ({ device, server }) => {
  test.slow();
  const ada = await server.account('ada');
  await ada.add(['one']);
  await ada.add(['two'], { conflict_of: 'one', visibility: 'private' });
  const { records } = JSON.parse(readFileSync(new URL('../fixtures/v1/every-kind/export.json', import.meta.url), 'utf8'));
  for (const { kind, name, body } of records) await ada.add([name], { kind, body, visibility: kind === 'setting' ? 'private' : 'public' });
  await ada.add(['Still'], { kind: 'life-rule', body: { v: 1, text: '@RULE Still\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none' } });
  const census = { v: 1, seed: 1, symmetry: 'C1', soups: 1, objects: { xp30_w33z8kqrqk8zzzw33: { count: 1, soup: 0 } } };
  await ada.add(['search'], { kind: 'life-census', body: census });
  await ada.add(['Lines'], { kind: 'gomoku-study', body: { v: 1, sgf: '(;GM[4]C[Start](;B[hh])(;B[ii]))' } });
  const accounts = await friends(server, 'ada', 'a friend whose name is very long');
  const game = await startGame(server, ...accounts);
  await playMoves(server, game, accounts, 'h8h9');
  await server.call('POST', '/challenges', accounts[1].token, { game: 'gomoku', opponent: 'ada', colour: 'white', days_per_move: 14 });
  const invitation = (await server.call('POST', '/friends/invitations', accounts[1].token, { game: 'gomoku' })).json.code;
  const run = records.find((record: { kind: string }) => record.kind === 'piano').name;
  const player = await device({ path: '/login' });
  await player.page.evaluate(axe.source);
  const seen = ['/login', '/recover', '/'];
  const check = async (landmark: string) => {
    await expect(player.control(landmark).or(player.page.getByRole('heading', { name: landmark })).first()).toBeVisible();
    for (const colorScheme of ['light', 'dark'] as const) {
      await player.page.emulateMedia({ colorScheme });
      const { violations } = await player.page.evaluate(() => (window as unknown as { axe: typeof axe }).axe.run({ preload: false }));
      expect.soft(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), `${seen.at(-1)}, ${colorScheme}`).toEqual([]);
    }
    expect.soft(await layoutFaults(player.page), seen.at(-1)).toEqual([]);
  };
  await player.press('Use a recovery code');
  await check('Recover the account');
  await player.press('Cancel');
  await player.submitLogin('nobody');
  await check('Create account');
  for (const [path, landmark] of [['/link', 'Continue'], ['/link/K7QM-20XD', 'Continue'], ['/join/none', 'Register or log in']]) {
    seen.push(path);
    await player.visit(path);
    await check(landmark);
  }
  await player.submitLogin('ada');
  await player.expectSync('attention');
  await check('Install');
  const [review, puzzle] = await gomokuPaths(player);
  const landmarks = {
    '/friends': 'Decline',
    [`/friends/invitation/${invitation}`]: 'Accept',
    [`/gomoku/correspondence/${game}`]: 'Lines',
    '/profile': 'Scores',
    '/help': 'About Tessera',
    '/about': 'Help',
    '/life/soups': 'Soup search',
    '/life/rule/Still': 'Use in the Lab',
    '/gomoku': 'Resign',
    '/open': 'Choose a file to open',
    '/gomoku/games': 'Import',
    '/gomoku/analysis': 'New study',
    '/gomoku/puzzles': 'Solve',
    '/gomoku/study/Lines': 'New study',
    '/gomoku/study/ada/none': 'This study cannot be shown',
    [review]: 'Take over',
    [puzzle]: 'Solution',
    '/gomoku/online': 'Quick match',
    '/gomoku/review/engine': 'Take over',
    '/gomoku/ratings': 'Your profile',
    '/gomoku/ratings/ada': 'ada',
    '/gomoku/online/no-such-room': 'Quick match',
    '/gomoku/watch/no-such-room': 'Quick match',
    ...PIANO_SCREENS,
    '/piano': 'How to play',
    '/piano/editor/saints': 'Try',
    '/piano/scores/saints': 'Replay',
    [`/piano/replay/ada/${run}`]: 'Share',
    '/piano/import': 'Back',
    [`/piano/replay/${run}`]: 'Share',
    '/piano/gallery': 'Preview',
    '/piano/songs/ada/Walk': 'Practise',
    '/piano/songs/ada': 'Preview',
    '/piano/skin': 'Export this skin',
    '/piano/skins': 'New skin',
    '/piano/gallery/skins': 'old',
    '/piano/skin/old': 'Export this skin',
    '/piano/skins/ada/old': 'old',
    '/life': 'Save',
    '/life/lab': 'Step back',
    '/life/records': 'Replay',
    '/life/replay/ada/one': 'Reset',
    '/life/records/ada': 'Replay',
    '/life/replay/one': 'Reset',
    '/blocks/replay/sprint': 'Race',
    '/blocks': 'Zen',
    '/blocks/replay/ada/sprint': 'Race',
    '/blocks/scores': 'Play',
    '/no/such/page': 'There is nothing here',
    '/library/trash': 'The trash is empty',
    '/library': 'Keep both',
    '/settings': 'Sign out',
  };
  for (const [path, landmark] of Object.entries(landmarks)) {
    seen.push(path);
    await player.visit(path);
    await check(landmark);
  }
  await player.chip.click();
  await check('Sync now');
  for (const [opener, landmark] of [['Log in another device', 'Copy'], ['ada: switch player', 'Add a player']]) {
    await player.press('Close', player.dialog);
    await player.press(opener);
    await check(landmark);
  }

  const source = new URL('../../src/', import.meta.url);
  const games = readdirSync(new URL('games', source)).filter((name) => !name.endsWith('.rs'));
  const tables = ['kit/model', ...games.map((folder) => `games/${folder}`)].map((folder) => readFileSync(new URL(`${folder}/routes.rs`, source), 'utf8').split('#[cfg(test)]')[0]);
  const routes = [...tables.join('\n').matchAll(/= (?:Page|Board) "(.*)"/g)].map(([, route]) => route);
  const patterns = [...routes, '/no/.*'].map((route) => new RegExp(`^${route.replace(/:\w+/g, '[^/]+')}$`));
  expect(patterns.length).toBeGreaterThan(40);
  expect(patterns.filter((pattern) => !seen.some((path) => pattern.test(path))), 'routes that were left out').toEqual([]);
});
