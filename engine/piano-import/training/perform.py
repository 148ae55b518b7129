"""This module renders generated music on many instruments, and adds drums, noise and a poor microphone."""

import subprocess
from pathlib import Path
from random import Random

import numpy as np
import pretty_midi
from scipy import signal

from compose import Composer, Note, without_overlaps
from voice import sing

RATE = 22_050
SECONDS = 12
SOUND_FONTS = [f"/usr/share/sounds/sf2/{name}.sf2" for name in ("FluidR3_GM", "FluidR3_GM", "TimGM6mb")]
# These General MIDI programs all sound at the written pitch.
STRUCK = [0, 0, 1, 2, 4, 5, 6, 11, 12, 24, 25, 26, 27, 46, 105, 107]
SUSTAINED = [21, 22, 40, 40, 41, 42, 48, 52, 53, 54, 56, 60, 65, 66, 68, 71, 73, 73, 74, 79, 80, 81, 85]


def drums(composer: Composer) -> pretty_midi.Instrument:
    kit, force = pretty_midi.Instrument(0, is_drum=True), composer.random.randint(60, 110)
    for half in range(2 * composer.beats):
        at = composer.lead_in + half * composer.beat / 2
        keys = [42, [36, 42, 38, composer.random.choice([36, 42, 45, 46, 49])][half % 4]]
        kit.notes += [pretty_midi.Note(force, key, at, at + 0.1) for key in set(keys)]
    return kit


def sampled(composer: Composer, notes: list[Note], scratch: Path) -> np.ndarray:
    random, midi = composer.random, pretty_midi.PrettyMIDI(resolution=960)
    is_band, bend = random.random() < 0.55, random.choice([0, 0, random.randint(-1200, 1200)])
    for is_tune, programs in [(True, STRUCK + SUSTAINED), (False, [*STRUCK, 0, 0, 0, 48])]:
        part = pretty_midi.Instrument(random.choice(programs) if is_band else 0)
        part.notes = [pretty_midi.Note(it.force, it.pitch, it.start, it.end) for it in notes if it.is_tune == is_tune]
        part.pitch_bends = [pretty_midi.PitchBend(bend, 0)]
        vibrato = random.choice([0, 40, 100]) if part.program in SUSTAINED else 0
        reverb = random.choice([0, 0, 40, 110])
        part.control_changes = [pretty_midi.ControlChange(1, vibrato, 0), pretty_midi.ControlChange(91, reverb, 0)]
        midi.instruments.append(part)
    if is_band and random.random() < 0.35:
        midi.instruments.append(drums(composer))
    score, sound = scratch.with_suffix(".mid"), scratch.with_suffix(".raw")
    midi.write(str(score))
    command = f"fluidsynth -niq -g 0.6 -r {RATE} -T raw -O float -o synth.dynamic-sample-loading=1 -F".split()
    subprocess.run([*command, sound, random.choice(SOUND_FONTS), score], check=True, capture_output=True)
    return np.fromfile(sound, "<f4").reshape(-1, 2).mean(axis=1)[: SECONDS * RATE]


def additive(random: Random, notes: list[Note]) -> np.ndarray:
    """Synthesises the notes with a random timbre, from a bare sine wave to a buzz, either plucked or steady."""
    samples, slope = np.zeros((SECONDS + 1) * RATE), random.uniform(1, 2)
    partials = range(1, random.choice([2, 2, 4, 7, 12]), random.choice([1, 1, 2]))
    attack, decay = random.choice([0.002, 0.01, 0.03]), random.choice([0, 1, 3, 6])
    release = random.uniform(0.005, 0.05)
    for note in notes:
        time, hertz = np.arange(int((note.end - note.start) * RATE)) / RATE, pretty_midi.note_number_to_hz(note.pitch)
        wave = sum(np.sin(2 * np.pi * it * hertz * time) / it**slope for it in partials if it * hertz < RATE / 2)
        shape = np.minimum(1, np.minimum(time / attack, time[::-1] / release)) * np.exp(-decay * time)
        samples[int(note.start * RATE) :][: len(time)] += wave * shape * (note.force / 127) ** 2 / 8
    return samples[: SECONDS * RATE]


def noise(random: Random, length: int) -> np.ndarray:
    """Returns noise between white and brown, sometimes with mains hum. Its power is 1."""
    spectrum = np.fft.rfft(np.random.default_rng(random.getrandbits(32)).normal(size=length))
    hiss = np.fft.irfft(spectrum / (np.arange(len(spectrum)) + 100) ** random.random(), length)
    phase = 2 * np.pi * random.choice([50, 60]) * np.arange(length) / RATE
    hum = sum(random.random() / partial * np.sin(partial * phase) for partial in range(1, 8))
    both = hiss / hiss.std() + random.choice([0, 0, 3, 30]) * hum
    return both / both.std()


def played(seed: int, scratch: Path) -> tuple[np.ndarray, list[Note]]:
    random = Random(seed)
    if random.random() < 0.03:
        return noise(random, SECONDS * RATE) / 20, []
    composer = Composer(random, SECONDS)
    notes = composer.piece()
    samples = additive(random, notes) if random.random() < 0.12 else sampled(composer, notes, scratch)
    return recorded(random, samples), notes


def sung(seed: int, scratch: Path) -> tuple[np.ndarray, list[Note]]:
    random = Random(f"sung {seed}")
    composer = Composer(random, SECONDS, fastest=100)
    tune = composer.tune([[0]], random.randint(-7, 8))
    samples = sing(random, tune, SECONDS, RATE) / 20
    if random.random() < 0.5:
        return recorded(random, samples), tune
    chords = without_overlaps(composer.accompaniment(-3, 1) + composer.accompaniment(-1, random.choice([1, 3])))
    band = sampled(composer, chords, scratch)
    samples[: len(band)] += band / band.std() * random.uniform(0.015, 0.06)
    return recorded(random, samples), without_overlaps(tune + chords)


def recorded(random: Random, samples: np.ndarray) -> np.ndarray:
    if random.random() < 0.25:
        band = [random.uniform(40, 250), random.uniform(2500, 9000)]
        samples = signal.sosfilt(signal.butter(2, band, "bandpass", fs=RATE, output="sos"), samples)
    if random.random() < 0.3:
        samples = samples + noise(random, len(samples)) * samples.std() * 10 ** -random.uniform(0.8, 2.5)
    if random.random() < 0.6:
        samples = np.round(samples * 2**15) / 2**15
    return samples
