"""A fine-tuned Hugging Face encoder in place of the small one. It needs the extra `transformer`."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from gardenpath.errors import GardenpathError, first_line, missing_extra
from gardenpath.model.encoders import PRETRAINED_PREFIX
from gardenpath.model.features import END_OF_SENTENCE, casing
from gardenpath.model.model import Model
from gardenpath.text.spelling import plain

try:
    import torch
    import transformers

    from gardenpath.pretrained import running
    from gardenpath.pretrained.subwords import LONGEST_WINDOW, Subwords
except ImportError:
    raise missing_extra("a pretrained encoder", "transformer") from None

_PIECES_PER_PASS = 2048  # when parsing


class Downloaded(NamedTuple):
    transformer: Any
    tokenizer: Any
    missing: set[str]  # weights that its files lack, and that are random


def download(name: str, **settings: Any) -> Downloaded:
    """A Hugging Face model and its tokenizer, from the hub or a folder."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        transformer, loading = transformers.AutoModel.from_pretrained(
            name,
            torch_dtype=torch.float32,
            trust_remote_code=False,
            output_loading_info=True,
            **settings,
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        return Downloaded(transformer, tokenizer, set(loading["missing_keys"]))
    except Exception as error:  # a damaged folder fails in each library's own way
        raise GardenpathError(
            f"cannot load the pretrained model {name} ({first_line(error)}): "
            "give the name of an encoder on huggingface.co, or a folder that holds one"
        ) from None


