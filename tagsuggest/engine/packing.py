"""Models as bytes: named arrays in the safetensors layout, which holds no code and opens without a copy."""

import json
from mmap import ACCESS_COPY, mmap
from pathlib import Path

import numpy as np

from tagsuggest.engine.arrays import Arrays

FORMAT_VERSION = 1
_KINDS = {"F": "f", "I": "i", "U": "u"}


def pack(arrays: Arrays) -> bytes:
    import safetensors.numpy  # web processes only read

    return safetensors.numpy.save({name: np.require(values, requirements="C") for name, values in arrays.items()})


def mapped(path: Path) -> mmap:
    """A file whose pages processes share, until one of them writes to a page."""
    with path.open("rb") as file:
        return mmap(file.fileno(), 0, access=ACCESS_COPY)


def unpack(packed: bytes | bytearray | mmap) -> Arrays:
    """Views of `packed`. The library's own reader would copy them, and processes could not share a mapped file."""
    start = 8 + int.from_bytes(packed[:8], "little")
    data = np.frombuffer(packed, np.uint8)[start:]
    arrays = {}
    for name, entry in json.loads(packed[8:start]).items():
        kind = entry["dtype"]
        dtype = "?" if kind == "BOOL" else f"{_KINDS[kind[0]]}{int(kind[1:]) // 8}"
        arrays[name] = data[slice(*entry["data_offsets"])].view(dtype).reshape(entry["shape"])
    return arrays
