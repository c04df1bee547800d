"""Three ways to run roberta-base in 8 bits on one core: python -m benchmarks.runtimes TREES

It needs `pip install ctranslate2 onnx onnxruntime`. Each runs the layers that english-large does,
at its best batching. Closeness is the mean cosine with `transformers`, channels standardised.
"""

import argparse
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
import transformers

from gardenpath import read_trees
from gardenpath.pretrained.copies import open_copy
from gardenpath.pretrained.source import Source
from gardenpath.pretrained.subwords import Subwords

LAYERS, EVERY, BATCH, ROUNDS = 8, 20, 8, 3

Windows = list[list[int]]
Runtime = Callable[[Windows], np.ndarray]  # the last layer's rows, end to end


def rectangle(windows: Windows) -> tuple[np.ndarray, np.ndarray]:
    width = max(map(len, windows))
    ids = np.array([window + [1] * (width - len(window)) for window in windows])
    return ids, ids != 1


def with_ctranslate2(folder: Path) -> Runtime:
    import ctranslate2

    target = str(folder / "converted")
    ctranslate2.converters.TransformersConverter(str(folder)).convert(target, quantization="int8")
    encoder = ctranslate2.Encoder(target, compute_type="int8", intra_threads=1)

    def run(windows: Windows) -> np.ndarray:
        return np.array(encoder.forward_batch(windows).last_hidden_state)[rectangle(windows)[1]]

    return run


class LastLayer(torch.nn.Module):
    def __init__(self, network: torch.nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return self.network(input_ids=ids, attention_mask=mask).last_hidden_state


def with_onnx_runtime(network: torch.nn.Module, folder: Path) -> Runtime:
    import onnxruntime
    from onnxruntime.quantization import quantize_dynamic

    floats, bytes_, names = folder / "floats.onnx", folder / "bytes.onnx", ["ids", "mask"]
    example = tuple(torch.from_numpy(x).long() for x in rectangle([[0, 9, 9, 2], [0, 9, 2]]))
    axes = {name: {0: "batch", 1: "subword"} for name in names}
    module = LastLayer(network).eval()
    torch.onnx.export(module, example, floats, input_names=names, dynamic_axes=axes, dynamo=False)
    quantize_dynamic(floats, bytes_, ["MatMul"], per_channel=True, reduce_range=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(bytes_, options)

    def run(windows: Windows) -> np.ndarray:
        ids, mask = rectangle(windows)
        return session.run(None, {"ids": ids, "mask": mask.astype(np.int64)})[0][mask]

    return run


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("trees")
    sentences = [tree.leaves() for tree in read_trees(options.parse_args().trees)][::EVERY]
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    source, original = Source.find("FacebookAI/roberta-base")
    subwords = Subwords((original / "tokenizer.json").read_text("utf-8"), 512, as_written=True)
    windows = sorted(subwords.windows(sentences).pieces, key=len)  # spares the libraries padding
    network = transformers.AutoModel.from_pretrained(original, num_hidden_layers=LAYERS).eval()
    with torch.inference_mode():
        exact = np.vstack([network(torch.tensor([window]))[0][0] for window in windows])
    ours = open_copy(source, [LAYERS], original)
    with tempfile.TemporaryDirectory() as name:
        network.save_pretrained(name)
        transformers.AutoTokenizer.from_pretrained(original).save_pretrained(name)
        runtimes: dict[str, Runtime] = {
            "Our tiles": lambda group: ours.run(group)[:, 0],
            "CTranslate2": with_ctranslate2(Path(name)),
            "ONNX Runtime": with_onnx_runtime(network, Path(name)),
        }
    seconds: dict[str, list[float]] = {name: [] for name in runtimes}
    found = {}
    for size in (1, *[BATCH] * ROUNDS):
        for name, run in runtimes.items():
            start = time.process_time()
            rows = [run(windows[i : i + size]) for i in range(0, len(windows), size)]
            seconds[name].append(time.process_time() - start)
            found[name, size] = (np.vstack(rows) - exact.mean(0)) / exact.std(0)
    exact = (exact - exact.mean(0)) / exact.std(0)
    print("| Runtime | Words a second | Closeness | The same in any batch |")
    print("| --- | ---: | ---: | --- |")
    for name in runtimes:
        rows, speed = found[name, BATCH], sum(map(len, sentences)) / min(seconds[name])
        lengths = np.linalg.norm(rows, axis=1) * np.linalg.norm(exact, axis=1)
        closeness, same = ((rows * exact).sum(1) / lengths).mean(), (rows == found[name, 1]).all()
        print(f"| {name} | {speed:.0f} | {closeness:.3f} | {'Yes' if same else 'No'} |")


if __name__ == "__main__":
    main()
