// Piano Runner's import of scores and recordings, and playing along to a recording.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures';
import { Piano, ears, notesOf, quarters, songFile, type Note } from '../support/piano';
import type { Player } from '../support/player';
import { plucked, wav, type Upload } from '../support/sound';

/** The files in `fixtures/sound` are this tune, plucked after a second of silence. */
const TUNE = quarters(67, 69, 71, 72, 74, 71, 67, 74, 72, 69, 66, 67);
const RECORDING = wav('tune.wav', plucked(TUNE, 1000));

const upload = (name: string, contents: Buffer | string): Upload => ({
  name,
  mimeType: 'application/octet-stream',
  buffer: Buffer.from(contents),
});
const summary = (player: Player) => player.page.getByTestId('import-summary');
const noteCount = async (player: Player) => Number(/Notes: (\d+)/.exec((await summary(player).textContent())!)?.[1]);

async function choose(player: Player, file: Upload): Promise<void> {
  await player.field('Choose a file').or(player.field('Another file')).setInputFiles(file);
}

async function notesInEditor(player: Player, folder: string): Promise<Note[]> {
  await expect(new Piano(player).text).toHaveValue(/\|/);
  writeFileSync(join(folder, 'score.txt'), await new Piano(player).text.inputValue());
  return notesOf(join(folder, 'score.txt'));
}

/** Notes down the time on the audio clock at which a recording's start would be heard. */
function watchRecordingStart(): void {
  const start = AudioBufferSourceNode.prototype.start;
  AudioBufferSourceNode.prototype.start = function (when = 0, offset?: number) {
    if (offset !== undefined) document.body.dataset.recordingAt = String(1000 * (when - offset));
    start.call(this, when, offset);
  };
}

/** Plays, and tells how far into the recording the score starts. */
async function offsetHeard(piano: Piano): Promise<number> {
  await piano.player.page.evaluate(watchRecordingStart);
  await piano.heard();
  await piano.player.press('Play');
  return (await piano.downbeat()) - Number(await piano.player.page.locator('body').getAttribute('data-recording-at'));
}

test('a MIDI file is heard by track, arranged three ways and opened in the editor, offline', async ({
  device,
  folder,
}) => {
  const player = await device({ path: '/piano/editor/mountain-king', prepare: ears });
  const [piano, tracks] = [new Piano(player), player.page.getByTestId('import-track')];
  await player.press('More');
  const midi = upload('king.MID', await player.download(player.control('Export as MIDI')));
  writeFileSync(join(folder, 'king.mid'), midi.buffer);
  const written = notesOf(songFile('mountain-king'));
  expect(notesOf(join(folder, 'king.mid'))).toEqual(written);

  await player.offlineReady();
  await player.setOffline(true);
  await player.open('/piano');
  await player.press('Import music');
  await choose(player, midi);
  await expect(tracks).toHaveCount(2);
  await expect(player.field('Key').locator(':checked')).toHaveText(/\(detected\)/);
  await player.field('Keyboard').selectOption('MIDI, 88 keys');
  await player.field('Full').check();
  await expect.poll(() => noteCount(player)).toBe(written.length);
  await player.field('Easy').check();
  await expect.poll(() => noteCount(player)).toBeLessThan(0.8 * written.length);
  await tracks.last().getByRole('button').click();
  await expect.poll(async () => (await piano.heard()).some((sound) => !sound.isClick)).toBe(true);
  for (const menu of await tracks.getByRole('combobox').all()) await menu.selectOption('Not used');
  await expect(player.page.getByRole('alert')).toContainText('at least one track');
  await expect(player.control('Open in the editor')).toBeDisabled();

  await tracks.first().getByRole('combobox').selectOption('Right hand');
  await player.field('Keyboard').selectOption('MIDI, 25 keys');
  await player.field('Key').selectOption('G major, E minor');
  await player.press('Open in the editor');
  await expect(piano.text).toHaveValue(/1=G.*\{boss\}/s);
  await expect(piano.text).toHaveValue(/\{(monster|beam|volley)\}/);
  await expect(player.field('Record name')).toHaveValue('king');
  const pitches = (await notesInEditor(player, folder)).map((note) => note.pitch);
  expect(Math.max(...pitches) - Math.min(...pitches)).toBeLessThan(25);

  await player.press('More');
  await player.field('Open a file').setInputFiles(upload('cut.mid', midi.buffer.subarray(0, -300)));
  await expect(player.page.getByText(/is cut short, so notes may be missing/)).toBeVisible();
});

