// Tests Gomoku's canvas, its input and the engine's worker. The logic of play is tested natively, in the models.
import { expect, test } from '../support/fixtures';
import { Gomoku } from '../support/gomoku';

const path = '/gomoku';

test('two people play to five, with refusals, undo, numbers and the winning line', async ({ device }) => {
  const player = await device({ path });
  const gomoku = new Gomoku(player);
  await gomoku.start();
  await gomoku.play('h8a1i9');
  await expect(gomoku.status).toHaveText('White to moveBlack played i9');
  await gomoku.touch('h8');
  await expect(gomoku.status).toContainText('That point already has a stone.');
  const colours = () => Promise.all(['h8', 'a1', 'i9'].map((name) => gomoku.colourAt(name)));
  await expect.poll(colours).toEqual(['black', 'white', 'red']);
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
});

test('on a phone a move is aimed and then confirmed', async ({ device }) => {
  const player = await device({ path, viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });
  const gomoku = new Gomoku(player);
  await gomoku.start();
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

test('the keyboard alone plays Renju, whose forbidden points are drawn and announced', async ({ device }) => {
  const player = await device({ path });
  const gomoku = new Gomoku(player);
  const press = async (keys: string) => {
    for (const key of keys.split(' ')) await player.page.keyboard.press(key);
  };
  await gomoku.start({ rule: 'Renju' });
  await press('ArrowLeft Enter a 1 Space i 8 Enter c 1 2 Enter h 7 Enter e 1 Enter h 9 Enter g 1 Enter');
  await gomoku.expect('moves', 'g8a1i8c12h7e1h9g1');
  await gomoku.expect('forbidden', 'h8');
  await expect.poll(() => gomoku.colourAt('h8')).toBe('red');
  await press('h 8');
  await expect(player.page.getByText('h8: Forbidden to Black: double three.')).toBeAttached();
  await press('ArrowUp');
  await expect(player.page.getByText('h9: Black')).toBeAttached();
  await press('u');
  await gomoku.expect('moves', 'g8a1i8c12h7e1h9');
});

test('offline, the engine answers as either colour, with a hint, a resignation and a rematch', async ({ device }) => {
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

  await player.press('Resign');
  await player.press('Resign', player.dialog);
  await expect(gomoku.status).toContainText('White wins by resignation');
  await player.press('Rematch');
  await gomoku.expectStones(1);
  await expect(player.page.locator('.gomoku-seats li')).toHaveText(['Level 5', 'You']);
  await expect(gomoku.status).toContainText('Your move');
});

test('a worker that cannot start is tried again, and Move now ends one at once', async ({ device }) => {
  const player = await device({ path });
  const gomoku = new Gomoku(player);
  const script = await player.page.locator('html').getAttribute('data-gomoku');
  const setWorkerScript = (address: string) =>
    player.page.evaluate((it) => void (document.documentElement.dataset.gomoku = it), address);
  await gomoku.start({ level: 8, colour: 'Black' });
  await setWorkerScript('/assets/missing.js');
  await gomoku.play('c3');
  await expect(gomoku.status).toContainText('The engine could not run.');
  await setWorkerScript(script!);

  // This runs in the page, so that the click comes well within the engine's two seconds.
  await player.page.evaluate(async () => {
    const button = (text: string) =>
      [...document.querySelectorAll('button')].find((it) => it.textContent === text && !it.disabled);
    const workerEnded = new Promise<void>((resolve) => {
      const terminate = Worker.prototype.terminate;
      Worker.prototype.terminate = function () {
        resolve(terminate.call(this));
      };
    });
    button('Try again')!.click();
    while (!button('Move now')) await new Promise((resolve) => setTimeout(resolve));
    button('Move now')!.click();
    await workerEnded;
  });
  await gomoku.expectStones(2);
  await player.press('Hint');
  await gomoku.expect('advice', /./);
});
