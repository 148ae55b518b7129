// Draws the PNG icons from public/icons/icon.svg.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { chromium } from '@playwright/test';

const folder = fileURLToPath(new URL('../../../public/icons/', import.meta.url));
const rounded = readFileSync(`${folder}icon.svg`, 'utf8');

/**
 * The system cuts these to its own shape, so the ground fills the square and the tiles keep clear of the edge.
 * @param {number} scale
 * @returns {string}
 */
function square(scale) {
  const shrunk = `id="tiles" transform="translate(48 48) scale(${scale}) translate(-48 -48)"`;
  return rounded.replace('rx="21"', '').replace('id="tiles"', shrunk);
}

/** @type {[string, number, string][]} */
const icons = [
  ['icon-192', 192, rounded],
  ['icon-512', 512, rounded],
  ['maskable-192', 192, square(0.8)],
  ['maskable-512', 512, square(0.8)],
  ['apple-touch-icon', 180, square(1)],
];

const browser = await chromium.launch({ executablePath: process.env.TESSERA_CHROMIUM });
for (const [name, size, svg] of icons) {
  const page = await browser.newPage({ viewport: { width: size, height: size } });
  await page.setContent(`<style>body { margin: 0 } svg { display: block }</style>${svg}`);
  await page.screenshot({ path: `${folder}${name}.png`, omitBackground: true });
}
await browser.close();
