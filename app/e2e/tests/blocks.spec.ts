// Playing Blocks: keys, touch, gamepads and settings.
import axe from 'axe-core';
import { Blocks, inputsOf } from '../support/blocks';
import { expect, test } from '../support/fixtures';

const path = '/blocks';
const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
const names = async (game: Blocks) => inputsOf(await game.export()).map(([, name]) => name);
const picture = (game: Blocks) => game.board.evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());

test('Classic starts with one tap, falls by itself, has its own keys, pauses, and ends at the top', async ({ device }) => {
  const game = await new Blocks(await device({ path: '/' })).start('Classic');
  const first = await picture(game);
  await expect.poll(() => picture(game)).not.toBe(first);
  await game.keys('ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown', 'Space', 'p');
  await game.expect('phase', 'paused');
  await game.keys('ArrowLeft', 'p');
  await game.expect('phase', 'playing');
  await game.keys(...Array(30).fill('Space'));
  await expect(game.result).toContainText(/Game over.*Time.*Pieces \/ s.*Finesse faults\s*[2-9]/s);
  expect((await names(game)).slice(0, 8)).toEqual(['left', 'left up', 'right', 'right up', 'clockwise', 'anticlockwise', 'drop', 'drop']);
});

test('inputs count at the times of their events, even with no frames at all', async ({ device }) => {
  const game = await new Blocks(await device({ path, prepare: () => void (window.requestAnimationFrame = () => 0) })).start('Marathon');
  const keyboard = await game.page.context().newCDPSession(game.page);
  const start = Date.now() / 1000;
  await game.page.waitForTimeout(500);
  for (const [type, code, ms] of [['keyDown', 'ArrowLeft', 100], ['keyUp', 'ArrowLeft', 180], ['keyDown', 'Space', 400]] as const) {
    await keyboard.send('Input.dispatchKeyEvent', { type, code, timestamp: start + ms / 1000 });
  }
  const [[down], [up], [drop]] = inputsOf(await game.export());
  expect([up - down, drop - down].map((ms) => Math.round(ms / 10) * 10)).toEqual([80, 300]);
});

test('losing the focus lets go of every key and pauses, and R starts anew', async ({ device }) => {
  const game = await new Blocks(await device({ path })).start('Zen');
  await game.page.keyboard.down('ArrowLeft');
  await game.keys('Space', 'r');
  await game.expect('pieces', 0);
  for (const _ of ['repeat', 'repeat']) await game.page.keyboard.down('ArrowLeft');
  await game.page.keyboard.up('ArrowLeft');
  await game.keys('Space', 'Space', 'u');
  await game.expect('pieces', 1);
  await game.page.keyboard.down('ArrowRight');
  await game.page.evaluate(() => dispatchEvent(new Event('blur')));
  await game.expect('phase', 'paused');
  expect(await names(game)).toEqual(['left', 'left up', 'drop', 'drop', 'undo', 'right', 'right up', 'end']);
});

test('handling, keys and the palette are settings that reach another device', async ({ device }) => {
  const first = new Blocks(await device({ user: 'ada' }));
  await first.player.visit(path);
  await first.tune(90, 0, 5);
  await first.player.press('Controls');
  await first.player.field('DAS (ms)').fill('fast');
  await first.keys('Tab');
  await expect(first.page.getByRole('alert')).toContainText('0 to 1000');
  await first.page.getByRole('button', { name: /^Drop/ }).click();
  await first.keys('KeyC');
  await first.player.expectSync('synced');

  const game = new Blocks(await device({ user: 'ada' }));
  await game.player.visit(path);
  await game.player.expectSync('synced');
  await game.start('Zen');
  await game.keys('Space', 'KeyC', 'p');
  const plain = await picture(game);
  await first.player.field('Colour-blind palette with patterns').check();
  await expect.poll(() => picture(game)).not.toBe(plain);
  const result = await game.export();
  expect(result).toMatchObject({ das: 90, arr: 0, soft: 5, pieces: 1 });
  expect(inputsOf(result).map(([, name]) => name)).toEqual(['drop', 'end']);
});

test('a time that is being typed outlasts a setting that arrives, and a wrong one is put back', async ({ device }) => {
  const player = await device({ path });
  const other = await player.newTab(path);
  const [time, palette] = [player.field('ARR (ms)'), 'Colour-blind palette with patterns'];
  await other.press('Controls');
  await player.press('Controls');
  await time.fill('7');
  await other.field(palette).dispatchEvent('click');
  await expect(player.field(palette)).toBeChecked();
  await expect(time).toHaveValue('7');
  await time.press('Tab');
  await time.fill('soon');
  await time.press('Tab');
  await expect(time).toHaveValue('7');
});

