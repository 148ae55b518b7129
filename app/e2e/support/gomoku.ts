// Gomoku's board, used as a player would use it.
import { expect, type Locator } from '@playwright/test';
import type { Player } from './player';

/** The board's side and its margins, in cells. */
const [SIDE, LEFT, TOP] = [15.8, 1.15, 0.65];

export const names = (moves: string): string[] => moves.match(/[a-o]\d+/g) ?? [];
export const fractions = (name: string): [number, number] => [(name.charCodeAt(0) - 97 + LEFT) / SIDE, (15 - Number(name.slice(1)) + TOP) / SIDE];

/** White leaves a three alone, and Black misses the win before finding it. */
export const FLAWED = 'c3d4d3e5e3n14a15l14o1a8f3g3b3';

export class Gomoku {
  constructor(readonly player: Player) {}

  get board(): Locator {
    return this.player.page.getByTestId('gomoku-board');
  }

  get status(): Locator {
    return this.player.page.getByTestId('gomoku-status');
  }

  async data(name: string): Promise<string> {
    return (await this.board.getAttribute(`data-${name}`)) ?? '';
  }

  async expect(name: string, value: string | RegExp): Promise<void> {
    await expect(this.board).toHaveAttribute(`data-${name}`, value);
  }

  async expectStones(count: number): Promise<void> {
    await this.expect('moves', new RegExp(`^([a-o]\\d+){${count}}$`));
  }

  /** Fills in the dialog that is open. Without a level, two people play. */
  async setUp({ level = 0, colour = '', rule = '' } = {}): Promise<void> {
    await this.player.field(level ? 'Computer' : 'Two players').check();
    if (level) await this.player.field('Level').selectOption(String(level - 1));
    if (colour) await this.player.field(`Play ${colour}`).check();
    if (rule) await this.player.field(rule).check();
    await this.player.press('Start');
  }

  async start(options: Parameters<Gomoku['setUp']>[0] = {}): Promise<void> {
    await this.player.press('New game');
    await this.setUp(options);
  }

  async touch(name: string, how: 'click' | 'tap' = 'click'): Promise<void> {
    const [{ width }, [x, y]] = [(await this.board.boundingBox())!, fractions(name)];
    await this.board[how]({ position: { x: x * width, y: y * width } });
  }

  async play(moves: string): Promise<void> {
    for (const name of names(moves)) {
      await this.expect('open', 'true');
      const before = await this.data('moves');
      await this.touch(name);
      await this.expect('moves', new RegExp(`^${before}${name}(?!\\d)`));
    }
  }

  /** What the canvas shows a little to the right of a point, in cells. */
  colourAt(name: string, aside = 0): Promise<string> {
    const [across, down] = fractions(name);
    return this.board.evaluate(
      (canvas: HTMLCanvasElement, [x, y]) => {
        const [red, green, blue, alpha] = canvas.getContext('2d')!.getImageData(x * canvas.width, y * canvas.height, 1, 1).data;
        if (alpha < 250) return 'wood';
        if (red > 170 && green < 60) return 'red';
        if (blue > 150 && red < 60) return 'blue';
        return Math.min(red, green, blue) > 190 ? 'white' : Math.max(red, green, blue) < 75 ? 'black' : 'other';
      },
      [across + aside / SIDE, down],
    );
  }

  async import(text: string): Promise<void> {
    await this.player.visit('/gomoku/games');
    await this.player.press('Import');
    await this.player.field('Moves, SGF or .psq').fill(text);
    await this.player.press('Import', this.player.dialog);
  }

  async reviewed(): Promise<void> {
    await expect(this.status).toHaveAttribute('aria-busy', 'false', { timeout: 90_000 });
  }

  /** Plays the hints of a puzzle until it is solved. */
  async solve(): Promise<void> {
    while (!(await this.status.textContent())!.includes('Solved')) {
      await this.player.press('Hint');
      await this.expect('advice', /./);
      await this.play(await this.data('advice'));
      await expect(this.status).toContainText(/to win in|Solved/);
    }
  }
}
