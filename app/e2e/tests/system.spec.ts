// What the installed app has to do with the system around it: files, sharing and the screen.
import { readFileSync } from 'node:fs';
import { Blocks } from '../support/blocks';
import { expect, test } from '../support/fixtures';
import { Gomoku } from '../support/gomoku';
import { GLIDER, Lab } from '../support/lab';
import { Piano } from '../support/piano';
import { exportOf, type Player } from '../support/player';

type Files = Record<string, string>;

const MANIFEST = JSON.parse(readFileSync(new URL('../../../manifest.webmanifest', import.meta.url), 'utf8'));
const DUET = readFileSync(new URL('../../../engine/piano-import/tests/readers/duet.musicxml', import.meta.url), 'utf8');
const SGF = '(;GM[4]SZ[15];B[hh];W[ig])';

/** For `prepare`. A browser that is driven by tests cannot be started by the system, so this stands in for its queue. */
function launchQueue(): void {
  if (!location.host) return;
  const files = Object.entries<string>(JSON.parse(sessionStorage.launch ?? '{}')).map(([name, text]) => ({ getFile: async () => new File([text], name) }));
  Object.defineProperty(window, 'launchQueue', { value: { setConsumer: (consume: (launch: unknown) => void) => files.length && consume({ files: files.splice(0) }) } });
}

async function launch(player: Player, files: Files): Promise<void> {
  await player.page.evaluate((json) => (sessionStorage.launch = json), JSON.stringify(files));
  await player.open(MANIFEST.file_handlers[0].action);
}

/** Posts a form as the system does for the manifest's share target. */
async function share(player: Player, files: Files, text = ''): Promise<void> {
  await player.page.evaluate(
    ([{ action, method, enctype, params }, shared, value]) => {
      const [form, chosen] = [Object.assign(document.createElement('form'), { action, method, enctype }), new DataTransfer()];
      for (const [name, contents] of Object.entries(shared)) chosen.items.add(new File([contents], name));
      const input = (fields: object) => Object.assign(document.createElement('input'), fields);
      form.append(input({ type: 'file', name: params.files[0].name, files: chosen.files }), input({ name: params.text, value }));
      document.body.appendChild(form).submit();
    },
    [MANIFEST.share_target, files, text] as const,
  );
  await expect(player.page.getByTestId('incoming').first()).toBeVisible();
}

test('a pattern, a game and a score each open in their game, and each file type of the manifest has one', async ({ device }) => {
  const player = await device({ prepare: launchQueue });
  await launch(player, { 'Glider.RLE': GLIDER });
  await new Lab(player).expectAt(0, 5);
  await launch(player, { 'game.sgf': SGF });
  await new Gomoku(player).expect('moves', 'h8i9');
  await launch(player, { 'duet.musicxml': DUET });
  await expect(player.page.getByTestId('import-summary')).toContainText('Notes:');
  await launch(player, { 'broken.psq': 'no moves here' });
  await expect(player.toast).toContainText('That is not a move');

  const endings: string[] = MANIFEST.file_handlers.flatMap((handler: any) => Object.values(handler.accept).flat());
  await launch(player, Object.fromEntries(endings.map((ending) => [`a${ending}`, ''])));
  await expect(player.page.getByRole('button', { name: /^Open in/ })).toHaveCount(endings.length);
});

test('what is shared arrives offline, waits for a tap, and is not kept', async ({ device, server }) => {
  const player = await device();
  await player.offlineReady();
  await server.stop();
  await share(player, { '<b>mine.json': exportOf(['shared']), 'glider.rle': GLIDER });
  await expect(player.page.getByTestId('incoming').getByRole('heading')).toHaveText(['<b>mine.json', 'glider.rle']);
  await player.press('Import records');
  await expect(player.row('shared')).toBeVisible();
  await player.page.goBack();
  await player.press('Open in Life');
  await new Lab(player).expectAt(0, 5);

  await share(player, {}, SGF);
  await player.press('Open in Gomoku');
  await new Gomoku(player).expect('moves', 'h8i9');
  await player.open('/open');
  await expect(player.page.getByRole('heading', { name: 'Choose a file to open' })).toBeVisible();
});

test('the screen is kept awake in play, and only then', async ({ device }) => {
  const player = await device({
    prepare: () => {
      let held = 0;
      const count = (change: number) => void (document.body.dataset.awake = String((held += change)));
      Object.defineProperty(navigator, 'wakeLock', { value: { request: async () => (count(1), { release: async () => count(-1) }) } });
    },
  });
  const expectAwake = (locks: number) => expect(player.page.locator('body')).toHaveAttribute('data-awake', String(locks));
  const games: Record<string, () => Promise<unknown>> = {
    '/life': () => player.toggle([[1, 1], [2, 1], [3, 1]]).then(() => player.press('Play')),
    '/blocks': () => new Blocks(player).start('Zen'),
    '/piano/play/saints': () => player.press('Play').then(() => new Piano(player).expectPhase('playing')),
  };
  for (const [path, start] of Object.entries(games)) {
    await player.visit(path);
    await start();
    await expectAwake(1);
    await player.press('Pause');
    await expectAwake(0);
  }
  await player.visit('/gomoku');
  await new Gomoku(player).play('h8');
  await expectAwake(1);
  await player.visit('/');
  await expectAwake(0);
});
