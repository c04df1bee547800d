"""The spaCy component. See docs/integrations.md.

spaCy imports this module whenever it makes a pipeline, so it loads no kernel and claims no
attribute until the component is asked for. Its annotations are not postponed, as spaCy before
3.8.13 reads those of the factory and cannot resolve strings.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from inspect import Parameter, signature
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import gardenpath
from gardenpath.errors import GardenpathError, missing_extra

try:
    from spacy.language import Language
    from spacy.tokens import Doc, Span
    from spacy.util import minibatch, raise_error
except ImportError:
    raise missing_extra("working with spaCy", "spacy") from None

from gardenpath.integrations.spacy_attributes import (
    NonConstituentException,
    add_attributes,
    store_trees,
    word_places,
)
from gardenpath.integrations.spacy_dependencies import noun_chunks, set_dependencies
from gardenpath.model.search_options import SEARCH_OPTIONS
from gardenpath.trees.parse import OK, Parse

if TYPE_CHECKING:
    from gardenpath.parser import Parser

__all__ = ["NonConstituentException", "add_attributes"]

_MODEL_FILE = "model.gp"
# The keys of the component's config, each with its type and its default.
_KEYS: dict[str, tuple[Any, Any]] = {
    "model": (str, "english"),
    "abbreviations": (list[str] | str, ""),
    "disable_tagger": (bool, False),
    "keep_entities": (bool, False),
    **{name: (type(option.default) | None, None) for name, option in SEARCH_OPTIONS.items()},
    "rerank": (str | None, None),
    "function_tags": (bool, False),
    "dependencies": (bool, False),
    "device": (str, "cpu"),
    "threads": (int, 1),
    "strict": (bool, False),
    "subbatch_max_tokens": (int | None, None),
}


def _taking_keys(factory: Any) -> Any:
    """spaCy checks a config against its factory's signature, and does not read `**`."""
    named = Parameter.POSITIONAL_OR_KEYWORD
    parameters = [*signature(factory).parameters.values()][:-1] + [
        Parameter(key, named, default=default, annotation=kind)
        for key, (kind, default) in _KEYS.items()
    ]
    factory.__signature__ = signature(factory).replace(parameters=parameters)
    factory.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return factory


@Language.factory(
    "gardenpath",
    default_config={key: default for key, (_, default) in _KEYS.items()},
    assigns=["doc.spans", "token.tag", "token.is_sent_start"],
)
@_taking_keys
def make_component(nlp: Language, name: str, **options: Any) -> Callable[[Doc], Doc]:
    options.pop("subbatch_max_tokens", None)  # benepar's; our batches size themselves
    if options["dependencies"]:
        nlp.vocab.get_noun_chunks = noun_chunks
    component = Component(
        options.pop("model"), options.pop("disable_tagger"), options.pop("keep_entities"), options
    )
    component.set_error_handler(nlp.default_error_handler)
    component.name = name
    return component