test('dropped MusicXML opens, and files without music are refused by their cause', async ({ device, folder }) => {
  const player = await device({ path: '/piano/import' });
  const notes = [...'CDEF'].map(
    (step) => `<note><pitch><step>${step}</step><octave>4</octave></pitch><duration>1</duration></note>`,
  );
  const xml = `<score-partwise><movement-title>&lt;i&gt;Steps</movement-title>
    <part-list><score-part id="a"><part-name>Flute</part-name></score-part></part-list>
    <part id="a"><measure><attributes><divisions>1</divisions></attributes>${notes.join('')}</measure>
    </part></score-partwise>`;
  const licence = await player.page.request.get(
    player.origin + (await player.control('Apache License 2.0').getAttribute('href')),
  );
  expect(await licence.text()).toMatch(/Spotify AB.*Apache License/s);
  let seed = 1;
  const noise = Float32Array.from({ length: 66_000 }, () => (seed = (seed * 48_271) % 2_147_483_647) / 2 ** 32 - 0.25);
  const refused: [Upload, string][] = [
    [upload('cut.musicxml', xml.slice(0, 300)), 'cut short'],
    [upload('bomb.xml', `<!DOCTYPE a [<!ENTITY a "aa">]>${xml.replace('Steps', '&a;')}`), 'entities'],
    [upload('song.mp3', 'no sound at all'), 'cannot decode'],
    [wav('quiet.wav', new Float32Array(66_000)), 'is silent'],
    [wav('hiss.wav', noise), 'has noise'],
    [wav('long.wav', new Float32Array(8000 * 910), 8000), '15 minutes'],
  ];
  for (const [file, cause] of refused) {
    await choose(player, file);
    await expect(player.page.getByRole('alert')).toHaveText(new RegExp(`${file.name}.*${cause}`));
  }
  const dataTransfer = await player.page.evaluateHandle((text) => {
    const data = new DataTransfer();
    data.items.add(new File([text], 'steps'));
    return data;
  }, xml);
  await player.page.locator('.piano-drop').dispatchEvent('drop', { dataTransfer });
  await expect(player.page.getByRole('heading', { name: '<i>Steps' })).toBeVisible();
  await expect(player.page.getByTestId('import-track')).toContainText('FluteNotes: 4 · C4–F4');
  await expect(player.page.getByText('0:00 / 0:02')).toBeVisible();
  await player.press('Open in the editor');
  expect((await notesInEditor(player, folder)).map((note) => note.pitch)).toEqual([60, 62, 64, 65]);
});

test('a score says what it leaves out, and a text in letters opens in the editor', async ({ device, folder }) => {
  const player = await device({ path: '/piano/import' });
  const half = (more: string) =>
    `<note>${more}<pitch><step>C</step><octave>4</octave></pitch><duration>2</duration></note>`;
  const xml = `<score-partwise><part><measure>${half('') + half('<cue/>')}</measure></part></score-partwise>`;
  await choose(player, upload('cue.musicxml', xml));
  await expect(player.page.getByText('marked as silent were left out: 1, the first in bar 1')).toBeVisible();
  await choose(player, upload('letters.txt', 'G E F# D |'));
  expect((await notesInEditor(player, folder)).map((note) => note.pitch)).toEqual([67, 64, 66, 62]);
  await expect(player.page.getByRole('alert')).toHaveCount(0);
});

test('a recording becomes a draft that it backs in time, and never leaves the device', async ({
  device,
  server,
  folder,
}) => {
  const player = await device({ user: 'ada', prepare: ears });
  const piano = new Piano(player);
  await player.offlineReady();
  await player.setOffline(true);
  await player.open('/piano/import');
  await choose(
    player,
    wav('long.wav', plucked(quarters(...Array.from({ length: 1200 }, (_, index) => 60 + (index % 12))), 0, 8000), 8000),
  );
  await expect(player.page.locator('progress[value]')).toBeVisible();
  await player.press('Cancel');
  await expect.poll(() => player.page.workers().length).toBe(0);

  await choose(player, RECORDING);
  await expect(player.page.getByText('This is a draft by ear')).toBeVisible();
  await expect(player.page.getByText('It stays on this device and is never uploaded')).toBeVisible();
  await player.press('Open in the editor');
  const notes = await notesInEditor(player, folder);
  expect(notes.map((note) => note.pitch)).toEqual(TUNE.map((note) => note.pitch));
  await player.saveAs('tune');
  await player.visit('/piano/play/song%2Ftune');
  await expect(player.page.getByTestId('piano-recording')).toContainText('“tune.wav”, which stays on this device');
  await player.setOffline(false);
  await player.expectSync('synced');
  const stored = await (await server.account('ada')).records('piano');
  expect(JSON.stringify(stored).length).toBeLessThan(1000);
  for (const [index, note] of notes.entries()) {
    const heardAt = stored[0].body.recording.offset_ms + note.start_ms;
    expect(Math.abs(heardAt - 1000 - TUNE[index].start_ms)).toBeLessThan(40);
  }

  const other = await device({ user: 'ada', prepare: ears });
  await other.visit('/piano/play/song%2Ftune');
  await expect(other.page.getByTestId('piano-recording')).toContainText('not on this device');
  await other.press('Listen');
  await expect(new Piano(other).figures).not.toHaveAttribute('data-combo', '0');
  await piano.expectPhase('ready');
});

