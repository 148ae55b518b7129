// Piano Runner in play: keys, touch, MIDI, pauses, practice, options and sound.
import { expect, test } from '../support/fixtures';
import { Piano, ears, notesOf, quarters, songFile } from '../support/piano';

const accuracy = async (piano: Piano) => Number(await piano.figures.getAttribute('data-accuracy'));

async function practise(piano: Piano, choose: () => Promise<unknown>): Promise<void> {
  await piano.player.press('Practise');
  await choose();
  await piano.player.press('Start');
}

async function expectWaiting(piano: Piano): Promise<void> {
  await expect(piano.player.page.getByTestId('piano-course')).toHaveAttribute('data-waiting', 'true');
}

test('Ode to Joy is played offline with real keys, and its result is watched again after a reload', async ({ device }) => {
  const player = await device({ path: '/', prepare: ears });
  const piano = new Piano(player);
  await player.offlineReady();
  await player.setOffline(true);
  await player.open('/piano');
  await player.press('Ode to Joy');
  await piano.perform('Play', notesOf(songFile('ode-to-joy')).filter((note) => note.hand === 'right'));
  await expect(piano.result).toContainText(/Cleared.*A new best.*Miss0Wrong0Combo62/);
  await expect(piano.result.getByRole('img', { name: '3 stars' })).toBeVisible();
  const played = await accuracy(piano);

  await player.open('/piano');
  await expect(player.page.getByTestId('piano-song').first().getByRole('img', { name: '3 stars' })).toBeVisible();
  await player.press('Continue');
  await expect(player.page.getByRole('heading', { level: 1 })).toHaveText('Twinkle, Twinkle, Little Star');
  await piano.expectPhase('playing');
  await player.open('/piano/scores/ode-to-joy');
  await player.press('Replay');
  await player.field('Position').fill('35');
  await player.press('Play');
  await piano.expectPhase('over');
  await expect(piano.figures).toHaveAttribute('data-combo', '62');
  expect(await accuracy(piano)).toBe(played);
});

test('the result shows lateness and the weakest bar, which one tap loops more slowly', async ({ device }) => {
  const piano = new Piano(await device({ prepare: ears }));
  await piano.compose('scale', '1=C\n1 2 3 4 | 5 4 3 2 | 1 2 3 4 | 5 4 3 2 |');
  await piano.perform('Play', quarters(60, 62, 64, 65, 67, 65, 64, 62, 60, 62, 64, 65, 67, 65, 64, 62).toSpliced(9, 2), 70);
  await expect(piano.result).toContainText(/Perfect0Great14Good0Miss2.*(6[5-9]|7[0-5]) ms late on average/);
  await expect(piano.result.locator('rect.grade-1:not([data-count="0"])').first()).toBeVisible();
  await piano.result.getByRole('button').first().click();
  await expect(piano.player.page.getByText('Right hand · Bars 2–3 · 80% tempo · Last time 0.0%')).toBeVisible();
  await piano.expectPhase('playing');
});

test('silence runs out of health, and leaves no record', async ({ device }) => {
  const piano = new Piano(await device());
  await piano.compose('short', '1\n1234567812345678 1234567812345678');
  await piano.player.press('Play');
  await expect(piano.result).toContainText('Out of health');
  await expect(piano.figures).toHaveAttribute('data-health', '0');
  await piano.player.expectSync('local', 1);
});

test('the lesson waits at each note, through obstacles and a boss, and leads to the first song', async ({ device }) => {
  const player = await device({ path: '/' });
  const [piano, tips] = [new Piano(player), new Set<string>()];
  await player.press('Learn');
  for (const { pitch, hand } of notesOf(songFile('first-steps'))) {
    const code = await piano.code(pitch, hand);
    await expectWaiting(piano);
    await expect(piano.key(pitch, hand)).toHaveAttribute('data-state', /due|down/);
    tips.add((await player.page.locator('.piano-tip').textContent())!);
    await player.page.keyboard.up(code);
    await player.page.keyboard.down(code);
    await player.page.waitForTimeout(250);
  }
  await expect(piano.result).toContainText('Cleared100%');
  expect(tips.size).toBe(6);
  await player.press('Next');
  await expect(player.page).toHaveURL(/ode-to-joy$/);
});