test('on a phone, swipes, taps and buttons all play', async ({ device }) => {
  const game = await new Blocks(await device({ path, ...phone })).start('Zen');
  const [screen, box] = [await game.page.context().newCDPSession(game.page), (await game.board.boundingBox())!];
  const cell = Math.floor(Math.min(box.width / 16.6, box.height / 22));
  const swipe = async (ms: number, ...cells: [number, number][]) => {
    const start = Date.now() / 1000 - ms / 1000;
    for (const [index, [x, y]] of cells.entries()) {
      const touchPoints = [{ x: box.x + box.width / 2 + x * cell, y: box.y + box.height / 2 + y * cell }];
      await screen.send('Input.dispatchTouchEvent', { type: index ? 'touchMove' : 'touchStart', touchPoints, timestamp: start + (index * ms) / 1000 });
    }
    await screen.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [], timestamp: start + ms / 1000 });
  };
  await swipe(50, [2, 0]);
  await swipe(200, [0, 0], [-2.5, 0]);
  await swipe(40, [0, 3], [0, -1]);
  await swipe(40, [0, 0], [0, 2.5]);
  await game.expect('pieces', 1);
  for (const name of ['Right', 'Turn left', 'Drop']) await game.player.control(name).tap();
  await game.expect('pieces', 2);
  const expected = ['clockwise', 'nudge left', 'nudge left', 'hold', 'nudge down', 'nudge down', 'drop', 'right', 'right up', 'anticlockwise', 'drop', 'end'];
  expect(await names(game)).toEqual(expected);
});

test('a gamepad plays and pauses', async ({ device }) => {
  const prepare = () => {
    const pad = { buttons: Array.from({ length: 17 }, () => ({ pressed: false })), axes: [0, 0], timestamp: 0, polls: 0 };
    navigator.getGamepads = () => (pad.polls++, [null, pad as never]);
    Object.assign(window, { pad });
  };
  const game = await new Blocks(await device({ path, prepare })).start('Zen');
  for (const [button, tilt] of [[1, 0], [16, -1], [12, 0], [9, 0]]) {
    for (const pressed of [true, false]) {
      await game.page.evaluate(async (change) => {
        const { pad } = window as any;
        Object.assign(pad, { timestamp: performance.now(), axes: [change.pressed ? change.tilt : 0, 0], polls: 0 }).buttons[change.button].pressed = change.pressed;
        while (!pad.polls) await new Promise((resolve) => setTimeout(resolve));
      }, { button, tilt, pressed });
    }
  }
  await game.expect('phase', 'paused');
  expect(await names(game)).toEqual(['clockwise', 'left', 'left up', 'drop', 'end']);
});

test('pieces sound, and frames are drawn only in play', async ({ device }) => {
  const prepare = () => {
    const [counts, ask] = [{ tones: 0, frames: 0 }, requestAnimationFrame];
    OscillatorNode.prototype.connect = () => counts.tones++ as never;
    Object.assign(window, { counts, requestAnimationFrame: (work: FrameRequestCallback) => (counts.frames++, ask(work)) });
  };
  const game = await new Blocks(await device({ path, prepare })).start('Zen');
  const counts = () => game.page.evaluate(() => (window as any).counts);
  await game.keys('Space', 'p');
  await game.expect('phase', 'paused');
  const paused = await counts();
  await game.page.waitForTimeout(300);
  expect(await counts()).toEqual({ tones: 1, frames: paused.frames });
});

test('play, pause, result and replay fit every size, and axe finds nothing in them', async ({ device }) => {
  const game = await new Blocks(await device({ path, ...phone })).start('Marathon');
  await game.page.evaluate(axe.source);
  const check = async (screen: string) => {
    for (const [width, height] of [[360, 640], [640, 360], [1280, 800], [390, 844]]) {
      await game.page.setViewportSize({ width, height });
      const faults = await game.page.locator('main :is(button, a, input, canvas):visible').evaluateAll((controls) =>
        controls.filter((control) => {
          const { left, right, top, bottom, ...size } = control.getBoundingClientRect().toJSON();
          return Math.min(size.width, size.height) < 44 || Math.min(left, top) < 0 || right > innerWidth || bottom > innerHeight;
        }).map((control) => control.outerHTML.slice(0, 90)));
      expect(faults, `${screen} at ${width} x ${height}`).toEqual([]);
    }
    const { violations } = await game.page.evaluate(() => (window as unknown as { axe: typeof axe }).axe.run({ preload: false }));
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), screen).toEqual([]);
  };
  await game.keys('Space');
  await check('play');
  await game.player.press('Pause');
  await check('pause');
  await game.player.press('End the game');
  await check('result');
  await game.player.press('Replay');
  await expect(game.player.control('Export')).toBeVisible();
  await check('replay');
});
