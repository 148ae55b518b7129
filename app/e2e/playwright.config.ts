// Run by `cargo xtask test`, `browser`, `smoke` and `bench`, which build the server and say where it is.
import { defineConfig } from '@playwright/test';
import { launchOptions } from './support/browser';

const usual = defineConfig({
  testDir: process.env.TESSERA_BENCH ? 'bench' : 'tests',
  fullyParallel: true,
  workers: process.env.TESSERA_BENCH ? 1 : 2,
  forbidOnly: Boolean(process.env.CI),
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: 'list',
  use: { launchOptions, actionTimeout: 20_000 },
});

const smoke = { testDir: 'smoke', workers: 1, timeout: 600_000, expect: { timeout: 60_000, toPass: { timeout: 60_000 } } };

export default process.env.TESSERA_SMOKE ? { ...usual, ...smoke } : usual;
