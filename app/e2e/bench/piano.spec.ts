// Piano Runner: the work of a frame, and how far judgement drifts from sound.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from '../support/fixtures';
import { Piano, ears, notesOf, songFile, type Heard } from '../support/piano';
import { Player } from '../support/player';
import { Chromium } from './chromium';

const [FRAME_TARGET_MS, DRIFT_TARGET_MS] = [4, 2];

type Stroke = { at: number; type: string; code: string };

const quantile = (values: number[], share: number) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];
const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;

/** A frame's work is all from its callback until a second callback of the same frame, the screen's update included. */
async function playAndTime(strokes: Stroke[]): Promise<{ frames: number[]; presses: number[]; accuracy?: string }> {
  const [ask, frames, presses, page] = [requestAnimationFrame, [] as number[], [] as number[], window as any];
  const clicks = () => (page.heard as Heard[]).filter((sound) => sound.isClick);
  page.heard.length = 0;
  document.querySelector<HTMLElement>('.piano-card > .primary')!.click();
  while (clicks().length < 2) await new Promise((resolve) => setTimeout(resolve, 20));
  window.requestAnimationFrame = (work) => {
    let start = 0;
    ask((time) => ((start = performance.now()), work(time)));
    return ask(() => frames.push(performance.now() - start));
  };
  const origin = clicks()[0].at + 4 * (clicks()[1].at - clicks()[0].at);
  for (const { at, type, code } of strokes) {
    const stamp = page.audio.getOutputTimestamp();
    const timeStamp = stamp.performanceTime + origin + at - 1000 * stamp.contextTime;
    await new Promise((resolve) => setTimeout(resolve, timeStamp - performance.now()));
    const start = performance.now();
    dispatchEvent(Object.defineProperty(new KeyboardEvent(type, { code }), 'timeStamp', { value: timeStamp }));
    if (type === 'keydown') presses.push(performance.now() - start);
  }
  return { frames, presses, accuracy: document.querySelector<HTMLElement>('[data-testid=piano-figures]')!.dataset.accuracy };
}

/**
 * Finds each onset in the sound that is really put out, and presses a key stamped with the moment at which it leaves
 * the speaker. What the game makes of those keys is in its result.
 */
async function playByEar(code: string): Promise<void> {
  const page = window as any;
  const [audio, tap] = [page.audio as AudioContext, (page.audio as AudioContext).createAnalyser()];
  tap.fftSize = 16_384;
  page.output.connect(tap);
  document.querySelector<HTMLElement>('.piano-card > .primary')!.click();
  const [samples, pause] = [new Float32Array(tap.fftSize), (ms: number) => new Promise((resolve) => setTimeout(resolve, ms))];
  for (let last = 0, heard = 0; !document.querySelector('[data-testid=piano-result]'); await pause(5)) {
    const now = audio.currentTime;
    tap.getFloatTimeDomainData(samples);
    const index = samples.findIndex((sample) => Math.abs(sample) > 0.03);
    const onset = now - (samples.length - index) / audio.sampleRate;
    if (now !== audio.currentTime || index < 8000 || onset < last + 0.5) continue;
    last = onset;
    if (++heard <= 4) continue;
    const stamp = audio.getOutputTimestamp();
    const timeStamp = stamp.performanceTime! + 1000 * (onset - stamp.contextTime!);
    for (const type of ['keydown', 'keyup']) dispatchEvent(Object.defineProperty(new KeyboardEvent(type, { code }), 'timeStamp', { value: timeStamp }));
  }
}

async function openSong(folder: string, url: string, text: string): Promise<[Chromium, Piano]> {
  const browser = await Chromium.start(join(folder, 'profile'));
  const piano = new Piano(new Player(browser.page, url));
  await piano.player.open('/');
  await piano.player.offlineReady();
  await browser.page.evaluate(ears);
  await browser.page.evaluate(() => {
    const connect = AudioNode.prototype.connect as (to: unknown) => AudioNode;
    AudioNode.prototype.connect = function (this: AudioNode, to: unknown) {
      if (to instanceof AudioDestinationNode && this instanceof WaveShaperNode) Object.assign(window, { output: this, audio: this.context });
      return connect.call(this, to);
    } as never;
  });
  await piano.compose('measured', text);
  await browser.page.keyboard.press('KeyQ');
  return [browser, piano];
}

