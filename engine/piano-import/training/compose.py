"""This module generates music whose notes are known. It puts a tune over chords, in textures that are hard to hear."""

from random import Random
from typing import NamedTuple

SCALES = [[0, 2, 4, 5, 7, 9, 11], [0, 2, 3, 5, 7, 8, 11]]
# Each rhythm is a list of lengths in beats.
SLOW: list[list[float]] = [[1], [1], [2], [2], [3], [5], [1.5, 0.5]]
QUICK: list[list[float]] = [[0.5] * 2, [0.5] * 2, [0.25] * 4, [0.75, 0.25], [1 / 3] * 3, [0.25, 0.5, 0.25]]
RHYTHMS = SLOW + QUICK


class Note(NamedTuple):
    start: float
    end: float
    pitch: int
    force: int
    is_tune: bool


class Composer:
    def __init__(self, random: Random, seconds: float, fastest: float = 150) -> None:
        self.random = random
        self.scale, self.tonic = random.choice(SCALES), random.randint(53, 67)
        self.beat = 60 / random.uniform(60, fastest)
        self.beats = int(seconds / self.beat) - 2
        self.roots = [random.choice([0, 0, 1, 3, 4, 4, 5]) for _ in range(self.beats)]
        self.chord_beats = random.choice([1, 2, 3, 4])
        self.lead_in = random.choice([0, random.random()])
        self.looseness = random.choice([0, 0, 0.008])

    def chord(self, at: float) -> list[int]:
        return [self.roots[int(at) // self.chord_beats] + step for step in (0, 2, 4)]

    def line(self, rhythms: list[list[float]], rests: float) -> list[tuple[float, float]]:
        """Returns the start and the sounding length of each stroke, in beats."""
        strokes, at, legato = [], 0.0, self.random.choice([1, 1, 1, 0.9, 0.8, 0.5])
        while at < self.beats - 1:
            for length in self.random.choice(rhythms):
                if self.random.random() >= rests and at < self.beats - 0.01:
                    strokes.append((at, min(length * legato, self.beats - at)))
                at += length
        return strokes

    def play(self, at: float, length: float, degree: int, force: int, is_tune: bool) -> Note:
        pitch = self.tonic + 12 * (degree // 7) + self.scale[degree % 7] + (self.random.random() < 0.03)
        start = max(0, self.lead_in + at * self.beat + self.random.gauss(0, self.looseness))
        end = start + length * self.beat - 0.002
        return Note(start, end, min(max(pitch, 24), 105), force + self.random.randint(-12, 12), is_tune)

    def tune(self, doublings: list[list[int]], centre: int) -> list[Note]:
        random, notes, degree = self.random, [], centre
        force, repeats = random.randint(65, 110), random.choice([1, 1, 6])
        for at, length in self.line(random.sample(RHYTHMS, random.randint(1, 4)), random.choice([0, 0.05, 0.25])):
            step = random.choice([0] * repeats + [1, 1, 1, 1, 2, 2, 3, 4, 7])
            degree += step if random.random() < 0.5 - (degree - centre) / 14 else -step
            notes += [self.play(at, length, degree - below, force, True) for below in random.choice(doublings)]
        return notes

    def accompaniment(self, octave: int, size: int) -> list[Note]:
        random, notes, force = self.random, [], self.random.randint(55, 95)
        is_doubled = size == 1 and random.random() < 0.3
        for at, length in self.line(random.sample(RHYTHMS, random.randint(1, 2)), random.choice([0, 0.2])):
            degrees = random.sample([*self.chord(at), self.chord(at)[0] + 7], size)
            degrees += [degrees[0] - 7] * is_doubled
            notes += [self.play(at, length, degree + 7 * octave, force, False) for degree in degrees]
        return notes

    def piece(self) -> list[Note]:
        random = self.random
        if random.random() < 0.25:
            notes = self.tune([[0]], random.randint(-9, 14))
        else:
            doublings = random.choice([[[0]], [[0]], [[0]], [[0], [0, 2], [0, 5]], [[0, 7]], [[0], [0, 7], [0, 3, 7]]])
            notes = self.tune(doublings, random.randint(4, 14))
            notes += self.accompaniment(random.choice([-3, -2, -2, -1]), 1)
            for _ in range(random.choice([0, 1, 1, 2])):
                notes += self.accompaniment(random.choice([-1, -1, 0]), random.choice([1, 1, 2, 3]))
        return without_overlaps(notes)


def without_overlaps(notes: list[Note]) -> list[Note]:
    """Cuts a note short where its key is struck again, and drops a note that repeats too quickly to be played."""
    kept: list[Note] = []
    for note in sorted(notes, key=lambda it: (it.pitch, it.start)):
        if kept and kept[-1].pitch == note.pitch:
            if note.start - kept[-1].start < 0.07:
                continue
            kept[-1] = kept[-1]._replace(end=min(kept[-1].end, note.start - 0.002))
        kept.append(note)
    return kept
