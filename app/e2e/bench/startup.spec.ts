// What it costs to start the app and to leave it open. There is no peer.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CDPSession, Page } from '@playwright/test';
import { demo } from '../support/blocks';
import { expect, test } from '../support/fixtures';
import type { Exchange, FaultyProxy } from '../support/hosts';
import { Player, exportOf } from '../support/player';
import { Chromium } from './chromium';

const [RUNS, RECORDS, SWITCHES, IDLE_MS] = [7, 10_000, 100, 3000];
const [BYTES_PER_MS, LATENCY_MS, SLOWDOWN] = [4_000_000 / 8 / 1000, 40, 4];
const UNDISTURBED_MS = 3000;
const GAMES = { '/life': 'Save', '/life/lab': 'Step back', '/gomoku': 'Resign', '/blocks': 'Zen', '/piano/play/saints': 'Practise' };

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

function report(name: string, figure: number, unit: string, target?: number): void {
  const verdict = target === undefined ? '' : ` (target ${target}${figure > target ? ', MISSED' : ''})`;
  console.log(`${name}: ${Number(figure.toFixed(figure < 10 ? 4 : 0))} ${unit}${verdict}`);
}

/** Runs before the app, and notes when a frame has shown Home's buttons, and when one has shown a best. */
function watchStart(): void {
  const start = ((window as any).start = { usable: 0, bests: 0, shift: 0, stall: 0 });
  const note = (moment: 'usable' | 'bests', selector: string) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector(selector) || document.getElementById('splash')) return;
      observer.disconnect();
      // The first task after the frame.
      requestAnimationFrame(() => (window as any).scheduler.postTask(() => (start[moment] = performance.now()), { priority: 'user-blocking' }));
    });
    observer.observe(document, { childList: true, subtree: true });
  };
  note('usable', '.card.piano button');
  note('bests', '.card.blocks [data-testid=best]');
  const observe = (type: string, each: (entry: any) => void) => new PerformanceObserver((list) => list.getEntries().forEach(each)).observe({ type, buffered: true });
  observe('layout-shift', (entry) => (start.shift += entry.value));
  observe('longtask', (entry) => start.usable && entry.startTime > start.usable && (start.stall = Math.max(start.stall, entry.duration)));
}

async function startOf(page: Page, address: string, until: 'usable' | 'bests'): Promise<Record<string, number>> {
  await page.goto(address, { waitUntil: 'commit' });
  // Waiting for a function runs Playwright's own large script in the page, which would slow the start that is timed.
  await sleep(UNDISTURBED_MS);
  await page.waitForFunction((moment) => (window as any).start[moment], until, { polling: 500 });
  await sleep(1500);
  return page.evaluate(() => (window as any).start);
}

/** One line for all requests. DevTools' own throttling would leave out those of the service worker. */
function throttle(proxy: FaultyProxy): void {
  let freeAt = 0;
  proxy.faults.set('', async ({ response, forward }: Exchange) => {
    const [answer, end] = [await forward(), response.end.bind(response)];
    await sleep(LATENCY_MS);
    response.end = ((bytes: Buffer) =>
      void (async () => {
        for (let from = 0; from < bytes.length && !response.destroyed; from += 8192) {
          const piece = bytes.subarray(from, from + 8192);
          freeAt = Math.max(freeAt, performance.now() - 2) + piece.length / BYTES_PER_MS;
          await sleep(freeAt - performance.now());
          response.write(piece);
        }
        end();
      })()) as never;
    answer();
  });
}

