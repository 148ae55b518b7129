"""This script writes src/transcribe/model/weights.bin from basic-pitch's nmp.onnx.

usage: export_model.py PATH_TO_NMP_ONNX

It needs the Python package onnx.
"""

import sys
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

# The layers are found by the shapes of their kernels, which count outputs, inputs, frames and bins.
LAYERS = [(8, 8, 3, 39), (1, 8, 5, 5), (32, 1, 7, 7), (1, 32, 7, 3), (32, 8, 5, 5), (1, 33, 3, 3)]


def tensors(graph: onnx.GraphProto) -> list[np.ndarray]:
    constants = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}

    def users(shape: tuple[int, ...]) -> list[list[np.ndarray]]:
        """Returns the constant inputs of each node whose first constant has this shape."""
        inputs = ([constants[name] for name in node.input if name in constants] for node in graph.node)
        return [found for found in inputs if found and found[0].shape == shape]

    # Every octave has the same two banks of filters, and the same low-pass filter before it.
    (imaginary, _), (real, _) = users((36, 1, 1, 256))[:2]
    front = [users((1, 1, 1, 256))[0][0], real, imaginary, users((309, 1, 1))[0][0]]
    return front + [tensor for shape in LAYERS for tensor in users(shape)[0]]


if __name__ == "__main__":
    flat = np.concatenate([tensor.ravel() for tensor in tensors(onnx.load(sys.argv[1]).graph)])
    (Path(__file__).parent.parent / "src/transcribe/model/weights.bin").write_bytes(flat.astype("<f4").tobytes())