class PretrainedEncoder(torch.nn.Module):
    """A word's vector is the mean of its first and last subwords', plus one for its casing."""

    def __init__(self, transformer: Any, tokenizer: str, width: int) -> None:
        super().__init__()
        self.transformer = transformer
        self.output = torch.nn.Linear(transformer.config.hidden_size, width)
        self.casing = torch.nn.Embedding(END_OF_SENTENCE + 1, width)
        torch.nn.init.normal_(self.casing.weight, std=0.1)
        self._tokenizer_json = tokenizer
        self._may_pad = False
        # RoBERTa and its kin count their positions from 2. XLNet says -1 for no limit.
        limit = getattr(transformer.config, "max_position_embeddings", None) or -1
        positions = (limit if limit > 0 else LONGEST_WINDOW) - 2
        self._subwords = Subwords(tokenizer, positions, as_written=False)
        # A treebank holds few of the subwords, and moving only those would part them from the rest.
        embedded = len(transformer.get_input_embeddings().requires_grad_(False).weight)
        if not self._subwords.fits(embedded):
            raise GardenpathError("its tokenizer does not fit it")

    @classmethod
    def from_name(cls, name: str, width: int) -> PretrainedEncoder:
        """Any architecture is taken that passes a trial, so that none fails after training."""
        transformer, tokenizer, missing = download(name)
        try:
            if getattr(transformer.config, "is_encoder_decoder", False):
                raise GardenpathError("it is an encoder with a decoder")
            if not getattr(tokenizer, "is_fast", False):
                raise GardenpathError("it has no fast tokenizer")
            encoder = cls(transformer, tokenizer.backend_tokenizer.to_str(), width).eval()
            with torch.random.fork_rng(devices=[]):
                encoder._try_out(missing)
        except Exception as error:  # each architecture fails in its own way
            raise GardenpathError(
                f"cannot fine-tune {name}, a network of the type {transformer.config.model_type} "
                f"({first_line(error)}): choose an encoder of text, such as roberta-base"
            ) from None
        return encoder

    def _try_out(self, missing: set[str]) -> None:
        config = self.transformer.config
        if getattr(config, "default_language", "") is None:
            raise GardenpathError("its config.json must name a default_language")
        windows = running.trial_windows(self._subwords)
        running.check_runs(self.transformer, windows, self._subwords)
        running.check_learns(self.transformer, windows, missing)
        self._may_pad = running.ignores_padding(self.transformer, windows)
        weights = {name: tensor.float() for name, tensor in self.state_dict().items()}
        again = self._rebuilt(self.describe(), weights, self.output.out_features)
        if not running.agree(self.transformer, again.transformer, windows):
            raise GardenpathError("it gives other vectors after it is saved and loaded")

    @classmethod
    def from_model(cls, model: Model) -> PretrainedEncoder:
        """Only architectures that ship in `transformers` are built; the file brings no code."""
        weights = {
            name.removeprefix(PRETRAINED_PREFIX): torch.from_numpy(array)
            for name, array in model.weights.items()
            if name.startswith(PRETRAINED_PREFIX)
        }
        try:
            return cls._rebuilt(model.pretrained, weights, model.config.network.embedding)
        except Exception as error:  # `tokenizers` raises nothing narrower
            raise GardenpathError(
                f"cannot build the model's pretrained encoder ({first_line(error)}): "
                "upgrade transformers, or copy the model again"
            ) from None

    @classmethod
    def _rebuilt(
        cls, described: Mapping[str, Any], weights: dict[str, torch.Tensor], width: int
    ) -> PretrainedEncoder:
        settings = _without_code(described["config"])
        for name in ("dtype", "torch_dtype"):  # or what it computes as it is built is rounded
            settings.pop(name, None)
        config = transformers.AutoConfig.for_model(**settings)
        transformer = transformers.AutoModel.from_config(config, trust_remote_code=False)
        encoder = cls(transformer.float(), described["tokenizer"], width).eval()
        encoder.load_state_dict(weights)
        windows = running.trial_windows(encoder._subwords)
        encoder._may_pad = running.ignores_padding(transformer, windows)
        return encoder

    def describe(self) -> dict[str, Any]:
        """What `from_model` needs beside the weights."""
        config = json.loads(self.transformer.config.to_json_string(use_diff=False))
        return {"config": _without_code(config), "tokenizer": self._tokenizer_json}

    def forward(self, sentences: Sequence[Sequence[str]]) -> torch.Tensor:
        """A vector for each word, and one after each sentence."""
        windows, places = self._subwords.windows(sentences)
        casings = []
        for sentence in sentences:
            casings += [*(casing(plain(word)) for word in sentence), END_OF_SENTENCE]
        run = running.run_padded if self._may_pad else running.run_unpadded
        hidden = run(self.transformer, windows)
        ends = torch.from_numpy(places).to(hidden.device)
        words = torch.nn.functional.embedding(ends, hidden).mean(1)
        return self.output(words) + self.casing(torch.tensor(casings, device=hidden.device))

    @torch.no_grad()
    def encode(self, sentences: Sequence[Sequence[str]]) -> np.ndarray:
        """`forward` for parsing: sentences of like length go together, to spare padding."""
        groups: list[list[int]] = [[]]
        for index in sorted(range(len(sentences)), key=lambda index: len(sentences[index])):
            if groups[-1] and (len(groups[-1]) + 1) * len(sentences[index]) > _PIECES_PER_PASS:
                groups.append([])
            groups[-1].append(index)
        vectors: dict[int, np.ndarray] = {}
        for group in groups:
            rows = self([sentences[index] for index in group]).float().cpu().numpy()
            ends = np.cumsum([len(sentences[index]) + 1 for index in group])
            vectors.update(zip(group, np.split(rows, ends[:-1]), strict=True))
        return np.concatenate([vectors[index] for index in range(len(sentences))])


def _without_code(config: dict[str, Any]) -> dict[str, Any]:
    """Drop local paths, and the settings that name code to fetch."""
    return {
        name: value
        for name, value in config.items()
        if not name.startswith("_") and name != "auto_map" and "implementation" not in name
    }


def word_vectors(name: str, width: int) -> tuple[tuple[str, ...], np.ndarray]:
    """The subwords that can begin a word, with the principal components of their vectors."""
    transformer, tokenizer, _ = download(name)
    words: dict[str, int] = {}
    for piece, index in sorted(tokenizer.get_vocab().items(), key=lambda item: item[1]):
        word = tokenizer.convert_tokens_to_string([piece]).strip().lower()
        if word.isalpha() and tokenizer.encode(" " + word, add_special_tokens=False) == [index]:
            words[word] = index
    table = transformer.get_input_embeddings().weight.detach().numpy()[list(words.values())]
    table = table - table.mean(0)
    table = table @ np.linalg.eigh(table.T @ table)[1][:, -width:]
    return tuple(words), (table / table.std()).astype(np.float32)