test('a phone plays a chord of two hands with three fingers', async ({ device }) => {
  const player = await device({ viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true, prepare: ears });
  const piano = new Piano(player);
  await piano.compose('chord', '1=C\nR: [1 #4]\nL: 5,');
  await expect(piano.key(66)).toHaveText('F♯');
  await practise(piano, () => player.dialog.getByLabel('Wait for me').check());
  await expectWaiting(piano);
  const boxes = await Promise.all([piano.key(60), piano.key(66), piano.key(55, 'left')].map((key) => key.boundingBox()));
  const touchPoints = boxes.map((box, id) => ({ id, x: box!.x + box!.width / 2, y: box!.y + 0.8 * box!.height }));
  await (await player.page.context().newCDPSession(player.page)).send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints });
  await expect(player.page.locator('[data-state=down]')).toHaveCount(3);
  await expect(piano.result).toContainText('Perfect3');
});

test('a MIDI keyboard plays, and a note-on without velocity lets go', async ({ device }) => {
  const prepare = () => {
    const port = { name: 'Stage 88', onmidimessage: (_event: Event) => {} };
    const access = Object.assign(new EventTarget(), { inputs: new Map([['1', port]]) });
    Object.assign(navigator, { requestMIDIAccess: async () => access });
    Object.assign(window, { midi: (data: number[]) => port.onmidimessage(new MessageEvent('midimessage', { data: new Uint8Array(data) })) });
  };
  const player = await device({ prepare });
  const [piano, send] = [new Piano(player), (...data: number[]) => player.page.evaluate((bytes) => (window as any).midi(bytes), data)];
  await piano.compose('long', '1=C\n3 - - -');
  await player.press('Options');
  await player.field('Keys').check();
  await player.field('Use a MIDI keyboard').check();
  await expect(player.dialog).toContainText('Listening to Stage 88.');
  await player.page.reload();
  await practise(piano, () => player.dialog.getByLabel('Wait for me').check());
  await expectWaiting(piano);
  for (const channel of [0x90, 0x91]) await send(channel, 64, 90);
  await expect(piano.figures).toHaveAttribute('data-accuracy', '10000');
  await expect(piano.key(64)).toHaveAttribute('data-state', 'down');
  await send(0x91, 64, 0);
  await expect(piano.result).toContainText(/66\.6%.*Perfect1/);
});

