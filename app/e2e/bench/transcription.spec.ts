// Transcribing a five-minute song in the browser: how long it takes, and how much memory.
import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures';
import { notesOf, songFile } from '../support/piano';
import { Player } from '../support/player';
import { plucked, wav } from '../support/sound';
import { Chromium } from './chromium';

const [SECONDS, RATE, TARGET_SPEED, TARGET_MIB] = [300, 44_100, 5, 256];

/** The ids of the processes that run pages of a profile. */
function renderers(profile: string): string[] {
  const isRenderer = (id: string) => {
    try {
      const line = readFileSync(`/proc/${id}/cmdline`, 'utf8');
      return line.includes('--type=renderer') && line.includes(profile);
    } catch {
      return false;
    }
  };
  return readdirSync('/proc').filter(isRenderer);
}

const mib = (id: string, field: string) => Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${id}/status`, 'utf8'))![1]) / 1024;

for (const ending of ['wav', 'mp3', 'm4a', 'ogg', 'flac']) {
  test(`five minutes of stereo ${ending}`, async ({ server, folder }) => {
    test.setTimeout(400_000);
    const tune = notesOf(songFile('fur-elise'));
    const length = Math.max(...tune.map((note) => note.start_ms + note.duration_ms));
    const notes = Array.from({ length: Math.ceil((1000 * SECONDS) / length) }, (_, turn) => tune.map((note) => ({ ...note, start_ms: note.start_ms + turn * length })));
    const [source, file, profile] = [join(folder, 'source.wav'), join(folder, `song.${ending}`), join(folder, 'profile')];
    writeFileSync(source, wav('', plucked(notes.flat(), 0, RATE).subarray(0, SECONDS * RATE), RATE, 2).buffer);
    execFileSync('ffmpeg', ['-loglevel', 'error', '-i', source, file]);

    const browser = await Chromium.start(profile);
    const player = new Player(browser.page, server.url);
    await player.open('/piano/import');
    await player.offlineReady();
    const before = renderers(profile).map((id) => ({ id, resident: mib(id, 'VmRSS') }));
    // This resets the high-water mark.
    for (const { id } of before) writeFileSync(`/proc/${id}/clear_refs`, '5');
    const session = await browser.page.context().newCDPSession(browser.page);
    const { result } = await session.send('Runtime.evaluate', { expression: 'document.querySelector("input[type=file]")' });
    const start = performance.now();
    // By its path, as the system's picker gives it.
    await session.send('DOM.setFileInputFiles', { files: [file], objectId: result.objectId });
    await expect(browser.page.getByTestId('import-summary')).toContainText('Notes', { timeout: 300_000 });
    const [seconds, added] = [(performance.now() - start) / 1000, Math.max(...before.map(({ id, resident }) => mib(id, 'VmHWM') - resident))];
    await browser.stop();
    console.log(`${ending}: ${seconds.toFixed(1)} s, ${(SECONDS / seconds).toFixed(1)} times real time (target ${TARGET_SPEED}); ${added.toFixed(0)} MiB more at the peak (target ${TARGET_MIB})`);
  });
}
