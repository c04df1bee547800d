"""Each kind of encoder in `model/encoders.py`, in PyTorch for training."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from gardenpath.files.names import public_name
from gardenpath.model import encoders as kinds
from gardenpath.model.config import Config
from gardenpath.model.features import CASING, END_OF_SENTENCE
from gardenpath.pretrained.encoders import describe_frozen, open_frozen
from gardenpath.training.data.corpus import Corpus
from gardenpath.training.data.sources import Sources
from gardenpath.training.data.vectors import StoredVectors
from gardenpath.training.network.batches import Batch
from gardenpath.training.network.dropout import dropout
from gardenpath.training.network.lstm import lstm_orders, run_lstms

_SAMPLED_BLOCKS, _SAMPLED_SENTENCES = 50, 400  # that standardise a frozen encoder's vectors
# Adam moves each weight by about the same step, which is too much for a sum of thousands.
_INPUT_SPREAD = 0.3


class TrainedEncoder(nn.Module):
    """The kind that gives no vectors, and the defaults of the other kinds.

    The `network` is the `TrainedNetwork`, which holds the weights that `weight_shapes` names.
    """

    splits_batches = True  # whether threads may each take a part of a batch

    def __init__(self, config: Config, sources: Sources, corpus: Corpus, device: str) -> None:
        super().__init__()
        self.described: dict[str, Any] = {}  # for `Model.pretrained`
        self.about: dict[str, str] = {}  # to add to `Model.about`
        self.pretrained: Any = None  # gives the pretrained vectors of the dev sentences
        self._config = config
        self._open(sources, corpus, device)

    def _open(self, sources: Sources, corpus: Corpus, device: str) -> None:
        """Get the pretrained encoder."""

    def expect(self, sentences: Iterable[list[str]]) -> None:
        """Hear of all the run's sentences before the first epoch."""

    def close(self) -> None:
        """The run has ended."""

    def arrays(self, sentences: list[list[str]], sizes: np.ndarray) -> dict[str, np.ndarray]:
        """What it needs in a batch's tensors. `sizes` counts each sentence's rows."""
        return lstm_orders(sizes)

    def words(self, network: Any, batch: Batch, embedded: Any) -> Tensor:
        """The vector of each row, from its embeddings if the model has any."""
        weights, tensors = network.weights, batch.tensors
        if embedded is None:
            embedded = weights["embed_pair"].index_select(0, tensors["entries"])
        return embedded + weights["embed_tag"].index_select(0, tensors["tags"])

    def summaries(self, network: Any, batch: Batch, embedded: Any) -> Tensor | None:
        """The summary of the words before each row."""

    def stored(self) -> Iterable[tuple[str, Tensor]]:
        """The weights of its own that a model file holds."""
        return ()

    def pretrained_parameters(self) -> Iterable[Tensor]:
        """Those that learn at `encoder_learning_rate`."""
        return ()


class _Summary(TrainedEncoder):
    def summaries(self, network: Any, batch: Batch, embedded: Any) -> Tensor:
        """One sentence's end row starts the next."""
        lstm, weights = network.lstms["lstm_summary"], network.weights
        vectors = network.drop(embedded.to(lstm.weight_ih_l0.dtype).roll(1, 0), batch)
        outputs = network.drop(run_lstms([lstm], vectors, batch.tensors), batch)
        if batch.rng is not None and (share := self._config.training.summary_dropout):
            ends = (batch.tensors["rows"][:, CASING] == END_OF_SENTENCE).long()
            kept = outputs.new_tensor(batch.rng.random(len(ends)) >= share)
            outputs = outputs * kept[ends.cumsum(0) - ends, None]
        return outputs @ weights["summary_output"] + weights["summary_output_bias"]


class _BiLstm(TrainedEncoder):
    _is_head = False

    def words(self, network: Any, batch: Batch, embedded: Any) -> Tensor:
        vectors, weights = embedded, network.weights
        for layer in range(self._config.network.encoder_layers):
            lstms = [network.lstms[f"lstm{layer}_{direction}"] for direction in kinds.DIRECTIONS]
            both = run_lstms(lstms, network.drop(vectors, batch), batch.tensors)
            vectors = vectors + both if self._is_head else both
        return vectors @ weights["encoder_output"] + weights["encoder_output_bias"]


