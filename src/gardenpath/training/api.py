"""`train`, and the checks of its arguments. PyTorch is imported only when it is called."""

from __future__ import annotations

import importlib.util
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gardenpath.errors import GardenpathError, missing_extra
from gardenpath.files.names import printable_name
from gardenpath.files.reading import StrPath
from gardenpath.languages import load_language
from gardenpath.loading import load_model
from gardenpath.model.config import Config
from gardenpath.model.encoders import kind_of
from gardenpath.model.model import Model
from gardenpath.model.presets import (
    DEFAULT_PRESET,
    WHEN_ADAPTING,
    WITH_FROZEN,
    WITH_PRETRAINED,
    preset_config,
)
from gardenpath.model.storage import model_path
from gardenpath.nodes.heads import rules_at
from gardenpath.training.data.sources import Sources

if TYPE_CHECKING:
    from gardenpath.parser import Parser

Paths = StrPath | Iterable[StrPath]


def _listed(paths: Paths) -> list[StrPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def check_output(output: Path, inputs: Iterable[StrPath]) -> None:
    if output.is_dir() or not output.absolute().parent.is_dir():
        raise GardenpathError(
            f"cannot write the model {output}: name a file in a folder that exists"
        )
    if output.exists() and any(Path(path).exists() and output.samefile(path) for path in inputs):
        raise GardenpathError(f"{output} is an input of this run: give the model another name")


def require_torch() -> None:
    if importlib.util.find_spec("torch") is None:
        raise missing_extra("training", "train")


def adapted_config(base: Model, changes: Mapping[str, Any]) -> Config:
    config = base.config.updated(WHEN_ADAPTING).updated(changes)
    for name, kept in vars(base.config.network).items():
        may_change = name.startswith("spelling_") or name in base.encoder.may_gain
        if getattr(config.network, name) != kept and not may_change:
            raise GardenpathError(f"--from keeps that model's network: do not set {name}")
    return config


def _new_config(preset: str, encoder: bool, freeze: bool, changes: Mapping[str, Any]) -> Config:
    config = preset_config(preset)
    if encoder:
        if not config.network.reads_ahead:
            raise GardenpathError("an encoder reads ahead: use --encoder with --preset lookahead")
        config = config.updated(WITH_FROZEN if freeze else WITH_PRETRAINED)
    asked, config = kind_of(config.network), config.updated(changes)
    if (kind := kind_of(config.network)) is not asked and (encoder or kind.is_pretrained):
        raise GardenpathError("name a pretrained encoder with --encoder, and not with --set")
    return config


def _terms_of_use(
    licence: str | None, credit: str | Iterable[str], base: Mapping[str, Any]
) -> dict[str, Any]:
    """A model keeps all its base's credit, and its base's licence unless it is given one."""
    own = [credit] if isinstance(credit, str) or not isinstance(credit, Iterable) else list(credit)
    for text in own if licence is None else (licence, *own):
        if not isinstance(text, str) or not "".join(text.split()).isprintable() or not text.strip():
            raise GardenpathError(f"a licence or a credit must be printable text, not {text!r}")
    lines = dict.fromkeys(" ".join(line.split()) for line in (*base.get("credit", ()), *own))
    terms = {"licence": licence or base.get("licence"), "credit": list(lines)}
    return {key: value for key, value in terms.items() if value}


def train(
    train: Paths,
    dev: Paths,
    output: StrPath,
    *,
    preset: str | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    extra: Paths = (),
    encoder: str | None = None,
    freeze: bool = False,
    vectors: StrPath | None = None,
    base: StrPath | None = None,
    function_tags: bool = False,
    dependencies: bool = False,
    language: StrPath | None = None,
    device: str = "cpu",
    resume: bool = False,
    encoding: str = "utf-8",
    licence: str | None = None,
    credit: str | Iterable[str] = (),
    text: Paths = (),
) -> Parser:
    """Write the epoch that is best on `dev` to `output`, and load it. See docs/training.md."""
    from gardenpath.parser import load

    if dependencies and base is None:
        raise GardenpathError("--dependencies adds a converter to a model: name that with --from")
    if dependencies and (extra or vectors or function_tags or language or text or resume):
        raise GardenpathError(
            "--dependencies trains only a converter: leave out --extra, --vectors, "
            "--function-tags, --language, --text and --resume"
        )
    if base is not None and (preset or encoder):
        raise GardenpathError("--from keeps that model's network: leave out --preset and --encoder")
    if freeze and not encoder:
        raise GardenpathError(
            "--freeze goes with --encoder: name one, such as FacebookAI/roberta-base"
        )
    record = None if language is None else load_language(language)
    rules_at(None, record)  # a fault in them shows now
    base_model = None if base is None else load_model(base)
    named = {"epochs": epochs, "seed": seed}
    changes = {**(settings or {}), **{name: n for name, n in named.items() if n is not None}}
    train, dev, extra, text = map(_listed, (train, dev, extra, text))
    check_output(Path(output), [*train, *dev, *extra, *text, *([model_path(base)] if base else [])])
    terms = _terms_of_use(licence, credit, base_model.about if base_model else {})
    if dependencies and base_model:
        require_torch()
        from gardenpath.training.dependencies.run import add_converter

        add_converter(base_model, (train, dev), Path(output), changes, terms, encoding, device)
        return load(Path(output))
    if base_model:
        about = {"preset": base_model.about.get("preset"), "from": printable_name(str(base))}
        config = adapted_config(base_model, changes)
    else:
        about = {"preset": (preset or ("lookahead" if encoder else DEFAULT_PRESET)).lower()}
        config = _new_config(str(about["preset"]), bool(encoder), freeze, changes)
    about |= terms
    keeps_vectors = kind_of(config.network).keeps_vectors
    if not keeps_vectors and (vectors is not None or config.network.read_layers):
        raise GardenpathError("--vectors and read_layers are for a frozen encoder: add --freeze")
    if vectors is not None and Path(vectors).resolve() == Path(output).resolve():
        raise GardenpathError(
            f"{output} cannot hold both the model and the vectors: name two files"
        )
    if function_tags and config.training.keep_function_tags:
        raise GardenpathError(
            "with keep_function_tags the parser gives function tags itself: "
            "leave out that setting or --function-tags"
        )

    require_torch()
    from gardenpath.training.loop.run import run

    store = Path(f"{output}.vectors" if vectors is None else vectors)
    shards = Path(f"{output}.shards")
    sources = Sources(
        train, dev, shards, extra, encoding, encoder, base_model, store, function_tags, record, text
    )
    run(config, sources, Path(output), about, device, resume)
    if keeps_vectors and vectors is None:
        store.unlink(missing_ok=True)
    return load(Path(output))
