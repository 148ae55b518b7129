// Uses Gomoku's board as a player would.
import { expect, type Locator } from '@playwright/test';
import type { Player } from './player';

// These lengths are in cells, as in the app's model/geometry.rs.
const BOARD_SIDE = 15.8;
const LEFT_MARGIN = 1.15;
const TOP_MARGIN = 0.65;

/** Splits a string of moves into the names of its points. */
export const names = (moves: string): string[] => moves.match(/[a-t]\d+/g) ?? [];

/** Gives the place of a point as fractions of the board's width and height. */
export function fractions(name: string, lines = 15): [number, number] {
  const column = name.charCodeAt(0) - 'a'.charCodeAt(0);
  const row = lines - Number(name.slice(1));
  const side = BOARD_SIDE + lines - 15;
  return [(column + LEFT_MARGIN) / side, (row + TOP_MARGIN) / side];
}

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
    await this.expect('moves', new RegExp(`^([a-t]\\d+){${count}}$`));
  }

  /** Fills in the dialog that is open. Without a level, two people play. */
  async setUp({ level = 0, colour = '', rule = '', opening = '', lines = 0 } = {}): Promise<void> {
    await this.player.field(level ? 'Computer' : 'Two players').check();
    if (level) await this.player.field('Level').selectOption(String(level - 1));
    if (colour) await this.player.field(`Play ${colour}`).check();
    if (rule) await this.player.field(rule).check();
    if (opening) await this.player.field('Opening rule').selectOption({ label: opening });
    if (lines) await this.player.field('Board size').selectOption({ label: `${lines} × ${lines}` });
    await this.player.press('Start');
  }

  async start(options: Parameters<Gomoku['setUp']>[0] = {}): Promise<void> {
    await this.player.press('New game');
    await this.setUp(options);
  }

  async touch(name: string, how: 'click' | 'tap' = 'click'): Promise<void> {
    const { width } = (await this.board.boundingBox())!;
    const [x, y] = fractions(name, Number(await this.data('lines')));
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

  /** Names the colour that the canvas shows at a point, or some cells to the right of it. */
  colourAt(name: string, cellsToTheRight = 0): Promise<string> {
    const [across, down] = fractions(name);
    return this.board.evaluate(
      (canvas: HTMLCanvasElement, [x, y]) => {
        const pixel = canvas.getContext('2d')!.getImageData(x * canvas.width, y * canvas.height, 1, 1);
        const [red, green, blue, alpha] = pixel.data;
        if (alpha < 250) return 'wood';
        if (red > 170 && green < 60) return 'red';
        if (blue > 150 && red < 60) return 'blue';
        return Math.min(red, green, blue) > 190 ? 'white' : Math.max(red, green, blue) < 75 ? 'black' : 'other';
      },
      [across + cellsToTheRight / BOARD_SIDE, down],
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
