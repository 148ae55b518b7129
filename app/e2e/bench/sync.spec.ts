// Sync in the browser, beside PouchDB. Every profile is on disk, so that flushing costs what it does for a player.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium, type Page } from '@playwright/test';
import { launchOptions } from '../support/browser';
import { expect, test } from '../support/fixtures';
import { exportOf, type Player } from '../support/player';

declare const PouchDB: any;

const [RECORDS, RUNS, SAVES] = [10_000, 3, 200];
/** The pause between two saves, so that neither side queues behind its own last write. */
const PAUSE_MS = 20;

let seed = 1;
const random = (bound: number): number => (seed = (seed * 48_271) % 2_147_483_647) % bound;
const NAMES = Array.from({ length: RECORDS }, (_, index) => `${random(1e9).toString(36)} ${index}`);
/** With its JSON around it, a body of about 400 bytes. */
const RLES = NAMES.map(() => `${Array.from({ length: 77 }, () => `${2 + random(8)}b${2 + random(8)}o`).join('$')}!`);

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Starts noting the longest time for which the page could not have answered a tap. */
function watchStalls(page: Page): Promise<void> {
  return page.evaluate(() => {
    let last = performance.now();
    Object.assign(window, { stall: 0 });
    setInterval(() => {
      Object.assign(window, { stall: Math.max((window as any).stall, performance.now() - last) });
      last = performance.now();
    }, 4);
  });
}

const longestStall = (page: Page): Promise<number> => page.evaluate(() => (window as any).stall);

/** The time from `start` until the chip says "synced". */
function timeUntilSynced(page: Page, start: 'online' | 'first pull'): Promise<number> {
  return page.evaluate(async (from) => {
    let started = 0;
    addEventListener('online', (event) => (started = event.timeStamp));
    const chip = document.querySelector<HTMLElement>('[data-testid=sync-status]')!;
    await new Promise<void>((resolve) => new MutationObserver(() => chip.dataset.state === 'synced' && resolve()).observe(chip, { attributes: true }));
    // A pull is timed from the moment that the login is answered.
    const login = performance.getEntriesByType('resource').findLast((entry) => entry.name.endsWith('/session'))!;
    return performance.now() - (from === 'online' ? started : login.startTime + login.duration);
  }, start);
}

async function ourSaves(player: Player): Promise<number[]> {
  await player.visit('/life');
  await player.toggle(Array.from({ length: 90 }, (_, index) => [(index * 7) % 50, index >> 1]));
  return player.page.evaluate(async ([names, pause]) => {
    const [times, field] = [[] as number[], document.querySelector<HTMLInputElement>('form input')!];
    for (const name of names) {
      const measured = new Promise<number>((resolve) => {
        new PerformanceObserver((list, observer) => (observer.disconnect(), resolve(list.getEntries()[0].duration))).observe({ type: 'measure' });
      });
      field.value = `${name} again`;
      field.dispatchEvent(new Event('input', { bubbles: true }));
      await new Promise((resolve) => setTimeout(resolve, pause));
      field.form!.requestSubmit();
      times.push(await measured);
    }
    return times;
  }, [NAMES.slice(0, SAVES), PAUSE_MS] as const);
}

async function pouch(folder: string): Promise<Record<string, number>> {
  mkdirSync(folder);
  const server = spawn(process.execPath, [join(import.meta.dirname, 'pouch-server.cjs'), folder], { cwd: folder });
  const [origin] = await once(createInterface(server.stdout), 'line');
  const inProfile = async <T>(name: string, work: (page: Page) => Promise<T>): Promise<T> => {
    const context = await chromium.launchPersistentContext(join(folder, name), launchOptions);
    await context.pages()[0].goto(origin);
    return work(context.pages()[0]).finally(() => context.close());
  };
  const replicate = async (page: Page, direction: 'to' | 'from'): Promise<[number, number]> => {
    await watchStalls(page);
    const [written, took] = await page.evaluate(async (way) => {
      const started = performance.now();
      const result = await new PouchDB('local').replicate[way](`${location.origin}/db/remote`, { batch_size: 1000 });
      return [result.docs_written, performance.now() - started];
    }, direction);
    expect(written).toBe(RECORDS);
    return [took, await longestStall(page)];
  };
  const documents = NAMES.map((name, index) => ({ _id: name, v: 1, rle: RLES[index] }));
  try {
    const [push, pushStall, save] = await inProfile('first', async (page) => {
      await page.evaluate(async (all) => void (await new PouchDB('local').bulkDocs(all)), documents);
      const pushed = await replicate(page, 'to');
      const times = await page.evaluate(async ([some, pause]) => {
        const [database, taken] = [new PouchDB('local'), [] as number[]];
        for (const { _id: id, ...fields } of some) {
          await new Promise((resolve) => setTimeout(resolve, pause));
          const started = performance.now();
          await database.put({ _id: `${id} again`, ...fields });
          taken.push(performance.now() - started);
        }
        return taken;
      }, [documents.slice(0, SAVES), PAUSE_MS] as const);
      return [...pushed, median(times)];
    });
    const [pull, pullStall] = await inProfile('second', (page) => replicate(page, 'from'));
    return { push, pull, save, stall: Math.max(pushStall, pullStall) };
  } finally {
    server.kill();
  }
}