test('hiding the page pauses, and resuming counts in with the metronome at the chosen tempo', async ({ device }) => {
  const player = await device({ path: '/piano/play/ode-to-joy', prepare: ears });
  const piano = new Piano(player);
  await practise(piano, async () => {
    await player.field('Tempo').fill('50');
    await player.field('Metronome').check();
    await player.field('No fail').check();
  });
  await expect(piano.figures).not.toHaveAttribute('data-health', '1000');
  const clicks = (await piano.heard()).filter((sound) => sound.isClick).map((click) => click.at);
  expect(clicks.slice(1, 6).map((at, index) => Math.round(at - clicks[index]))).toEqual([1111, 1111, 1111, 1111, 1111]);
  await player.page.evaluate(() => {
    Object.defineProperty(document, 'hidden', { value: true, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  });
  await piano.expectPhase('paused');
  await piano.heard();
  const health = (await piano.figures.getAttribute('data-health'))!;
  await player.page.waitForTimeout(1500);
  expect(await piano.heard()).toEqual([]);
  await player.press('Resume');
  await player.page.waitForTimeout(2500);
  await expect(piano.figures).toHaveAttribute('data-health', health);
  expect((await piano.heard()).slice(0, 3).map((sound) => sound.isClick)).toEqual([true, true, true]);
  await expect(piano.figures).not.toHaveAttribute('data-health', health);
});

test('each option changes the picture, the start delay holds the music back, and keys can be rebound', async ({ device }) => {
  const player = await device({ path: '/piano/play/ode-to-joy', prepare: ears });
  const piano = new Piano(player);
  await practise(piano, () => player.field('From bar').fill('5'));
  await player.press('Pause');
  await player.press('Options');
  for (const name of ['Judgement line', 'Scroll speed', 'Far layer', 'Middle layer', 'Near layer']) {
    const before = await piano.picture();
    await player.field(name).fill('55');
    await expect.poll(() => piano.picture(), name).not.toBe(before);
  }
  await player.field('Start delay').fill('4');
  await player.field('Keys').check();
  await player.press('Y', player.dialog);
  await player.page.keyboard.press('KeyA');
  await player.page.reload();
  await player.press('Play');
  await expect(piano.key(64).locator('> b')).toHaveText('A');
  await player.page.keyboard.down('KeyA');
  await expect(piano.key(64)).toHaveAttribute('data-state', 'down');
  await player.page.waitForTimeout(2000);
  expect((await piano.heard()).map((sound) => sound.isClick)).toEqual([false]);
});

test('tapping along measures an offset, which then makes late keys perfect', async ({ device }) => {
  const player = await device({ prepare: ears });
  const piano = new Piano(player);
  await piano.compose('four', '1=C\n1 2 3 4');
  await player.press('Options');
  await player.field('Timing').check();
  await player.press('Tap along to the sound');
  const [beat, browser] = [await piano.downbeat(), await player.page.context().newCDPSession(player.page)];
  for (let tap = 0; tap < 16; tap++) {
    const timestamp = (await piano.wallTime(beat + 750 * (tap - 5) + 170 + (tap % 3) * 10)) / 1000;
    await browser.send('Input.dispatchKeyEvent', { type: 'keyDown', code: 'KeyJ', timestamp });
  }
  await expect(player.field('Audio offset')).toHaveValue(/^1[78]\d$/);
  await expect(player.field('Display offset')).toHaveValue('0');
  await player.page.reload();
  await piano.perform('Play', quarters(60, 62, 64, 65), 180);
  await expect(piano.result).toContainText('Perfect4');
});

test('rendered offline, what is listened to has its pitches at its times', async ({ device }) => {
  // The app plays into an offline context, whose clock is the page's.
  const prepare = () => {
    class Recorder extends OfflineAudioContext {
      private readonly since = performance.now();
      constructor() {
        super(1, 20 * 44_100, 44_100);
        Object.defineProperties(this, { state: { value: 'running' }, currentTime: { get: () => (performance.now() - this.since) / 1000 } });
        Object.assign(window, { recorder: this });
      }
    }
    Object.assign(window, { AudioContext: Recorder });
  };
  const piano = new Piano(await device({ prepare }));
  await piano.compose('heard', "1=C\nR: 1 0 #4 0 | 6' 0 0 0 |\nL: 0 0 0 0 | 0 0 [5,, 3,] 0 |");
  await piano.player.page.reload();
  await piano.player.press('Listen');
  await piano.expectPhase('ready');
  const notes = await piano.player.page.evaluate(async () => {
    const samples = (await ((window as any).recorder as OfflineAudioContext).startRendering()).getChannelData(0);
    const onsets: number[] = [];
    samples.forEach((sample, index) => Math.abs(sample) > 0.03 && index > (onsets.at(-1) ?? -1e9) + 40_000 && onsets.push(index));
    const strength = (from: number, pitch: number) => {
      const turn = (2 * Math.PI * 440 * 2 ** ((pitch - 69) / 12)) / 44_100;
      const part = (wave: (angle: number) => number) => samples.subarray(from, from + 16_000).reduce((sum, sample, index) => sum + sample * wave(turn * index), 0);
      return Math.hypot(part(Math.sin), part(Math.cos));
    };
    return onsets.map((onset) => {
      const strengths = Array.from({ length: 60 }, (_, index) => strength(onset, 36 + index));
      const pitches = strengths.flatMap((found, index) => (found > 0.3 * Math.max(...strengths) ? [36 + index] : []));
      return { ms: (onset - onsets[0]) / 44.1, pitches };
    });
  });
  expect(notes.map((note) => note.pitches[0])).toEqual([60, 66, 81, 43]);
  expect(notes[3].pitches).toContain(52);
  notes.forEach((note, index) => expect(Math.abs(note.ms - 1000 * index)).toBeLessThan(3));
});
