// Uses the Life Lab as a player does.
import { expect, type Locator, type Page } from '@playwright/test';
import type { Cell, Player } from './player';

export const GLIDER = 'x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!';
export const GUN = '24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!';
/** A cell is this many pixels wide in the view that the Lab starts with. */
const CELL = 14;

export type Colour = [red: number, green: number, blue: number];

export class Lab {
  readonly page: Page;
  readonly board: Locator;
  readonly status: Locator;

  constructor(readonly player: Player) {
    this.page = player.page;
    this.board = this.page.getByTestId('lab-board');
    this.status = this.page.getByTestId('lab-status');
  }

  static async of(player: Player): Promise<Lab> {
    const lab = new Lab(player);
    await expect(lab.board).toHaveAttribute('data-generation', /\d/);
    if (await player.control('Got it').isVisible()) await player.press('Got it');
    return lab;
  }

  async expectAt(generation: number | bigint, population: number | bigint): Promise<void> {
    await expect(this.board).toHaveAttribute('data-generation', String(generation));
    await expect(this.board).toHaveAttribute('data-population', String(population));
  }

  async figure(name: 'generation' | 'population'): Promise<number> {
    return Number(await this.board.getAttribute(`data-${name}`));
  }

  /** Returns the middle of a cell, counted from the centre of the board, while the view is as it started. */
  async point([x, y]: Cell): Promise<[number, number]> {
    const box = (await this.board.boundingBox())!;
    return [box.x + box.width / 2 + (x + 0.5) * CELL, box.y + box.height / 2 + (y + 0.5) * CELL];
  }

  async drag(from: Cell, to: Cell, button: 'left' | 'middle' | 'right' = 'left', key?: string): Promise<void> {
    await this.page.mouse.move(...(await this.point(from)));
    if (key) await this.page.keyboard.down(key);
    await this.page.mouse.down({ button });
    await this.page.mouse.move(...(await this.point(to)), { steps: 2 });
    await this.page.mouse.up({ button });
    if (key) await this.page.keyboard.up(key);
  }

  /** Shows a tab of the further tools, which on a phone are in a sheet. */
  async tab(name: string): Promise<void> {
    const more = this.page.getByRole('button', { name: 'More tools' });
    if ((await more.isVisible()) && !(await this.player.dialog.isVisible())) await more.click();
    await this.page.getByRole('radio', { name, exact: true }).check();
  }

  async open(contents: string | Buffer): Promise<void> {
    await this.tab('Files');
    const file = { name: 'pattern.txt', mimeType: 'text/plain', buffer: Buffer.from(contents) };
    await this.player.field('Open a file').setInputFiles(file);
  }

  async enter(field: string, text: string): Promise<void> {
    await this.tab('Run');
    const input = this.page.getByRole('textbox', { name: field, exact: true });
    await input.fill(text);
    await input.press('Enter');
  }

  async export(format: string, what = 'board'): Promise<Buffer> {
    await this.tab('Files');
    const buttons = this.page.getByRole('group', { name: `Export the ${what}` });
    return this.player.download(this.player.control(format, buttons));
  }

  /** Returns the board as RLE, with its position and without its header. */
  async cells(): Promise<string> {
    return String(await this.export('RLE')).replace(/^#CXRLE /, '').replace(/\nx = .*\n/, ' ');
  }

  /** Returns what the canvas shows at a point of the page. */
  colourAt([x, y]: [number, number]): Promise<Colour> {
    return this.board.evaluate((canvas: HTMLCanvasElement, [left, top]) => {
      const box = canvas.getBoundingClientRect();
      const probe = new OffscreenCanvas(1, 1).getContext('2d')!;
      const [column, row] = [left - box.x, top - box.y].map((pixels) => Math.floor(pixels * devicePixelRatio));
      probe.drawImage(canvas, -column, -row);
      return [...probe.getImageData(0, 0, 1, 1).data.subarray(0, 3)] as Colour;
    }, [x, y]);
  }

  async expectColour(cell: Cell, colour: Colour): Promise<void> {
    await expect.poll(async () => this.colourAt(await this.point(cell)), { intervals: [50] }).toEqual(colour);
  }
}
