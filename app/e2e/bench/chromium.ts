// A Chromium that is measured with no debugger attached. An attached one is sent a copy of every request, which costs
// more than some of the things being measured.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium, type Browser, type Page } from '@playwright/test';
import { CLOSED_NETWORK, launchOptions } from '../support/browser';

const QUIET = ['--no-first-run', '--disable-background-networking', '--disable-component-update', '--disable-sync', '--mute-audio'];
/** Time for the debugger to go before the work starts. */
const SETTLE_MS = 1000;

export class Chromium {
  page!: Page;
  private browser!: Browser;

  private constructor(
    private readonly process: ChildProcess,
    private readonly debugAddress: string,
  ) {}

  /** The profile is on disk, so that flushing costs what it does for a player. */
  static async start(profile: string): Promise<Chromium> {
    const flags = ['--headless', '--remote-debugging-port=0', '--window-size=1280,900', `--user-data-dir=${profile}`, ...QUIET];
    if (process.getuid?.() === 0) flags.push('--no-sandbox');
    const child = spawn(launchOptions.executablePath!, [...flags, ...CLOSED_NETWORK, 'about:blank']);
    for await (const line of createInterface(child.stderr)) {
      const address = /DevTools listening on ws:\/\/([^/]+)/.exec(line)?.[1];
      if (!address) continue;
      const started = new Chromium(child, `http://${address}`);
      await started.attach();
      child.stderr.resume();
      return started;
    }
    throw new Error('Chromium did not start');
  }

  private async attach(): Promise<void> {
    this.browser = await chromium.connectOverCDP(this.debugAddress);
    this.page = this.browser.contexts()[0].pages()[0];
  }

  /** Runs `work` in the page, undisturbed. Also gives the longest time for which the page could not have answered a tap. */
  async measure<A, R>(work: (argument: A) => Promise<R>, argument: A): Promise<{ result: R; stall: number }> {
    await this.page.evaluate(`void setTimeout(async () => {
      let [last, stall] = [performance.now(), 0];
      const watch = setInterval(() => ([last, stall] = [performance.now(), Math.max(stall, performance.now() - last)]), 4);
      window.measured = await (${work.toString()})(${JSON.stringify(argument)}).then((result) => ({ result, stall }), (error) => ({ error: String(error) }));
      clearInterval(watch);
      document.title = 'measured';
    }, ${SETTLE_MS}), (document.title = '')`);
    await this.browser.close();
    while (!(await (await fetch(`${this.debugAddress}/json/list`)).text()).includes('"measured"')) await sleep(500);
    await this.attach();
    const measured = await this.page.evaluate(() => (window as any).measured);
    if (measured.error) throw new Error(measured.error);
    return measured;
  }

  async stop(): Promise<void> {
    await this.browser.close();
    if (this.process.kill()) await once(this.process, 'exit');
  }
}
