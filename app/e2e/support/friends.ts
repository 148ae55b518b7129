// Sets up friends and games through the API, and plays by correspondence as a player would.
import { expect } from '@playwright/test';
import { Gomoku, names } from './gomoku';
import type { Account, Server } from './server';

/** Makes two accounts that are friends. */
export async function friends(server: Server, one = 'ada', other = 'bo'): Promise<[Account, Account]> {
  const accounts: [Account, Account] = [await server.account(one), await server.account(other)];
  await server.call('POST', '/friends', accounts[0].token, { username: other });
  await server.call('POST', '/friends', accounts[1].token, { username: one });
  return accounts;
}

/** Starts a game in which `black` has challenged the account `white`, and returns its id. */
export async function startGame(server: Server, black: Account, white: Account, terms: object = {}): Promise<string> {
  const opponent = (await server.call('GET', '/account', white.token)).json.username;
  const challenge = { game: 'gomoku', opponent, colour: 'black', days_per_move: 3, rated: true, ...terms };
  const { json } = await server.call('POST', '/challenges', black.token, challenge);
  return (await server.call('POST', `/challenges/${json.id}/accept`, white.token)).json.game;
}

/** Plays on in a game, each move for whoever has the turn. Black's account comes first. */
export async function playMoves(server: Server, game: string, accounts: [Account, Account], moves: string): Promise<void> {
  for (const name of names(moves)) {
    const ply = (await server.call('GET', `/games/${game}`, accounts[0].token)).json.moves.length;
    const move = { ply, row: 15 - Number(name.slice(1)), col: name.charCodeAt(0) - 'a'.charCodeAt(0) };
    expect((await server.call('POST', `/games/${game}/moves`, accounts[ply % 2].token, move)).status).toBe(200);
  }
}

export class Correspondence extends Gomoku {
  /** Places stones on the scratch board. */
  async study(moves: string): Promise<void> {
    for (const name of names(moves)) {
      await this.touch(name);
      await this.expect('line', new RegExp(`${name}$`));
    }
  }

  async move(name: string): Promise<void> {
    await this.study(name);
    await this.player.press(`Send ${name}`);
    await this.expect('moves', new RegExp(`${name}(?!\\d)`));
  }
}