const SONGS = {
  'the densest song of the campaign': { text: readFileSync(songFile('mountain-king'), 'utf8'), ms: Infinity },
  'a score of 50,000 notes, 16 a second': { text: `1=D tempo=160\nR: {boss} ${"(1 2 #2 3 5 6 7 1')__ ".repeat(4200)}\nL: ${'(1 5 3 5)_, '.repeat(4100)}`, ms: 30_000 },
};

for (const [name, { text, ms }] of Object.entries(SONGS)) {
  test(`frame work in ${name}`, async ({ server, folder }) => {
    test.setTimeout(300_000);
    const [browser, piano] = await openSong(folder, server.url, text);
    writeFileSync(join(folder, 'score.txt'), text);
    const strokes: Stroke[] = [];
    for (const { start_ms, duration_ms, pitch, hand } of notesOf(join(folder, 'score.txt')).filter((note) => note.start_ms < ms)) {
      const code = await piano.code(pitch, hand);
      strokes.push({ at: start_ms, type: 'keydown', code }, { at: start_ms + duration_ms - 20, type: 'keyup', code });
    }
    const { result } = await browser.measure(playAndTime, strokes.toSorted((a, b) => a.at - b.at));
    await browser.stop();
    if (Number(result.accuracy) < 9500) throw new Error(`the song was played at ${result.accuracy} of 10000`);
    for (const [what, times] of [['frames', result.frames], ['key presses', result.presses]] as const) {
      const [median, high, longest] = [0.5, 0.99, 1].map((share) => quantile(times, share));
      console.log(`${times.length} ${what}: median ${median.toFixed(1)} ms, 99th percentile ${high.toFixed(1)} ms (target ${FRAME_TARGET_MS}, ratio ${(FRAME_TARGET_MS / high).toFixed(1)}), longest ${longest.toFixed(1)} ms`);
    }
  });
}

/** The times of a result's presses. */
function pressTimes(inputs: string): number[] {
  const [bytes, times] = [[...Buffer.from(inputs, 'base64')], [] as number[]];
  for (let at = -280; bytes.length > 0; ) {
    const gap = bytes.splice(0, bytes.findIndex((byte) => byte < 128) + 1);
    at += gap.reduceRight((sum, byte) => 128 * sum + (byte % 128), 0);
    if (bytes.shift()! >= 128) times.push(at);
  }
  return times;
}

test('drift between sound and judgement over five minutes', async ({ server, folder }) => {
  test.setTimeout(420_000);
  const [browser, piano] = await openSong(folder, server.url, `1=C tempo=60\nhands: right\nR: ${'1__ 0_. '.repeat(301)}\nL: ${'5__ 0_. '.repeat(301)}`);
  await browser.measure(playByEar, await piano.code(60));
  const player = new Player(browser.page, server.url);
  await player.visit('/library');
  const { records } = JSON.parse(String(await player.download(player.control('Export all'))));
  await browser.stop();
  const errors = pressTimes(records.find((record: { kind: string }) => record.kind === 'piano').body.inputs).map((at) => at - 1000 * Math.round(at / 1000));
  if (errors.length < 280) throw new Error(`only ${errors.length} of 301 notes were heard`);
  const spans = Array.from({ length: 10 }, (_, index) => mean(errors.slice((index * errors.length) / 10, ((index + 1) * errors.length) / 10)));
  const drift = Math.max(...spans) - Math.min(...spans);
  console.log(`${errors.length} notes, judged ${mean(errors).toFixed(2)} ms after they were heard on average, and 99 % within ${quantile(errors.map((error) => Math.abs(error - mean(errors))), 0.99).toFixed(1)} ms of that`);
  console.log(`drift, as the range of the means of ten spans: ${drift.toFixed(2)} ms (target ${DRIFT_TARGET_MS}); last minus first ${(spans[9] - spans[0]).toFixed(2)} ms`);
});