class _Frozen(_BiLstm):
    _is_head = True
    centre: Tensor
    gain: Tensor

    def _open(self, sources: Sources, corpus: Corpus, device: str) -> None:
        config = self._config.network
        if sources.base:
            self.described, folder = sources.base.pretrained, None
        else:
            self.described, folder = describe_frozen(str(sources.encoder), config.read_layers)
        self.about["encoder"] = self.described["source"]["name"]
        encoder = open_frozen(self.described, device, folder)
        self.pretrained = StoredVectors(sources.vectors, encoder)

        blocks = corpus.gold[:: -(-len(corpus.gold) // _SAMPLED_BLOCKS)]
        sample = corpus.sentences(corpus.derivations(blocks))
        self.expect(sample := sample[:: -(-len(sample) // _SAMPLED_SENTENCES)])
        rows = torch.from_numpy(self.pretrained.encode(sample)).float()
        spread = rows.std(0, correction=0)
        spread = spread.clamp(min=max(0.1 * spread.median().item(), 1e-3))
        # They are rounded as the model file will hold them.
        self.register_buffer("centre", rows.mean(0).half().float())
        self.register_buffer("gain", (_INPUT_SPREAD / spread).half().float())
        width = 2 * config.encoder_hidden
        self.input = nn.Parameter(torch.randn(len(spread), width) / len(spread) ** 0.5)
        self.casing = nn.Parameter(0.1 * torch.randn(END_OF_SENTENCE + 1, width))

    def expect(self, sentences: Iterable[list[str]]) -> None:
        self.pretrained.add(sentences)

    def close(self) -> None:
        self.pretrained.close()

    def arrays(self, sentences: list[list[str]], sizes: np.ndarray) -> dict[str, np.ndarray]:
        return lstm_orders(sizes) | {"frozen": self.pretrained.encode(sentences)}

    def words(self, network: Any, batch: Batch, embedded: Any) -> Tensor:
        standard = (batch.tensors["frozen"].to(self.gain.dtype) - self.centre).mul_(self.gain)
        standard = dropout(standard, self._config.training.encoder_dropout, batch.rng)
        casings = self.casing.index_select(0, batch.tensors["rows"][:, CASING])
        return super().words(network, batch, standard @ self.input + casings)

    def stored(self) -> Iterable[tuple[str, Tensor]]:
        return ((f"head_{name}", tensor) for name, tensor in self.state_dict().items())


class _FineTuned(TrainedEncoder):
    splits_batches = False  # its products are large, and its dropout shares one generator

    def _open(self, sources: Sources, corpus: Corpus, device: str) -> None:
        from gardenpath.pretrained.tuned import PretrainedEncoder

        if sources.base:
            self.pretrained = PretrainedEncoder.from_model(sources.base)
        else:
            name = str(sources.encoder)
            self.about["encoder"] = public_name(name)
            self.pretrained = PretrainedEncoder.from_name(name, self._config.network.embedding)
        self.described = self.pretrained.describe()
        for module in self.pretrained.modules():
            if isinstance(module, nn.Dropout):
                module.p = self._config.training.encoder_dropout

    def words(self, network: Any, batch: Batch, embedded: Any) -> Tensor:
        return self.pretrained(batch.sentences)

    def stored(self) -> Iterable[tuple[str, Tensor]]:
        return self.pretrained.state_dict(prefix=kinds.PRETRAINED_PREFIX).items()

    def pretrained_parameters(self) -> Iterable[Tensor]:
        return self.pretrained.transformer.parameters()


def new_encoder(config: Config, sources: Sources, corpus: Corpus, device: str) -> TrainedEncoder:
    classes: dict[type, type[TrainedEncoder]] = {
        kinds.Summary: _Summary,
        kinds.BiLstm: _BiLstm,
        kinds.Frozen: _Frozen,
        kinds.FineTuned: _FineTuned,
    }
    chosen = classes.get(kinds.kind_of(config.network), TrainedEncoder)
    return chosen(config, sources, corpus, device)
