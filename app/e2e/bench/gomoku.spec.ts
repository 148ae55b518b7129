// Gomoku's engine in Chromium, on the searches that `cargo xtask bench gomoku` has just timed natively.
import { join } from 'node:path';
import { expect, test } from '../support/fixtures';
import { Player } from '../support/player';
import { Chromium } from './chromium';

const [TARGET_SHARE, TARGET_MIB, NODES] = [0.6, 128, 1_000_000];

/** Does some jobs in one worker, which it leaves running, and gives the last report of each. */
async function inWorker(jobs: object[]): Promise<any[]> {
  const [worker, results] = [new Worker(document.documentElement.dataset.gomoku!), [] as unknown[]];
  Object.assign(window, { worker });
  let done: () => void;
  worker.addEventListener('message', ({ data }) => (data[0] === '"Done"' ? done() : (results[results.length - 1] = JSON.parse(data[0]))));
  for (const job of jobs) {
    results.push(null);
    await new Promise<void>((resolve) => ((done = resolve), worker.postMessage([JSON.stringify(job), null], [])));
  }
  return results;
}

test('nodes a second and memory in wasm', async ({ server, folder }) => {
  const searches = process.env.TESSERA_SEARCHES!.split('\n').map((line) => line.split(' '));
  const timed = searches.map(([moves]) => ({ game: { rule: 'freestyle', moves }, task: { Measure: NODES } }));
  // Each rule has tables of its own, so the memory is greatest after all three.
  const heavy = ['exact', 'renju'].flatMap((rule) => ['Review', { Move: { level: 8, seed: 1 } }, { Solve: 20 }].map((task) => ({ game: { rule, moves: 'h8g6f6g5f7g4h7g3g2a1' }, task })));
  const browser = await Chromium.start(join(folder, 'profile'));
  const player = new Player(browser.page, server.url);
  await player.open('/settings');
  await player.offlineReady();
  const { result } = await browser.measure(inWorker, timed);
  await browser.page.evaluate(inWorker, [timed[0], ...heavy]);
  const bytes = await browser.page.workers().at(-1)!.evaluate<number>('started.then((wasm) => wasm.memory.buffer.byteLength)');
  await browser.stop();

  const measured = result.map((report) => report.Measured);
  expect(measured.map(({ nodes }) => nodes), 'both builds search the very same positions').toEqual(searches.map(([, nodes]) => Number(nodes)));
  const sum = (values: unknown[]) => values.reduce((total: number, value) => total + Number(value), 0);
  const [nodes, ms, nativeMs] = [sum(measured.map((it) => it.nodes)), sum(measured.map((it) => it.ms)), sum(searches.map((it) => it[2]))];
  console.log(`Wasm: ${(nodes / ms / 1e3).toFixed(2)} million nodes a second, ${(nativeMs / ms).toFixed(2)} of native (target ${TARGET_SHARE})`);
  console.log(`Wasm memory: ${(bytes / 2 ** 20).toFixed(0)} MiB at most (target ${TARGET_MIB})`);
});