test('the download', async ({ device, middlebox }) => {
  const asked = new Set<string>();
  middlebox.faults.set('', async ({ path, response, forward }) => (path.endsWith('lazy.wasm') ? response.destroy() : (asked.add(path), (await forward())())));
  const player = await device({ origin: middlebox.url, path: '/', serviceWorkers: 'block' });
  await expect(player.control('Learn')).toBeVisible();
  await sleep(1000);
  const kilobytes = (paths: Iterable<string>, ending: string) => {
    const files = [...paths].map((path) => join(process.env.TESSERA_SITE!, path === '/' ? 'index.html' : path));
    return files.reduce((sum, file) => sum + statSync(existsSync(file + ending) ? file + ending : file).size, 0) / 1000;
  };
  report(`Home's ${asked.size} files, with Brotli`, kilobytes(asked, '.br'), 'KB', 500);
  report('The same with gzip', kilobytes(asked, '.gz'), 'KB');
  const cached = readFileSync(join(process.env.TESSERA_SITE!, 'sw.js'), 'utf8').match(/\/[^ '=]+(?==[0-9a-f]{64})/g)!;
  report('All that is kept for offline use, with Brotli', kilobytes(cached, '.br'), 'KB');
});

test('a first visit on a slow line and a slow processor', async ({ middlebox, folder }) => {
  test.setTimeout(600_000);
  throttle(middlebox);
  const [starts, ready] = [[] as Record<string, number>[], [] as number[]];
  for (let run = 0; run < RUNS; run++) {
    const browser = await Chromium.start(join(folder, `first-${run}`));
    await sleep(2000);
    await browser.page.addInitScript(watchStart);
    await (await browser.page.context().newCDPSession(browser.page)).send('Emulation.setCPUThrottlingRate', { rate: SLOWDOWN });
    starts.push(await startOf(browser.page, middlebox.url, 'usable'));
    await new Player(browser.page, middlebox.url).offlineReady();
    ready.push(await browser.page.evaluate(() => performance.now()));
    await browser.stop();
  }
  report('First visit, until Home is usable', median(starts.map((it) => it.usable)), 'ms', 3000);
  report('First visit, until it is ready for offline use', median(ready), 'ms');
  report('First visit, largest layout shift', Math.max(...starts.map((it) => it.shift)), '', 0);
});

test('a warm start with no server', async ({ server, folder }) => {
  test.setTimeout(600_000);
  const browser = await Chromium.start(join(folder, 'profile'));
  const player = new Player(browser.page, server.url);
  await player.open('/');
  await player.offlineReady();
  await server.stop();
  const measure = async (name: string, until: 'usable' | 'bests') => {
    const starts = [];
    for (let run = 0; run < RUNS; run++) {
      // A new tab is a new process, as when the app is opened from its icon.
      await browser.page.goto('about:blank');
      const tab = await browser.page.context().newPage();
      await tab.addInitScript(watchStart);
      await sleep(1000);
      starts.push(await startOf(tab, server.url, until));
      await tab.close();
    }
    report(`${name}, until Home is usable`, median(starts.map((it) => it.usable)), 'ms', 300);
    if (until === 'bests') report(`${name}, until it has the bests`, median(starts.map((it) => it.bests)), 'ms');
    report(`${name}, longest task after that`, median(starts.map((it) => it.stall)), 'ms');
    report(`${name}, largest layout shift`, Math.max(...starts.map((it) => it.shift)), '', 0);
  };
  await measure('Warm start', 'usable');

  const file = JSON.parse(exportOf(Array.from({ length: RECORDS }, (_, index) => `record ${index}`), () => `${'3b2o$'.repeat(45)}o!`));
  const sprint = demo(folder, 'sprint', 7);
  for (let index = 0; index < RECORDS; index += 10) Object.assign(file.records[index], { kind: 'blocks', body: { ...sprint, game: String(index) } });
  await player.open('/');
  await player.import(JSON.stringify(file));
  await expect(player.toast).toContainText('10,000', { timeout: 120_000 });
  await measure(`Warm start with ${RECORDS} records`, 'bests');
  await browser.stop();
});

/** The frames that the browser has begun, whatever asked for them. */
async function framesDrawn(page: Page): Promise<number> {
  const browser = page.context().browser()!;
  await browser.startTracing(page, { categories: ['disabled-by-default-devtools.timeline.frame'] });
  await sleep(IDLE_MS);
  const { traceEvents } = JSON.parse(String(await browser.stopTracing()));
  return traceEvents.filter((event: { name: string }) => event.name === 'BeginFrame').length;
}

test('frames while nothing moves', async ({ device }) => {
  const player = await device({ path: '/', reducedMotion: 'no-preference' });
  await player.offlineReady();
  const moving = await framesDrawn(player.page);
  expect(moving, 'the trace shows frames where there are some').toBeGreaterThan(0);
  report(`Frames in ${IDLE_MS} ms on Home, while Blocks plays itself`, moving, '');
  for (const [path, landmark] of Object.entries({ ...GAMES, '/piano': 'How to play', '/library': 'Export all', '/profile': 'Scores' })) {
    await player.visit(path);
    await expect(player.control(landmark)).toBeVisible();
    await sleep(2000);
    report(`Frames in ${IDLE_MS} ms on ${path}`, await framesDrawn(player.page), '', 0);
  }
});

async function memory(page: Page, tools: CDPSession): Promise<Record<string, number>> {
  await sleep(1500);
  for (let pass = 0; pass < 3; pass++) await tools.send('HeapProfiler.collectGarbage');
  const [heap, { nodes, jsEventListeners }] = [await tools.send('Runtime.getHeapUsage'), await tools.send('Memory.getDOMCounters')];
  const wasm = await page.evaluate(async () => {
    const glue = await import(document.querySelector<HTMLLinkElement>('link[rel=modulepreload]')!.href);
    return glue.initSync().memory.buffer.byteLength;
  });
  const kibibytes = { 'wasm KiB': wasm, 'heap KiB': heap.usedSize, 'buffers KiB': heap.backingStorageSize };
  return { ...Object.fromEntries(Object.entries(kibibytes).map(([name, bytes]) => [name, bytes >> 10])), nodes, listeners: jsEventListeners, workers: page.workers().length };
}

test('memory while switching games', async ({ device }) => {
  test.setTimeout(900_000);
  const player = await device({ path: '/' });
  const [tools, screens] = [await player.page.context().newCDPSession(player.page), Object.entries(GAMES)];
  const rows: Record<string, Record<string, number>> = {};
  for (let count = 1; count <= 2 * SWITCHES; count++) {
    const [path, landmark] = screens[count % screens.length];
    await player.visit(path);
    await expect(player.control(landmark)).toBeVisible();
    await player.visit('/');
    await expect(player.control('Puzzles')).toBeVisible();
    if (count === 2 * screens.length || count % SWITCHES === 0) rows[`after ${count} switches`] = await memory(player.page, tools);
  }
  console.table(rows);
});