class Component:
    name = "gardenpath"
    _on_error = staticmethod(raise_error)

    def __init__(
        self, model: str, disable_tagger: bool, keep_entities: bool, options: dict[str, Any]
    ) -> None:
        self._model, self._disable_tagger, self._options = model, disable_tagger, options
        self._keep_entities, self._abbreviations = keep_entities, options.pop("abbreviations")
        add_attributes()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        add_attributes()

    @cached_property
    def _parser(self) -> "Parser":
        """Loaded late, as a saved pipeline brings its own copy, and the first file may be gone."""
        return gardenpath.load(self._model, abbreviations=self._abbreviations)

    def set_error_handler(self, handler: Callable[..., Any]) -> None:
        self._on_error = handler

    def get_error_handler(self) -> Callable[..., Any]:
        return self._on_error

    def __call__(self, doc: Doc) -> Doc:
        return next(self._parsed([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            done = 0
            try:
                for doc in self._parsed(batch):
                    done += 1
                    yield doc
            except Exception:
                pass  # the rest go one by one, so that only a document at fault is lost
            for doc in batch[done:]:
                try:
                    yield self(doc)
                except Exception as error:
                    self._on_error(self.name, self, [doc], error)

    def _parsed(self, batch: list[Doc]) -> Iterator[Doc]:
        batch = list(map(self._with_words, batch))
        # A `Token` is costly to make, so its attributes are read and written as arrays.
        sentences = [self._sentences(doc) for doc in batch]
        places = list(map(word_places, batch, sentences))
        words = chain.from_iterable(map(_words, batch, places))
        spans = None
        if self._keep_entities:
            spans = chain.from_iterable(list(map(_entities, batch, sentences)))
        parses = self._parser.parse_many(words, spans=spans, **self._options)
        for doc, its_sentences, its_places in zip(batch, sentences, places, strict=True):
            its_parses = list(islice(parses, len(its_sentences)))
            store_trees(doc, list(zip(its_sentences, its_parses, strict=True)))
            if not self._disable_tagger:
                _set_tags(doc, its_places, its_parses)
            if self._options["dependencies"]:
                set_dependencies(doc, its_sentences, its_places, its_parses)
            yield doc

    def _with_words(self, doc: Doc) -> Doc:
        from gardenpath.integrations.spacy_tokens import cut_into_words
        from gardenpath.parser import model_of

        conventions = model_of(self._parser).conventions
        return cut_into_words(doc, conventions) if conventions.cutter else doc

    def _sentences(self, doc: Doc) -> list[Span]:
        """spaCy's own; but if nothing has marked any, those that we find."""
        if not doc.has_annotation("SENT_START"):
            from gardenpath.parser import model_of
            from gardenpath.text.cutting import running_text

            found = running_text([doc.text], "the text", model_of(self._parser).conventions)
            firsts = (sentence.offsets[0][0] for sentence in found if sentence.offsets)
            characters = doc.to_array("IDX").tolist()
            starts = {0, *(bisect_left(characters, first) for first in islice(firsts, 1, None))}
            if self._keep_entities:
                starts -= {i for entity in doc.ents for i in range(entity.start + 1, entity.end)}
            # Setting one token at a time would search the whole document each time.
            marks = doc.to_array("SENT_START").astype("int64")
            marks[:] = [1 if position in starts else -1 for position in range(len(doc))]
            doc.from_array(["SENT_START"], marks.astype("uint64"))
        return list(doc.sents)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        from gardenpath.model.storage import save_model
        from gardenpath.parser import model_of

        Path(path).mkdir(exist_ok=True)
        save_model(model_of(self._parser), Path(path, _MODEL_FILE))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Component":
        self._parser = gardenpath.load(Path(path, _MODEL_FILE), abbreviations=self._abbreviations)
        return self


def _words(doc: Doc, places: list[list[int]]) -> list[list[str]]:
    texts = list(map(doc.vocab.strings.__getitem__, doc.to_array("ORTH").tolist()))
    return [[texts[i] for i in sentence] for sentence in places]


def _set_tags(doc: Doc, places: list[list[int]], parses: list[Parse]) -> None:
    tags, number = doc.to_array("TAG"), doc.vocab.strings.add
    for sentence, parse in zip(places, parses, strict=True):
        if parse.status == OK:
            tags[sentence] = [number(tag) for _, tag in parse.pos()]
    doc.from_array(["TAG"], tags)


def _entities(doc: Doc, sentences: list[Span]) -> list[list[tuple[int, int]]]:
    """Each sentence's entities, by its words. One of a single word is whole already."""
    words = [token.i for token in doc if not token.is_space]
    firsts = [bisect_left(words, sentence.start) for sentence in sentences]
    spans: list[list[tuple[int, int]]] = [[] for _ in sentences]
    for entity in doc.ents:
        start, end = bisect_left(words, entity.start), bisect_left(words, entity.end)
        if end - start > 1:
            number = bisect_right(firsts, start) - 1
            if words[end - 1] >= sentences[number].end:
                raise GardenpathError(
                    f"a sentence ends inside the entity {entity.text!r}, so no tree can keep it "
                    "whole; remove the component that marks sentences, and gardenpath marks them"
                )
            spans[number].append((start - firsts[number], end - firsts[number]))
    return spans
