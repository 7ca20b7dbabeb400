"""Writes safetensors one tensor at a time. The safetensors library wants them all in memory."""

from __future__ import annotations

import json
import struct
from pathlib import Path

import numpy as np

from porter.errors import PorterError
from porter.support.plain.files import atomic_path
from porter.weights.listing import StoredTensor, WeightFile, describe, open_weights

FORMAT_VERSION = "1"
SAFETENSORS_DTYPES = {
    "bool": "BOOL",
    "bfloat16": "BF16",
    "complex64": "C64",
    **{f"float{bits}": f"F{bits}" for bits in (16, 32, 64)},
    **{f"int{bits}": f"I{bits}" for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": f"U{bits}" for bits in (8, 16, 32, 64)},
}


def _header(tensors: list[StoredTensor], target: str) -> bytes:
    metadata = {"format": "pt" if target == "torch" else target, "porter_weights_version": FORMAT_VERSION}
    entries: dict[str, object] = {"__metadata__": {**metadata, "layout": "tensorflow"}}
    start = 0
    for tensor in tensors:
        offsets = [start, start := start + tensor.nbytes]
        entries[tensor.name] = {
            "dtype": SAFETENSORS_DTYPES[tensor.dtype],
            "shape": tensor.shape,
            "data_offsets": offsets,
        }
    text = json.dumps(entries).encode()
    text += b" " * (-len(text) % 8)
    return struct.pack("<Q", len(text)) + text


def export_weights(path: Path | str, target: str, out: Path | str) -> WeightFile:
    """Write every tensor of a dtype that safetensors has, in TensorFlow's layout, which ports keep."""
    path, out = Path(path), Path(out)
    if out.suffix != ".safetensors":
        raise PorterError("the output's name must end in .safetensors", out)
    with open_weights(path) as reader:
        found = describe(path, reader)
        if not (tensors := [tensor for tensor in found.tensors if tensor.dtype in SAFETENSORS_DTYPES]):
            raise PorterError("it holds no numeric tensor; save the model after it is built", path)
        # The widest first, so that every tensor is aligned.
        tensors.sort(key=lambda tensor: -tensor.nbytes // max(tensor.size, 1))
        with atomic_path(out) as temporary, open(temporary, "wb") as file:
            file.write(_header(tensors, target))
            for tensor in tensors:
                array = reader.read_stored(tensor.key)
                file.write(
                    np.ravel(array.astype(array.dtype.newbyteorder("<"), copy=False)).view(np.uint8).data
                )
                del array
    return found
