"""This script writes network.bin, which is onnxruntime's output for the test signal in network.rs.

usage: network.py PATH_TO_NMP_ONNX

It needs the Python package onnxruntime.
"""

import sys
from pathlib import Path

import numpy as np
import onnxruntime

FRAME_STEP = 9
# Each sawtooth wave has a first sample and a period.
SAWS = [(0, 200), (9_000, 67), (27_500, 21)]


def window() -> np.ndarray:
    index = np.arange(43_844)
    saws = sum((index >= start) * (index % period / period - 0.5) for start, period in SAWS)
    return (0.2 * saws + 0.02 * (index * index % 10_007 / 10_007 - 0.5)).astype(np.float32)


if __name__ == "__main__":
    session = onnxruntime.InferenceSession(sys.argv[1])
    names = ["StatefulPartitionedCall:2", "StatefulPartitionedCall:1"]
    starting_and_sounding = np.vstack(session.run(names, {session.get_inputs()[0].name: window()[None, :, None]}))
    expected = np.round(starting_and_sounding[:, ::FRAME_STEP] * 65_535).astype("<u2")
    Path(__file__).with_name("network.bin").write_bytes(expected.tobytes())
