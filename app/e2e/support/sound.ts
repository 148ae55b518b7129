// Sound files with known notes.
import type { Note } from './piano';

export interface Upload {
  name: string;
  mimeType: string;
  buffer: Buffer;
}

/** Makes a 16-bit WAV file from samples between -1 and 1. Every channel is the same. */
export function wav(name: string, samples: Float32Array, rate = 22_050, channels = 1): Upload {
  const [buffer, frame] = [Buffer.alloc(44 + 2 * channels * samples.length), 2 * channels];
  buffer.write('RIFF....WAVEfmt ....................data');
  const fields = [
    [4, buffer.length - 8],
    [16, 16],
    [20, 1 + (channels << 16)],
    [24, rate],
    [28, frame * rate],
    [32, frame + (16 << 16)],
    [40, buffer.length - 44],
  ];
  for (const [at, value] of fields) buffer.writeUInt32LE(value, at);
  for (let at = 44; at < buffer.length; at += 2)
    buffer.writeInt16LE(32_767 * Math.max(-1, Math.min(1, samples[Math.floor((at - 44) / frame)])), at);
  return { name, mimeType: 'audio/wav', buffer };
}

/** Makes the samples of plucked tones, after `leadMs` of silence. */
export function plucked(notes: Note[], leadMs: number, rate = 22_050): Float32Array {
  const at = (ms: number) => Math.round((ms * rate) / 1000);
  const samples = new Float32Array(
    at(leadMs + Math.max(...notes.map((note) => note.start_ms + note.duration_ms)) + 500),
  );
  for (const { start_ms, duration_ms, pitch } of notes) {
    const [first, length, turn] = [
      at(leadMs + start_ms),
      at(duration_ms),
      (2 * Math.PI * 440 * 2 ** ((pitch - 69) / 12)) / rate,
    ];
    for (let index = 0; index < length; index++) {
      const tone = Math.sin(turn * index) + 0.4 * Math.sin(2 * turn * index) + 0.15 * Math.sin(3 * turn * index);
      samples[first + index] +=
        0.25 * tone * Math.exp((-3 * index) / rate) * Math.min(1, index / at(3), (length - index) / at(30));
    }
  }
  return samples;
}