/** Pass this as a device's `prepare`. It records the samples that go to a worker, and the size of each decoded file. */
function tapDecoding(): void {
  const [post, decode, taps] = [
    Worker.prototype.postMessage,
    BaseAudioContext.prototype.decodeAudioData,
    { samples: [] as number[], sizes: [] as number[] },
  ];
  Object.assign(window, { taps });
  Worker.prototype.postMessage = function (message: [string, unknown]) {
    if (message[1] instanceof Float32Array) taps.samples = taps.samples.concat([...message[1]]);
    post.call(this, message);
  };
  BaseAudioContext.prototype.decodeAudioData = function (bytes) {
    taps.sizes.push(bytes.byteLength);
    return decode.call(this, bytes);
  };
}

/** Measures how the samples that reached the worker differ from the file decoded whole, as a share of its energy. */
async function compareWithWhole(bytes: number[]): Promise<{ sizes: number[]; error: number }> {
  const { samples, sizes } = (window as any).taps;
  const [heard, decoded] = [samples.splice(0), sizes.splice(0)];
  const whole = (
    await new OfflineAudioContext(1, 1, 22_050).decodeAudioData(new Uint8Array(bytes).buffer)
  ).getChannelData(0);
  const energy = (of: (sample: number, at: number) => number) =>
    whole.reduce((sum, sample, at) => sum + of(sample, at) ** 2, 0);
  sizes.length = 0;
  return { sizes: decoded, error: energy((sample, at) => sample - (heard[at] ?? 0)) / energy((sample) => sample) };
}

test('MP3, Ogg, Opus, FLAC, M4A and WAV are decoded a slice at a time, WebM whole, to the same notes', async ({
  device,
}) => {
  const player = await device({ path: '/piano/import', prepare: tapDecoding });
  // Some builds of Chromium have no AAC.
  const hasAac = await player.page.evaluate(() => new Audio().canPlayType('audio/mp4; codecs="mp4a.40.2"') !== '');
  for (const name of ['mp3', 'ogg', 'opus', 'flac', ...(hasAac ? ['m4a'] : []), 'wav', 'webm']) {
    const bytes =
      name === 'wav' ? RECORDING.buffer : readFileSync(new URL(`../fixtures/sound/tune.${name}`, import.meta.url));
    await choose(player, upload(name, bytes));
    await expect(player.page.getByRole('heading', { name, exact: true })).toBeVisible();
    await expect(player.page.getByTestId('import-track').first()).toContainText('Notes: 12 · F♯4–D5');
    const { sizes, error } = await player.page.evaluate(compareWithWhole, [...bytes]);
    expect(
      sizes.map((size) => size < bytes.length),
      name,
    ).toEqual(name === 'webm' ? [false] : [true, true]);
    expect(error, name).toBeLessThan(0.02);
  }
});

test('a recording is attached to a hand-made score at an offset, and logging out asks before erasing it', async ({
  device,
}) => {
  const player = await device({ user: 'ada', prepare: ears });
  const piano = new Piano(player);
  await player.visit('/piano/editor');
  await piano.text.fill('1=G\n1 2 3 4');
  await player.press('More');
  await player.press('Recording');
  await player.field('Choose a recording').setInputFiles(RECORDING);
  const offset = player.field('Seconds into the recording at which the score starts');
  await offset.fill('soon');
  await offset.blur();
  await expect(player.dialog.getByRole('alert')).toContainText('Give seconds');
  await offset.fill('０,9 s');
  await offset.blur();
  await player.press('+100 ms');
  await expect(offset).toHaveValue('1');
  await player.page.keyboard.press('Escape');
  await player.saveAs('mine');
  await player.open('/piano/play/song%2Fmine');
  expect(await offsetHeard(piano)).toBeCloseTo(1000, 0);

  await player.visit('/piano/editor');
  await player.press('More');
  await player.press('Recording');
  await player
    .field('Choose a recording')
    .setInputFiles({ ...RECORDING, name: 'twin.wav', buffer: Buffer.from(RECORDING.buffer).fill(1, 50, 60) });
  await expect(player.dialog).toContainText('twin.wav');
  await player.visit('/settings');
  await player.press('Delete account');
  await expect(player.dialog.getByTestId('recording')).toHaveCount(2);
  await player.visit('/piano');
  await player.press('Log out');
  await expect(player.dialog).toContainText('logging out erases them');
  const row = player.dialog.getByTestId('recording').filter({ hasText: 'tune.wav' });
  expect((await player.download(player.control('Save as a file', row))).equals(RECORDING.buffer)).toBe(true);
  await player.dialog.locator('.danger').click();
  await expect(player.control('Log in')).toBeVisible();
  await expect.poll(() => player.storedText()).not.toContain('tune.wav');
});
