"""Getting a language model from the hub or a folder, without running any code of its own."""

import hashlib
import re
import sys
from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers

from gardenpath.errors import GardenpathError, first_line

REMEDY = (
    "give the name of a left-to-right model on huggingface.co, such as openai-community/gpt2, "
    "or a folder that holds one"
)


class Loaded(NamedTuple):
    network: Any
    tokenizer: Any

    @property
    def start_token(self) -> int:
        """A model that has none was trained with its end token between documents."""
        tokenizer, config = self.tokenizer, self.network.config
        choices = (tokenizer.bos_token_id, tokenizer.cls_token_id, tokenizer.eos_token_id)
        for token in (*choices, getattr(config, "bos_token_id", None)):
            if token is not None:
                return token
        raise GardenpathError("it has no start token, so a first word has no probability")

    @property
    def longest_window(self) -> int | None:
        """In subwords. A recurrent network has no limit."""
        return self._least_of("max_position_embeddings", "max_seq_len", "context_length")

    @property
    def reach(self) -> int | None:
        """How far back its layers of local attention see."""
        return self._least_of("sliding_window", "window_size", "attention_chunk_size")

    def _least_of(self, *names: str) -> int | None:
        values = (getattr(self.network.config.get_text_config(), name, None) for name in names)
        return min((each for each in values if isinstance(each, int) and each > 0), default=None)


def load(name: str, revision: str | None, device: str) -> Loaded:
    transformers.logging.set_verbosity_error()
    if not sys.stderr.isatty():
        transformers.logging.disable_progress_bar()
    source = {"revision": revision, "trust_remote_code": False}
    if revision and Path(name).is_dir():
        raise GardenpathError(f"{name} is a folder, which has no revisions: leave the revision out")
    try:
        if transformers.AutoConfig.from_pretrained(name, **source).is_encoder_decoder:
            raise GardenpathError("it is an encoder with a decoder")
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **source)
        network, loading = transformers.AutoModelForCausalLM.from_pretrained(
            name, torch_dtype=torch.float32, output_loading_info=True, **source
        )
        if loading["missing_keys"]:
            raise GardenpathError(f"its files lack the weight {min(loading['missing_keys'])}")
        return Loaded(network.to(device).eval(), tokenizer)
    except Exception as error:  # a damaged folder fails in each library's own way
        reason = re.sub(r"\s*\(Request ID.*", "", first_line(error))
        if "trust_remote_code" in str(error):
            reason = "it needs code of its own, which gardenpath never runs"
        raise GardenpathError(
            f"cannot load the language model {name} ({reason}): {REMEDY}"
        ) from None


def revision_of(name: str, revision: str | None) -> str:
    """The commit on the hub, or for a folder a checksum of the files in it."""
    if not Path(name).is_dir():
        return Path(
            transformers.utils.cached_file(name, "config.json", revision=revision)
        ).parent.name
    checksum = hashlib.sha256()
    for path in sorted(filter(Path.is_file, Path(name).glob("[!.]*"))):
        with path.open("rb") as file:
            checksum.update(hashlib.file_digest(file, "sha256").digest())
    return f"sha256:{checksum.hexdigest()}"
