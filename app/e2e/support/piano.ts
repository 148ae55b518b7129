// Piano Runner, played as a person would: by the count-in that is heard, on the keys that the screen names.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, type Locator } from '@playwright/test';
import type { Player } from './player';

export interface Note {
  start_ms: number;
  duration_ms: number;
  pitch: number;
  hand: 'right' | 'left';
}

/** A sound that the page has started. Its time is in milliseconds on the audio clock. */
export interface Heard {
  at: number;
  isClick: boolean;
}

type ListenedWindow = typeof window & { heard: Heard[]; audio: AudioContext };

const PUNCTUATION_CODES: Record<string, string> = {
  ',': 'Comma',
  '.': 'Period',
  '/': 'Slash',
  ';': 'Semicolon',
  '[': 'BracketLeft',
  ']': 'BracketRight',
  '-': 'Minus',
  '=': 'Equal',
};

export function notesOf(file: string): Note[] {
  const command = join(process.env.TESSERA_COMMANDS ?? '', 'tessera-engine');
  return JSON.parse(execFileSync(command, ['piano', 'import', file], { encoding: 'utf8', maxBuffer: 1 << 28 })).notes;
}

export function songFile(id: string): string {
  return join(import.meta.dirname, '../../../engine/piano/src/songs', `${id}.txt`);
}

/** Pass this as a device's `prepare`. It records every sound that the page starts. */
export function ears(): void {
  const [start, heard] = [AudioBufferSourceNode.prototype.start, [] as Heard[]];
  Object.assign(window, { heard });
  AudioBufferSourceNode.prototype.start = function (when = 0, ...rest) {
    Object.assign(window, { audio: this.context });
    heard.push({ at: 1000 * when, isClick: this.buffer!.duration < 0.2 });
    start.call(this, when, ...rest);
  };
}

/** Makes one quarter note of each pitch, at a tempo of 120. */
export function quarters(...pitches: number[]): Note[] {
  return pitches.map((pitch, index) => ({ start_ms: 500 * index, duration_ms: 400, pitch, hand: 'right' }));
}

export class Piano {
  constructor(readonly player: Player) {}

  get scene(): Locator {
    return this.player.page.getByTestId('piano-scene');
  }

  get figures(): Locator {
    return this.player.page.getByTestId('piano-figures');
  }

  get result(): Locator {
    return this.player.page.getByTestId('piano-result');
  }

  get text(): Locator {
    return this.player.field('Score');
  }

  key(pitch: number, hand = 'right'): Locator {
    return this.player.page.locator(`[data-pitch="${pitch}"][data-hand="${Number(hand === 'left')}"]`);
  }

  async code(pitch: number, hand?: string): Promise<string> {
    const cap = (await this.key(pitch, hand).locator('> b').textContent())!;
    return PUNCTUATION_CODES[cap] ?? (/\d/.test(cap) ? `Digit${cap}` : `Key${cap}`);
  }

  async expectPhase(phase: string): Promise<void> {
    await expect(this.scene).toHaveAttribute('data-phase', phase);
  }

  /** Returns the sounds that have been started since the last call. */
  heard(): Promise<Heard[]> {
    return this.player.page.evaluate(() => (window as ListenedWindow).heard.splice(0));
  }

  picture(): Promise<string> {
    return this.scene.evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  }

  /** Saves a song from the editor, and goes to its screen. */
  async compose(name: string, text: string): Promise<void> {
    await this.player.visit('/piano/editor');
    await this.text.fill(text);
    await this.player.saveAs(name);
    await this.player.visit(`/piano/play/${encodeURIComponent(`song/${name}`)}`);
    await this.expectPhase('ready');
  }

  /** Waits until the page has started this many clicks, and returns them. */
  async clicks(count: number): Promise<Heard[]> {
    const clicks = await this.player.page.waitForFunction((wanted) => {
      const found = (window as ListenedWindow).heard.filter((sound) => sound.isClick);
      return found.length >= wanted && found;
    }, count);
    return (await clicks.jsonValue()) as Heard[];
  }

  /** Listens to a count-in of four, and gives the time on the audio clock of the beat after it. */
  async downbeat(): Promise<number> {
    const [, second, third] = await this.clicks(3);
    return third.at + 2 * (third.at - second.at);
  }

  /** Converts a time on the audio clock to the `Date.now()` at which it is heard. */
  wallTime(at: number): Promise<number> {
    return this.player.page.evaluate((audio) => {
      const { contextTime, performanceTime } = (window as ListenedWindow).audio.getOutputTimestamp();
      return Date.now() - performance.now() + performanceTime! + audio - 1000 * contextTime!;
    }, at);
  }

  /**
   * Presses a control, and then plays with trusted key events that are stamped with their times, `late` ms off.
   * This follows the real audio clock, which no test can speed up, so give it only a few notes.
   */
  async perform(control: string, notes: Note[], late = 0): Promise<void> {
    const { page } = this.player;
    const codes = new Map<string, string>();
    for (const { pitch, hand } of notes) {
      if (!codes.has(pitch + hand)) codes.set(pitch + hand, await this.code(pitch, hand));
    }
    const strokes = notes.flatMap(({ start_ms, duration_ms, pitch, hand }) => [
      { at: start_ms, type: 'keyDown' as const, code: codes.get(pitch + hand) },
      { at: start_ms + duration_ms - 40, type: 'keyUp' as const, code: codes.get(pitch + hand) },
    ]);
    const browser = await page.context().newCDPSession(page);
    await this.heard();
    await this.player.press(control);
    const origin = (await this.downbeat()) + late;
    for (const { at, ...key } of strokes.toSorted((a, b) => a.at - b.at)) {
      await sleep((await this.wallTime(origin + at)) - Date.now());
      await browser.send('Input.dispatchKeyEvent', { ...key, timestamp: (await this.wallTime(origin + at)) / 1000 });
    }
    await browser.detach();
  }
}
