// Each browser behind its driver, with a screen and a speaker that lead nowhere.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect } from '@playwright/test';
import { launchOptions } from '../support/browser';
import { Session, request } from './webdriver';

interface Kind {
  driver: string;
  flags?: string[];
  needsScreen?: boolean;
  /** These also have the browser print its console, which WebDriver has no command to read. */
  capabilities: object;
  /** An uncaught error as it is printed. Under a driver WebKit prints none, so there the page listens once it has loaded. */
  uncaught?: RegExp;
}

export const BROWSERS: Record<string, Kind> = {
  firefox: {
    driver: process.env.TESSERA_GECKODRIVER ?? 'geckodriver',
    capabilities: {
      'moz:firefoxOptions': {
        binary: process.env.TESSERA_FIREFOX,
        args: ['-headless'],
        prefs: { 'devtools.console.stdout.content': true, 'intl.accept_languages': 'en', 'network.dns.disabled': true },
      },
    },
    uncaught: /^JavaScript error: (?!resource:|chrome:|moz-src:)/,
  },
  webkit: {
    driver: 'WebKitWebDriver',
    needsScreen: true,
    capabilities: { 'webkitgtk:browserOptions': { args: ['--automation'] } },
  },
  chromium: {
    driver: 'chromedriver',
    flags: ['--enable-chrome-logs'],
    capabilities: {
      'goog:chromeOptions': {
        binary: launchOptions.executablePath,
        args: ['--headless', '--lang=en', ...launchOptions.args!, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])],
      },
    },
    uncaught: /:CONSOLE.*"Uncaught/,
  },
};

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

export class Browser {
  /** The lines that the browser and the programs around it have printed. */
  readonly log: string[] = [];
  private readonly programs: ChildProcess[] = [];
  private readonly env: NodeJS.ProcessEnv;
  private session?: Session;

  constructor(
    private readonly kind: Kind,
    private readonly folder: string,
  ) {
    // With a home of their own, they neither read the user's settings nor leave anything behind.
    const own = ['HOME', 'TMPDIR', 'XDG_CACHE_HOME', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'XDG_RUNTIME_DIR'].map((name) => [name, folder]);
    this.env = { ...process.env, ...Object.fromEntries(own), LANGUAGE: 'en' };
  }

  /** Uncaught errors, panics and breaches of the content policy. */
  async faults(): Promise<string[]> {
    const { uncaught } = this.kind;
    if (!uncaught) return this.session!.faultsHeard();
    return this.log.filter((line) => uncaught.test(line) || /panicked|Content.Security.Policy/.test(line));
  }

  private async spawn(program: string, flags: string[]): Promise<ChildProcess> {
    const child = spawn(program, flags, { env: this.env });
    await once(child, 'spawn');
    this.programs.push(child);
    for (const stream of [child.stdout, child.stderr]) createInterface(stream).on('line', (line) => this.log.push(line));
    return child;
  }

  /** Without a sound card, a browser's audio clock may never start. */
  private async startSpeaker(): Promise<void> {
    const socket = join(this.folder, 'speaker');
    const modules = ['module-null-sink', `module-native-protocol-unix socket=${socket}`];
    await this.spawn('pulseaudio', ['-n', '--exit-idle-time=-1', '--use-pid-file=no', ...modules.map((module) => `--load=${module}`)]);
    await expect.poll(() => existsSync(socket), 'PulseAudio starts').toBe(true);
    this.env.PULSE_SERVER = `unix:${socket}`;
  }

  private async startScreen(): Promise<void> {
    await this.spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', '1280x900x24']);
    const display = () => this.log.find((line) => /^\d+$/.test(line));
    await expect.poll(display, 'Xvfb starts').toBeDefined();
    // That screen has no GPU, and WebKit draws only a few frames a second through an emulated one.
    Object.assign(this.env, { DISPLAY: `:${display()}`, GDK_BACKEND: 'x11', WEBKIT_DISABLE_COMPOSITING_MODE: '1', WEBKIT_SKIA_ENABLE_CPU_RENDERING: '1' });
  }

  async start(): Promise<Session> {
    await this.startSpeaker();
    if (this.kind.needsScreen) await this.startScreen();
    const port = await freePort();
    await this.spawn(this.kind.driver, [`--port=${port}`, ...(this.kind.flags ?? [])]);
    await expect(() => request('GET', `http://127.0.0.1:${port}/status`)).toPass();
    this.session = await Session.start(`http://127.0.0.1:${port}`, this.kind.capabilities);
    await this.session.post('/window/rect', { width: 1280, height: 900 });
    return this.session;
  }

  async stop(): Promise<void> {
    await this.session?.end().catch((error) => this.log.push(String(error)));
    for (const child of this.programs.toReversed()) if (child.kill()) await once(child, 'exit');
  }
}
