// Makes the README's picture, the manifest's screenshots and the tour from what the scenes took.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test, type Page } from '@playwright/test';
import { DESKTOP, PHONE, ROOT, TAKES, WHOLE, framesOf, stillFile } from './camera';

const KB = 1000;

/** In the order of the install dialog, which shows five on a phone. */
const SCREENSHOTS = [
  ['home', 'narrow', 'Home, with the day’s challenge'],
  ['gomoku', 'narrow', 'A rated game of Gomoku online'],
  ['blocks', 'narrow', 'Blocks, about to clear four rows'],
  ['piano', 'narrow', 'Ode to Joy in Piano Runner'],
  ['life', 'wide', 'A mirrored soup in the Life Lab'],
  ['gomoku', 'wide', 'A rated game of Gomoku online, with its chat'],
  ['blocks', 'wide', 'A Marathon in Blocks'],
  ['piano', 'wide', 'Korobeiniki with both hands in Piano Runner'],
] as const;

/** Each scene of the tour, with `img2webp`'s flags. Lossless is the smaller where little moves. */
const SCENES = {
  home: ['-lossy', '-q', '88'],
  life: ['-lossless', '-q', '50'],
  blocks: ['-lossless', '-q', '50'],
  piano: ['-lossy', '-q', '60'],
  gomoku: ['-lossless', '-q', '50'],
};

const image = (file: string) => `<img src="${pathToFileURL(file).href}">`;

function encode(from: string, to: string, ...flags: string[]): number {
  execFileSync('cwebp', ['-quiet', '-m', '6', '-sharp_yuv', '-q', '88', ...flags, from, '-o', to]);
  return statSync(to).size;
}

async function openSheet(page: Page, width: number, height: number): Promise<void> {
  const sheet = join(TAKES, 'sheet.html');
  writeFileSync(sheet, `<!doctype html><link rel="stylesheet" href="${new URL('sheet.css', import.meta.url).href}">`);
  await page.setViewportSize({ width, height });
  await page.goto(pathToFileURL(sheet).href);
}

async function draw(page: Page, classes: string, html: string, path: string): Promise<void> {
  await page.evaluate(async ([className, innerHTML]) => {
    Object.assign(document.body, { className, innerHTML });
    await Promise.all([...document.images].map((picture) => picture.decode()));
  }, [classes, html]);
  await page.screenshot({ path });
}

test('the README’s picture', async ({ page }) => {
  const games = [['life', 'wide', 'Life'], ['gomoku', 'narrow', 'Gomoku'], ['blocks', 'narrow', 'Blocks'], ['piano', 'wide', 'Piano Runner']];
  const html = `
    <header><h1>${image(join(ROOT, 'public/icons/icon.svg'))}Tessera</h1><p>Four games that play offline and follow you everywhere.</p></header>
    ${games.map(([game, form]) => `<figure class="${game} ${form}">${image(stillFile(`${game}-${form}`))}</figure>`).join('')}
    <ul>${games.map(([game, , name]) => `<li class="${game}">${name}</li>`).join('')}</ul>`;
  await openSheet(page, 1920, 1240);
  await draw(page, 'poster', html, stillFile('poster'));
  expect(encode(stillFile('poster'), join(ROOT, 'docs/screenshot.webp'), '-q', '94')).toBeLessThan(400 * KB);
});

test('the manifest’s screenshots', () => {
  const [folder, manifest] = [join(ROOT, 'public/screenshots'), join(ROOT, 'manifest.webmanifest')];
  mkdirSync(folder, { recursive: true });
  for (const old of readdirSync(folder)) rmSync(join(folder, old));
  let bytes = 0;
  const entries = SCREENSHOTS.map(([game, form, label]) => {
    const { viewport, deviceScaleFactor } = form === 'wide' ? DESKTOP : PHONE;
    const [name, sizes] = [`${game}-${form}`, `${viewport.width * deviceScaleFactor}x${viewport.height * deviceScaleFactor}`];
    bytes += encode(stillFile(name), join(folder, `${name}.webp`), '-q', '72');
    return `    { "src": "/screenshots/${name}.webp", "sizes": "${sizes}", "type": "image/webp", "form_factor": "${form}", "label": ${JSON.stringify(label)} }`;
  });
  const [text, list] = [readFileSync(manifest, 'utf8'), /(?<="screenshots": \[\n).*?(?=\n {2}\])/s];
  expect(text).toMatch(list);
  writeFileSync(manifest, text.replace(list, () => entries.join(',\n')));
  expect(bytes, 'the server embeds them').toBeLessThan(500 * KB);
});

test('the tour', async ({ page }) => {
  const { viewport, deviceScaleFactor } = WHOLE;
  await openSheet(page, viewport.width * deviceScaleFactor + 40, viewport.height * deviceScaleFactor + 80);
  const [flags, tour] = [[] as string[], join(ROOT, 'docs/tour.webp')];
  for (const [scene, quality] of Object.entries(SCENES)) {
    for (const [index, { caption, screens, ms }] of framesOf(scene).entries()) {
      const [[title, line], file] = [caption.split('|'), join(scene, `${index}.png`)];
      await draw(page, `tour ${scene}`, `<header><b>${title}</b>${line}</header><main>${screens.map(image).join('')}</main>`, join(TAKES, file));
      flags.push(...quality, '-d', String(ms), file);
    }
  }
  // Without key frames, each frame holds only what changed.
  execFileSync('img2webp', ['-kmax', '0', ...flags, '-o', tour], { cwd: TAKES });
  expect(statSync(tour).size).toBeLessThan(3000 * KB);
});
