// A few moves in each game, from the home screen.
import { expect } from '@playwright/test';
import { Blocks } from './blocks';
import { Gomoku } from './gomoku';
import { Lab } from './lab';
import { Piano } from './piano';
import type { Player } from './player';

/** Leaves three records: a board, and a game in progress of Gomoku and of Blocks. */
export async function playEachGame(player: Player): Promise<void> {
  await player.save('two cells', 2);
  await player.visit('/life/lab');
  const lab = await Lab.of(player);
  await lab.open('3o!');
  await lab.expectAt(0, 3);

  const gomoku = new Gomoku(player);
  await player.visit('/gomoku');
  await gomoku.start({ level: 1, colour: 'Black' });
  await gomoku.play('h8');
  await gomoku.expectStones(2);

  await player.visit('/blocks');
  const blocks = await new Blocks(player).start('Zen');
  await blocks.keys('Space');
  await blocks.expect('pieces', 1);

  await player.visit('/piano/play/saints');
  await player.press('Play');
  await new Piano(player).expectPhase('playing');
  await player.visit('/library');
  await expect(player.rows).toHaveCount(3);
}
