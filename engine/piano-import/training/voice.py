"""This module synthesises a rough singer.

Unlike a sampled voice, it slides between notes, wavers, changes its vowel and breaks off for consonants.
"""

from random import Random

import numpy as np
from scipy.ndimage import gaussian_filter1d

from compose import Note

# The curves of pitch, level and vowel have a point for each millisecond.
CURVE_RATE = 1000
# Each resonance of the mouth has a lowest frequency, a highest frequency and a width, all in hertz.
FORMANTS = [(280, 850, 90), (800, 2300, 130), (2400, 3100, 200)]
HIGHEST_HZ = 5000


def sing(random: Random, notes: list[Note], seconds: int, rate: int) -> np.ndarray:
    """Returns the samples of a tune. The notes must be in order, and must not overlap."""
    count, generator = seconds * CURVE_RATE, np.random.default_rng(random.getrandbits(32))
    pitch, level, hiss = np.full(count, float(notes[0].pitch)), np.zeros(count), np.zeros(count)
    vowels = np.full((len(FORMANTS), count), 500.0)
    depth, speed, tuning = random.choice([0, 0.2, 0.4, 0.7]), random.uniform(4.5, 6.5), random.uniform(-0.2, 0.2)
    for note in notes:
        start, end = int(note.start * CURVE_RATE), int(note.end * CURVE_RATE) + 2
        time, lead = np.arange(count - start) / CURVE_RATE, max(0, start - random.randint(30, 80))
        scoop = random.choice([0, 0, random.uniform(-2, 0.5)]) * np.exp(-time / random.uniform(0.02, 0.06))
        vibrato = depth * np.minimum(time / 0.4, 1) * np.sin(2 * np.pi * speed * time)
        # A note that repeats the last one can only be heard by its consonant.
        if abs(pitch[start] - note.pitch) < 0.9 or random.random() < 0.5:
            level[lead:start] *= random.choice([0, 0, 0.25])
            hiss[lead:start] = random.choice([0, 0.03, 0.15])
        pitch[start:] = note.pitch + tuning + np.clip(random.gauss(0, 0.15), -0.25, 0.25) + scoop + vibrato
        level[start:end] = (note.force / 127) ** 2 * np.exp(random.uniform(-1.5, 0.5) * time[: end - start])
        vowels[:, start:] = [[random.uniform(low, high)] for low, high, _ in FORMANTS]

    def wander(smoothness: float) -> np.ndarray:
        curve = gaussian_filter1d(generator.normal(size=count), smoothness)
        return curve / curve.std()

    def per_sample(curve: np.ndarray) -> np.ndarray:
        return np.interp(np.arange(seconds * rate) * CURVE_RATE / rate, np.arange(count), curve)

    pitch = gaussian_filter1d(pitch, random.uniform(10, 35)) + random.uniform(0.05, 0.2) * wander(50) + 0.04 * wander(4)
    level = gaussian_filter1d(level, random.uniform(6, 18)) * np.exp(0.2 * wander(40))
    hertz, vowels, slope = 440 * 2 ** ((pitch - 69) / 12), gaussian_filter1d(vowels, 30), random.uniform(0.7, 1.8)
    phase, samples = np.cumsum(per_sample(hertz)) * 2 * np.pi / rate, np.zeros(seconds * rate)
    for partial in range(1, min(30, int(HIGHEST_HZ / np.median(hertz))) + 1):
        peaks = (
            1 / np.hypot(1, (partial * hertz - vowel) / width)
            for vowel, (*_, width) in zip(vowels, FORMANTS, strict=True)
        )
        samples += per_sample(level * (0.1 + sum(peaks)) / partial**slope) * np.sin(partial * phase)
    breath = per_sample(gaussian_filter1d(hiss, 8) + random.uniform(0, 0.03) * level)
    return samples / samples.std() + breath * generator.normal(size=len(samples)) * 4
