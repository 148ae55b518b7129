// Playing Gomoku: the board, the rules as the screen shows them, and the engine.
import { expect, test } from '../support/fixtures';
import { Gomoku, names } from '../support/gomoku';

const path = '/gomoku';

test('two people play to five, with refusals, undo, numbers and the winning line', async ({ device }) => {
  const player = await device({ path });
  const gomoku = new Gomoku(player);
  await gomoku.start();
  await gomoku.play('h8a1i9');
  await expect(gomoku.status).toHaveText('White to moveBlack played i9');
  await gomoku.touch('h8');
  await expect(gomoku.status).toContainText('That point already has a stone.');
  await expect.poll(() => Promise.all(['h8', 'a1', 'i9'].map((name) => gomoku.colourAt(name)))).toEqual(['black', 'white', 'red']);
  await player.press('Undo');
  await gomoku.expect('moves', 'h8a1');

  await player.press('Options');
  await player.field('Show move numbers').check();
  await player.page.evaluate(() => {
    const draw = CanvasRenderingContext2D.prototype.fillText;
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
      document.body.dataset.drawn += ` ${text}${this.fillStyle === '#ffffff' ? '!' : ''}`;
      draw.call(this, text, x, y);
    };
  });
  await player.press('Close');
  await gomoku.play('i8');
  await expect(player.page.locator('body')).toHaveAttribute('data-drawn', / a 15 b 14 .* o 1 1! 2 3!/);

  await gomoku.play('a2j8a3k8a4');
  expect(await gomoku.colourAt('i8', 0.5)).not.toBe('red');
  await gomoku.play('l8');
  await expect(gomoku.status).toContainText('Black wins');
  await expect.poll(() => gomoku.colourAt('i8', 0.5)).toBe('red');
  await gomoku.touch('a5');
  await gomoku.expect('moves', 'h8a1i8a2j8a3k8a4l8');
});

test('Renju marks and refuses Black’s forbidden points, and six does not win at exactly five', async ({ device }) => {
  const gomoku = new Gomoku(await device({ path }));
  await gomoku.start({ rule: 'Renju' });
  await gomoku.play('g8a1i8c1h7e1h9g1');
  await gomoku.expect('forbidden', 'h8');
  await expect.poll(() => gomoku.colourAt('h8')).toBe('red');
  await gomoku.touch('h8');
  await expect(gomoku.status).toContainText('Forbidden to Black: double three.');
  await gomoku.play('o15h8');

  await gomoku.start({ rule: 'Exactly five' });
  await gomoku.play('c8a1d8c1e8e1g8g1h8i1f8');
  await expect(gomoku.status).toContainText('White to move');
});

test('on a phone a move is aimed and then confirmed', async ({ device }) => {
  const player = await device({ path, viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });
  const gomoku = new Gomoku(player);
  await gomoku.start();
  await gomoku.touch('g7', 'tap');
  await gomoku.touch('h8', 'tap');
  await expect.poll(() => gomoku.colourAt('a8')).toBe('blue');
  await gomoku.expect('moves', '');
  await gomoku.touch('h8', 'tap');
  await gomoku.touch('o15', 'tap');
  await player.press('Place o15');
  await gomoku.expect('moves', 'h8o15');

  await player.press('Options');
  await player.field('Off').check();
  await player.press('Close');
  await gomoku.touch('a1', 'tap');
  await gomoku.expect('moves', 'h8o15a1');
});

test('the keyboard alone plays, and each point is announced', async ({ device }) => {
  const player = await device({ path });
  const [gomoku, keyboard] = [new Gomoku(player), player.page.keyboard];
  await gomoku.start();
  for (const key of ['ArrowUp', 'Enter', 'ArrowLeft', 'Space', 'c', '1', '2', 'Enter', 'o', '1', 'ArrowRight', 'Enter', 'h', '9']) await keyboard.press(key);
  await gomoku.expect('moves', 'h9g9c12o1');
  await expect(player.page.getByText('h9: Black')).toBeAttached();
  await keyboard.press('u');
  await gomoku.expect('moves', 'h9g9c12');
});

test('offline, the engine answers as either colour, with hint, undo, resignation and a rematch', async ({ device }) => {
  const player = await device({ path: '/' });
  await player.offlineReady();
  await player.setOffline(true);
  await player.open(path);
  const gomoku = new Gomoku(player);
  await gomoku.start({ level: 5, colour: 'Black', rule: 'Renju' });
  await gomoku.play('a1');
  await gomoku.expectStones(2);
  await player.press('Hint');
  await gomoku.expect('advice', /^[a-o]\d+$/);
  await gomoku.play(await gomoku.data('advice'));
  await gomoku.expectStones(4);
  await player.press('Undo');
  await gomoku.expectStones(2);

  await player.press('Resign');
  await player.press('Resign', player.dialog);
  await expect(gomoku.status).toContainText('White wins by resignation');
  await player.press('Rematch');
  await gomoku.expectStones(1);
  await expect(player.page.locator('.gomoku-seats li')).toHaveText(['Level 5', 'You']);
  await expect(gomoku.status).toContainText('Your move');
});

test('the engine thinks in a worker, which Move now and Undo end at once', async ({ device }) => {
  const player = await device({ path });
  const gomoku = new Gomoku(player);
  await gomoku.import('h8g6f6g5f7g4h7g3g2a1');
  await gomoku.reviewed();
  await player.press('Take over');
  await gomoku.setUp({ level: 8, colour: 'White' });
  await gomoku.expectStones(11);

  await gomoku.start({ level: 8, colour: 'Black' });
  for (const [name, control] of [['c3', 'Move now'], ['n14', 'Undo']]) {
    // In the page, so as to be well within the engine's two seconds. The keys try a move out of turn.
    const interrupted = player.page.evaluate(async (label) => {
      const button = (text: string) => [...document.querySelectorAll('button')].find((it) => it.textContent === text && !it.disabled);
      const ended = new Promise<void>((resolve) => {
        const terminate = Worker.prototype.terminate;
        Worker.prototype.terminate = function () {
          resolve(terminate.call(this));
        };
      });
      while (!button('Move now')) await new Promise((resolve) => setTimeout(resolve));
      for (const key of ['h', '1', '2', 'Enter']) dispatchEvent(new KeyboardEvent('keydown', { key }));
      button(label)!.click();
      await ended;
    }, control);
    await gomoku.touch(name);
    await interrupted;
    await gomoku.expectStones(2);
    expect(names(await gomoku.data('moves'))).not.toContain('h12');
  }
  await gomoku.play('n14');
  await gomoku.expectStones(4);
});

test('an engine that cannot start says so, and can be tried again', async ({ device }) => {
  const player = await device({ path });
  const gomoku = new Gomoku(player);
  const script = await player.page.locator('html').getAttribute('data-gomoku');
  const name = (address: string) => player.page.evaluate((it) => void (document.documentElement.dataset.gomoku = it), address);
  await name('/assets/missing.js');
  await gomoku.play('h8');
  await expect(gomoku.status).toContainText('The engine could not run.');
  await name(script!);
  await player.press('Try again');
  await gomoku.expectStones(2);
});
