"""A fine-tuned Hugging Face encoder in place of the small one. It needs the extra `transformer`."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from gardenpath.errors import GardenpathError, first_line, missing_extra
from gardenpath.model.features import END_OF_SENTENCE, casing
from gardenpath.model.model import PRETRAINED_PREFIX, Model
from gardenpath.text.spelling import plain

try:
    import torch
    import transformers
    from torch.nn.attention import SDPBackend, sdpa_kernel

    from gardenpath.pretrained.subwords import LONGEST_WINDOW, Subwords
except ImportError:
    raise missing_extra("a pretrained encoder", "transformer") from None

_PIECES_PER_PASS = 2048  # when parsing
# cuDNN's makes a plan for each shape of batch, and on a CPU flash is slow to train in bfloat16.
_ATTENTION = [SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


def download(name: str) -> tuple[Any, Any]:
    """A Hugging Face model and its tokenizer, from the hub or a folder."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return (
            transformers.AutoModel.from_pretrained(name, trust_remote_code=False).float(),
            transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False),
        )
    except Exception as error:  # a damaged folder fails in each library's own way
        raise GardenpathError(
            f"cannot load the pretrained model {name} ({first_line(error)}): "
            "give the name of an encoder on huggingface.co, or a folder that holds one"
        ) from None


def padded_windows(windows: list[list[int]], transformer: Any) -> tuple[torch.Tensor, torch.Tensor]:
    """The subwords as a rectangle, and where it is filled, on the transformer's device."""
    lengths = np.array([len(window) for window in windows])
    mask = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(mask.shape, transformer.config.pad_token_id or 0)
    ids[mask] = [piece for window in windows for piece in window]
    device = transformer.device
    return torch.from_numpy(ids).to(device), torch.from_numpy(mask).to(device)


class PretrainedEncoder(torch.nn.Module):
    """A word's vector is the mean of its first and last subwords', plus one for its casing."""

    def __init__(self, transformer: Any, tokenizer: str, width: int) -> None:
        super().__init__()
        self.transformer = transformer
        self.output = torch.nn.Linear(transformer.config.hidden_size, width)
        self.casing = torch.nn.Embedding(END_OF_SENTENCE + 1, width)
        torch.nn.init.normal_(self.casing.weight, std=0.1)
        self._tokenizer_json = tokenizer
        # RoBERTa and its kin count their positions from 2.
        positions = getattr(transformer.config, "max_position_embeddings", LONGEST_WINDOW) - 2
        self._subwords = Subwords(tokenizer, positions, as_written=False)
        # A treebank holds few of the subwords, and moving only those would part them from the rest.
        embedded = transformer.get_input_embeddings().requires_grad_(False).num_embeddings
        if not self._subwords.fits(embedded):
            raise GardenpathError(
                "the encoder's tokenizer does not fit it: use the one it came with"
            )

    @classmethod
    def from_name(cls, name: str, width: int) -> PretrainedEncoder:
        transformer, tokenizer = download(name)
        if transformer.config.is_encoder_decoder or not tokenizer.is_fast:
            raise GardenpathError(
                f"{name} is not an encoder with a fast tokenizer: choose one such as roberta-base"
            )
        return cls(transformer, tokenizer.backend_tokenizer.to_str(), width)

    @classmethod
    def from_model(cls, model: Model) -> PretrainedEncoder:
        """Only architectures that ship in `transformers` are built; the file brings no code."""
        weights = {
            name.removeprefix(PRETRAINED_PREFIX): torch.from_numpy(array)
            for name, array in model.weights.items()
            if name.startswith(PRETRAINED_PREFIX)
        }
        try:
            settings = _without_code(model.pretrained["config"])
            config = transformers.AutoConfig.for_model(**settings)
            transformer = transformers.AutoModel.from_config(config, trust_remote_code=False)
            encoder = cls(
                transformer.float(), model.pretrained["tokenizer"], model.config.network.embedding
            )
            encoder.load_state_dict(weights)
        except Exception as error:  # `tokenizers` raises nothing narrower
            raise GardenpathError(
                f"cannot build the model's pretrained encoder ({first_line(error)}): "
                "upgrade transformers, or copy the model again"
            ) from None
        return encoder.eval()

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
        ids, mask = padded_windows(windows, self.transformer)
        with sdpa_kernel(_ATTENTION):
            hidden = self.transformer(input_ids=ids, attention_mask=mask.long()).last_hidden_state
        ends = torch.from_numpy(places).to(ids.device)
        words = torch.nn.functional.embedding(ends, hidden.float()[mask]).mean(1)
        return self.output(words) + self.casing(torch.tensor(casings, device=ids.device))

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
    transformer, tokenizer = download(name)
    words: dict[str, int] = {}
    for piece, index in sorted(tokenizer.get_vocab().items(), key=lambda item: item[1]):
        word = tokenizer.convert_tokens_to_string([piece]).strip().lower()
        if word.isalpha() and tokenizer.encode(" " + word, add_special_tokens=False) == [index]:
            words[word] = index
    table = transformer.get_input_embeddings().weight.detach().numpy()[list(words.values())]
    table = table - table.mean(0)
    table = table @ np.linalg.eigh(table.T @ table)[1][:, -width:]
    return tuple(words), (table / table.std()).astype(np.float32)
