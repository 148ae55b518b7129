// Plays the people in Gomoku's rooms, who sit at a browser or at `nc`.
import { connect, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { expect, type Locator } from '@playwright/test';
import { Gomoku } from './gomoku';
import type { Server } from './server';

export class Online extends Gomoku {
  get seats(): Locator {
    return this.player.page.getByTestId('online-seat');
  }

  room(id: number): Locator {
    return this.player.page.getByTestId('online-room').filter({ hasText: new RegExp(`^Room ${id} `) });
  }

  async asGuest(nickname: string): Promise<Online> {
    await this.player.field('Nickname').fill(nickname);
    await this.player.press('Play as a guest');
    return this;
  }

  async sit(id: number): Promise<void> {
    await this.player.press('Sit down', this.room(id));
    await expect(this.board).toBeVisible();
  }

  /** Waits for a game to begin, and tells this player's colour. */
  async isBlack(): Promise<boolean> {
    await expect(this.status).toContainText('You are');
    return (await this.status.textContent())!.includes('You are Black');
  }
}

/** Waits for a game to begin, and gives its players with Black first. */
export async function byColour(one: Online, other: Online): Promise<[Online, Online]> {
  return (await one.isBlack()) ? [one, other] : [other, one];
}

export class Netcat {
  private readonly socket: Socket;
  private readonly lines: AsyncIterator<string>;

  constructor(server: Server, nickname: string) {
    this.socket = connect(server.gomokuPort, '127.0.0.1').on('error', () => {});
    this.lines = createInterface(this.socket)[Symbol.asyncIterator]();
    this.send(nickname);
  }

  send(line: string): void {
    this.socket.write(`${line}\n`);
  }

  async until(pattern: RegExp): Promise<string> {
    for (let line = await this.lines.next(); !line.done; line = await this.lines.next()) {
      if (pattern.test(line.value)) return line.value;
    }
    throw new Error(`closed before ${pattern}`);
  }
}