test('sync beside PouchDB', async ({ device, server, folder }) => {
  test.setTimeout(900_000);
  const [ours, peers]: Record<string, number>[][] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    await server.wipe();
    const first = await device({ profile: `first ${run}`, user: 'ada' });
    await first.offlineReady();
    await first.setOffline(true);
    await first.import(exportOf(NAMES, (index) => RLES[index]));
    await first.expectSync('offline', RECORDS);
    await first.visit('/life');
    await watchStalls(first.page);
    const [push] = await Promise.all([timeUntilSynced(first.page, 'online'), first.setOffline(false)]);
    const pushStall = await longestStall(first.page);

    const second = await device({ profile: `second ${run}` });
    await second.offlineReady();
    await second.press('Log in');
    await watchStalls(second.page);
    const [pull] = await Promise.all([timeUntilSynced(second.page, 'first pull'), second.submitLogin('ada')]);
    const stall = Math.max(pushStall, await longestStall(second.page));

    const library = await second.page.evaluate(async () => {
      const started = performance.now();
      document.querySelector<HTMLElement>('a[href="/library"]')!.click();
      while (!document.querySelector('[data-testid=record-row]')) await new Promise(requestAnimationFrame);
      return performance.now() - started;
    });
    await expect(second.page.getByText('10,000 records')).toBeVisible();
    await second.page.evaluate(() => Object.assign(window, { stall: 0 }));
    await second.field('Search').pressSequentially('a 47', { delay: 100 });
    const search = await longestStall(second.page);

    await second.field('Search').fill('live one');
    const shown = second.page.waitForFunction(() => document.querySelector('[data-testid=record-row]') && Date.now());
    await first.field('Record name').fill('live one');
    const savedAt = await first.page.evaluate(() => (document.querySelector('form')!.requestSubmit(), Date.now()));
    const live = Number(await (await shown).jsonValue()) - savedAt;
    await second.page.context().close();

    await first.setOffline(true);
    await first.open('/life');
    ours.push({ push, pull, stall, library, search, live, save: median(await ourSaves(first)) });
    await first.expectSync('offline', SAVES);
    await first.page.context().close();
    peers.push(await pouch(join(folder, `pouch ${run}`)));
  }

  const of = (runs: Record<string, number>[], name: string): number => median(runs.map((run) => run[name]));
  const shown = (runs: Record<string, number>[], name: string): string => {
    const digits = name === 'save' ? 1 : 0;
    return `${of(runs, name).toFixed(digits)} ms (${runs.map((run) => run[name].toFixed(digits)).join(', ')})`;
  };
  const compared = [['push', 'Push 10,000', '4x'], ['pull', 'Pull 10,000', '3x'], ['save', 'One local save', '1x'], ['stall', 'Longest stall of the page', '']];
  for (const [name, what, target] of compared) {
    const ratio = (of(peers, name) / of(ours, name)).toFixed(1);
    console.log(`${what}: ours ${shown(ours, name)}, PouchDB ${shown(peers, name)}: ${ratio}x${target && ` (target ${target})`}`);
  }
  console.log(`From Save to a second device's screen: ${shown(ours, 'live')} (target 1,000 ms)`);
  console.log(`Library of 10,000: opens in ${shown(ours, 'library')}, longest stall while searching ${shown(ours, 'search')}`);
});
