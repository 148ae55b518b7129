"""This script trains the classifier on generated music, and writes src/transcribe/classifier/weights.bin.

It needs fluidsynth, FluidR3_GM.sf2 and TimGM6mb.sf2, and the Python packages pretty_midi and scipy.
"""

import argparse
import json
import subprocess
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.special import expit

from compose import Note
from examples import BANDS, KEYS, TAPS, examples
from perform import played, sung

KINDS = {"played": played, "sung": sung}
WIDTHS = [len(TAPS) + 1, 96, 32, 3]
EPOCHS = 22
BATCH = 512
# Each layer's weights are ordered by input and then by output, with the biases as a last input.
Layers = list[np.ndarray]


def clip(program: Path, cache: Path, kind: str, seed: int) -> tuple[np.ndarray, list[Note]]:
    frames, listing = cache / f"{kind}-{seed}.frames", cache / f"{kind}-{seed}.json"
    if not listing.exists():
        samples, notes = KINDS[kind](seed, cache / "scratch")
        frames.write_bytes(subprocess.check_output([program], input=samples.astype("<f4").tobytes()))
        listing.write_text(json.dumps(notes))
    rows = np.fromfile(frames, np.uint8).reshape(-1, 2 * KEYS + BANDS)
    return rows, [Note(*note) for note in json.loads(listing.read_text())]


def gradients(layers: Layers, inputs: np.ndarray, answers: np.ndarray) -> Layers:
    """Returns the gradients of the loss: cross-entropy for the two probabilities, and a Huber loss for the delay."""
    values = [inputs]
    for layer in layers[:-1]:
        values.append(np.maximum(values[-1] @ layer[:-1] + layer[-1], 0))
    outputs = values[-1] @ layers[-1][:-1] + layers[-1][-1]
    errors = np.hstack([expit(outputs[:, :2]) - answers[:, :2], np.clip(outputs[:, 2:] - answers[:, 2:], -1, 1) / 8])
    errors = np.nan_to_num(errors) / len(inputs)
    found: Layers = []
    for layer, value in zip(layers[::-1], values[::-1], strict=True):
        found.insert(0, np.vstack([value.T @ errors, errors.sum(axis=0)]))
        if value is not inputs:
            errors = errors @ layer[:-1].T * (value > 0)
    return found


def fit(inputs: np.ndarray, answers: np.ndarray, random: np.random.Generator) -> Layers:
    """Trains with AdamW on partly whitened inputs, and then folds the whitening into the first layer."""
    mean = inputs.mean(axis=0)
    inputs -= mean
    variances, axes = np.linalg.eigh(inputs.T @ inputs / len(inputs))
    whiten = axes / np.sqrt(variances + 0.01) @ axes.T
    for rows in np.array_split(inputs, 100):
        rows[:] = rows @ whiten
    layers = [(random.normal(size=(a + 1, b)) / np.sqrt(a)).astype(np.float32) for a, b in pairwise(WIDTHS)]
    moments = [np.zeros((2, *layer.shape), np.float32) for layer in layers]
    steps = EPOCHS * len(inputs) // BATCH
    for step in range(steps):
        batch, rate = random.integers(len(inputs), size=BATCH), 4e-3 * min(step / 500, 1 - step / steps)
        for layer, (first, second), slope in zip(
            layers, moments, gradients(layers, inputs[batch], answers[batch]), strict=True
        ):
            first += 0.1 * (slope - first)
            second += 0.01 * (slope**2 - second)
            layer -= rate * (first / (np.sqrt(second) + 1e-8) + 0.1 * layer)
    weights = whiten @ layers[0][:-1]
    return [np.vstack([weights, layers[0][-1] - mean @ weights]), *layers[1:]]


def pack(layers: Layers) -> bytes:
    """Packs the number of taps, the taps and the weights in 1,024ths as little-endian 16-bit integers."""
    numbers = np.concatenate([[len(TAPS)], TAPS.ravel(), *(np.round(layer.ravel() * 1024) for layer in layers)])
    assert abs(numbers).max() < 2**15
    return numbers.astype("<i2").tobytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the built example piano-frames of tessera-piano-import")
    parser.add_argument("cache", type=Path, help="a folder that keeps the frames between runs")
    parser.add_argument("--played", type=int, default=480, help="how many clips of instruments alone")
    parser.add_argument("--sung", type=int, default=110, help="how many clips with a singer")
    arguments, random = parser.parse_args(), np.random.default_rng(0)
    arguments.cache.mkdir(parents=True, exist_ok=True)
    names = [(kind, seed) for kind in KINDS for seed in range(getattr(arguments, kind))]
    clips = (clip(arguments.program.resolve(), arguments.cache, *name) for name in names)
    inputs, answers = map(np.vstack, zip(*(examples(frames, notes, random) for frames, notes in clips), strict=True))
    print(f"{len(inputs)} examples")
    weights = Path(__file__).parent.parent / "src/transcribe/classifier/weights.bin"
    weights.write_bytes(pack(fit(inputs, answers, random)))


if __name__ == "__main__":
    main()
