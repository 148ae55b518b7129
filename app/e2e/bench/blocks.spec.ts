// The work of a frame of Blocks, while the built-in player's keys race its own replay.
import { join } from 'node:path';
import { Blocks, demo, keysOf } from '../support/blocks';
import { test } from '../support/fixtures';
import { Player } from '../support/player';
import { Chromium } from './chromium';

const TARGET_MS = 2;

/** A frame's work is all from its callback until a second callback of the same frame, the screen's update included. */
async function playAndTime(keys: string[]): Promise<{ frames: number[]; presses: number[]; lines?: string }> {
  const [ask, frames, presses] = [requestAnimationFrame, [] as number[], [] as number[]];
  window.requestAnimationFrame = (work) => {
    let start = 0;
    ask((time) => ((start = performance.now()), work(time)));
    return ask(() => frames.push(performance.now() - start));
  };
  for (const code of ['KeyR', ...keys]) {
    const start = performance.now();
    for (const type of ['keydown', 'keyup']) dispatchEvent(new KeyboardEvent(type, { code }));
    presses.push(performance.now() - start);
    await new Promise((resolve) => setTimeout(resolve, code === 'KeyR' ? 1100 : 90));
  }
  return { frames, presses, lines: document.querySelector<HTMLElement>('[data-testid=blocks-board]')!.dataset.lines };
}

test('frame work in a Sprint beside a ghost', async ({ server, folder }) => {
  test.setTimeout(300_000);
  const sprint = demo(folder, 'sprint', 7);
  await (await server.account('bo')).add(['run'], { kind: 'blocks', visibility: 'public', body: sprint });
  const browser = await Chromium.start(join(folder, 'profile'));
  const player = new Player(browser.page, server.url);
  await player.open('/blocks/replay/bo/run');
  await player.offlineReady();
  await player.press('Race');
  await new Blocks(player).expect('phase', 'playing');
  const { result } = await browser.measure(playAndTime, keysOf(sprint));
  await browser.stop();
  if (Number(result.lines) !== sprint.lines) throw new Error('the Sprint was not finished');
  for (const [name, times] of [['frames', result.frames], ['key presses', result.presses]] as const) {
    const at = (share: number) => times.toSorted((a, b) => a - b)[Math.floor(share * (times.length - 1))];
    console.log(`${times.length} ${name}: median ${at(0.5).toFixed(1)} ms, 99th percentile ${at(0.99).toFixed(1)} ms (target ${TARGET_MS}, ratio ${(TARGET_MS / at(0.99)).toFixed(1)}), longest ${at(1).toFixed(1)} ms`);
  }
});
