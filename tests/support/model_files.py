"""Taking a model file apart and putting it together again, with a checksum that fits."""

import json
import zlib
from pathlib import Path

import safetensors
import safetensors.numpy

FIXTURES = Path(__file__).parents[1] / "fixtures"


def opened(path):
    with safetensors.safe_open(path, "numpy") as file:
        header = json.loads(file.metadata()["gardenpath"])
    return header, safetensors.numpy.load_file(path)


def rewrite(path, header, tensors):
    tensors = {name: array.copy() for name, array in sorted(tensors.items())}
    covered = [array.tobytes() for array in tensors.values()]
    if header.get("format") != 1:
        rest = {key: value for key, value in header.items() if key != "checksum"}
        layout = {name: [array.dtype.name, array.shape] for name, array in tensors.items()}
        covered.insert(0, json.dumps([rest, layout], sort_keys=True).encode())
    checksum = zlib.crc32(b"".join(covered))
    text = json.dumps(header | {"checksum": checksum})
    path.write_bytes(safetensors.numpy.save(tensors, {"gardenpath": text}))
    return path
