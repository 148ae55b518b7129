"""This module computes the classifier's inputs for a key at a frame, and the answers that it should give.

This crate's src/transcribe/classifier/mod.rs must compute the same inputs.
"""

import numpy as np
from scipy.ndimage import maximum_filter1d

from compose import Note

FRAME_S = 256 / 22_050
KEYS, BANDS, LOWEST = 88, 103, 21
STARTING, SOUNDING, LEVEL, MOST_STARTING, LOUDEST, TREBLE = range(6)
FAINTEST_START = 60
TREBLE_BAND = 64
DEPTH = 96
MATCH_FRAMES = 5
# A key counts as held if it is still down this long after a frame.
HELD_S = 0.06

# Each patch lists planes, offsets in frames and offsets in keys. The classifier reads every combination of the three.
PATCHES = [
    ([STARTING], [-12, -8, -5, -3, -2, -1, 0, 1, 2, 3, 5, 8], [0]),
    ([SOUNDING, LEVEL], [-24, -16, -11, -8, -6, -4, -3, -2, -1, 0, 1, 2, 3, 4, 6, 8, 11, 14, 18, 24], [0]),
    ([STARTING], [-1, 1], [-28, -24, -19, -12, -7, -5, -2, -1, 1, 2, 7, 12, 19, 24]),
    ([SOUNDING], [-6, 3, 10], [-28, -24, -19, -12, -7, -5, -2, -1, 1, 2, 7, 12, 19, 24]),
    ([LEVEL], [-8, -4, -2, 0, 2, 5, 10, 16], [12, 19, 24]),
    ([LEVEL], [-5, 0, 4, 11], [-24, -19, -12, -2, -1, 1, 2, 7, 16, 28, 31, 34, 36]),
    ([MOST_STARTING, LOUDEST, TREBLE], [-8, -4, -2, -1, 0, 1, 2, 4, 8], [0]),
]
TAPS = np.array([(p, f, k) for planes, frames, keys in PATCHES for p in planes for f in frames for k in keys])
PAD = 40


def features(frames: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Returns the classifier's inputs for each row of `places`, which holds a frame and a key."""
    starting, sounding, levels = np.split(frames.astype(np.int16), [KEYS, 2 * KEYS], axis=1)
    planes = np.zeros((6, len(frames) + 2 * PAD, BANDS + 2 * PAD), np.int16)
    inner = planes[:, PAD:-PAD, PAD:-PAD]
    inner[STARTING, :, :KEYS], inner[SOUNDING, :, :KEYS], inner[LEVEL] = starting, sounding, levels
    inner[MOST_STARTING], inner[LOUDEST] = starting.max(axis=1)[:, None], levels.max(axis=1)[:, None]
    inner[TREBLE] = levels[:, TREBLE_BAND:].sum(axis=1)[:, None] // (BANDS - TREBLE_BAND)
    at, key = places[:, :1] + PAD, places[:, 1:] + PAD
    values = planes[TAPS[:, 0], at + TAPS[:, 1], key + TAPS[:, 2]]
    reference = planes[LOUDEST, at + np.arange(-8, 9), PAD].max(axis=1, keepdims=True)
    is_level = np.isin(TAPS[:, 0], [LEVEL, LOUDEST, TREBLE])
    scaled = np.where(is_level, np.maximum(values - reference, -DEPTH) / DEPTH, values / 255)
    return np.hstack([scaled, places[:, 1:] / KEYS]).astype(np.float32)


def candidates(frames: np.ndarray) -> np.ndarray:
    starting = frames[:, :KEYS]
    is_peak = (starting == maximum_filter1d(starting, 5, axis=0)) & (starting >= FAINTEST_START)
    is_peak[1:] &= starting[1:] > starting[:-1]
    return np.argwhere(is_peak)


def examples(frames: np.ndarray, notes: list[Note], random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Returns the inputs and answers of a clip's training examples.

    An answer says whether a note starts, whether the key is held, and how many frames later the note starts. NaN marks
    a part of an answer that is not to be trained.
    """
    places = candidates(frames)
    answers = np.tile([0, np.nan, np.nan], (len(places), 1))
    starts, probes = np.unique([note.start for note in notes]), []
    for note in notes:
        key, delays = note.pitch - LOWEST, note.start / FRAME_S - places[:, 0]
        if len(near := np.flatnonzero((places[:, 1] == key) & (abs(delays) <= MATCH_FRAMES))):
            best = near[frames[places[near, 0], key].argmax()]
            answers[best] = [1, np.nan, delays[best]]
        again = min((it.start for it in notes if it.pitch == note.pitch and it.start > note.start), default=np.inf)
        first, last = note.start + 0.05, min(note.end + 0.4, again - 0.05, (len(frames) - 1) * FRAME_S)
        if first < last:
            moments = [*starts[(first < starts) & (starts < last)], random.uniform(first, last)]
            probes += [(round(at / FRAME_S), key, at + HELD_S < note.end) for at in moments]
    held = np.array(probes, int).reshape(-1, 3)[random.random(len(probes)) < 0.6]
    places = np.vstack([places, held[:, :2]])
    answers = np.vstack([answers, np.where([False, True, False], held[:, 2:], np.nan)])
    return features(frames, places), answers.astype(np.float32)
