"""Score sentence splitting and tokenising on MASC dev, beside the libraries that are installed.

    python benchmarks/segmentation.py MASC [--errors GENRE...]

MASC holds the documents' text in text/dev and their trees in raw/dev. A token or a sentence is
right when it has the annotators' first and last character. Text without trees, such as most mail
headers, is segmented but not scored.
"""

import argparse
import difflib
import importlib.util
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from gardenpath.text.conventions import Conventions
from gardenpath.text.sentences import split_sentences
from gardenpath.text.tokens.tokenizer import Span

# The genres that went through an editor or a publisher.
EDITED_PROSE = ("essays", "fiction", "journal", "technical")

LEAF = re.compile(r"\(([^\s()]+) ([^\s()]+)\)|[()]")
MARKUP = re.compile(r"<(?:/|\$\$)?(?:bracket|curly)>")
SPELLINGS = {"RSQUO": "'", "$$": "/", "``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")"}
SPELLINGS |= {"-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
PLAIN = str.maketrans("‘’`“”–—[]", "'''\"\"--()")


class Document(NamedTuple):
    """Gold spans in the text. One that the text lacks is None, and counts as missed."""

    genre: str
    text: str
    tokens: list[Span | None]
    sentences: list[Span | None]


def read_sentences(path: Path) -> Iterator[list[str]]:
    """The words of each tree, without empty elements and the annotators' notes."""
    words: list[str] = []
    depth = 0
    for match in LEAF.finditer(path.read_text(encoding="utf-8")):
        tag, word = match.groups()
        if tag is None:
            depth += 1 if match[0] == "(" else -1
            if depth == 0 and words:
                yield words
                words = []
        elif tag not in ("-NONE-", "CODE", "SU") or word in ("-LRB-", "-RRB-"):
            word = MARKUP.sub("", word)
            for escaped, plain in SPELLINGS.items():
                word = word.replace(escaped, plain)
            words.append(word)


def align(words: list[str], text: str) -> list[Span | None]:
    """Find each word in the text, though the annotators dropped passages and mended spellings."""

    def runs(spaced: str) -> list[re.Match[str]]:
        return list(re.finditer(r"[^\W_]+|\S", spaced.translate(PLAIN)))

    # Whole runs of letters first, which is quick, then single characters in the gaps.
    joined = " ".join(words)
    ours, theirs = runs(joined), runs(text)
    position: dict[int, int] = {}
    for _, a, a_end, b, b_end in differences([m[0] for m in ours], [m[0] for m in theirs]):
        left = [(i, c) for m in ours[a:a_end] for i, c in enumerate(m[0], m.start())]
        right = [(i, c) for m in theirs[b:b_end] for i, c in enumerate(m[0], m.start())]
        for kind, c, c_end, d, _ in differences([x for _, x in left], [x for _, x in right]):
            if kind == "equal":
                position.update((left[c + k][0], right[d + k][0]) for k in range(c_end - c))
    spans: list[Span | None] = []
    for word in re.finditer("[^ ]+", joined):
        found = [position[i] for i in range(*word.span()) if i in position]
        spans.append((found[0], found[-1] + 1) if found else None)
    return spans


def differences(a: list[str], b: list[str]) -> Iterable[tuple[str, int, int, int, int]]:
    if a == b:
        return [("equal", 0, len(a), 0, len(b))]
    return difflib.SequenceMatcher(None, a, b, autojunk=False).get_opcodes()


def read_documents(masc: Path) -> Iterator[Document]:
    for path in sorted((masc / "raw" / "dev").rglob("*.mrg")):
        genre = path.relative_to(masc / "raw" / "dev").parts[1]
        text = (masc / "text" / "dev" / f"{path.stem}.txt").read_text(encoding="utf-8")
        trees = [[word for word in words if word] for words in read_sentences(path)]
        tokens = align([word for words in trees for word in words], text)
        sentences: list[Span | None] = []
        first = 0
        for words in trees:
            found = [span for span in tokens[first : first + len(words)] if span]
            sentences.append((found[0][0], found[-1][1]) if found else None)
            first += len(words)
        yield Document(genre, text, tokens, sentences)


def our_sentences(text: str) -> list[Span]:
    return [(s.start, s.start + len(s.text)) for s in split_sentences([text], Conventions())]


def our_tokens(text: str) -> list[Span]:
    return [span for s in split_sentences([text], Conventions()) for span in s.offsets]


def locate(pieces: Iterable[str], text: str) -> list[Span]:
    """The spans of a library's strings, whatever it did to the white space in them."""
    positions = [match.start() for match in re.finditer(r"\S", text)]
    squeezed = "".join(text.split())
    spans = []
    end = 0
    for piece in filter(None, ("".join(piece.split()) for piece in pieces)):
        start = squeezed.find(piece, end, end + len(piece) + 100)
        if start >= 0:
            end = start + len(piece)
            spans.append((positions[start], positions[end - 1] + 1))
    return spans


def recall(documents: list[Document], unit: str, segment: Callable[[str], list[Span]]) -> float:
    right = total = 0
    for document in documents:
        gold = getattr(document, unit)
        right += len(set(gold) & set(segment(document.text)))
        total += len(gold)
    return 100 * right / total


def reachable_sentences(document: Document) -> int:
    """How many lie between two stops or line ends, with no blank line inside."""
    breaks = r"""[.?!…]["”’')\]]*\s*|\s*\n\s*|\A\s*|\s*\Z"""
    edges = {i for m in re.finditer(breaks, document.text) for i in range(m.start(), m.end() + 1)}
    return sum(
        start in edges and end in edges and len(paragraphs(document.text[start:end])) == 1
        for start, end in filter(None, document.sentences)
    )


def print_genres(documents: list[Document]) -> None:
    genres = sorted({document.genre for document in documents})
    groups = {genre: (genre,) for genre in genres} | {"edited prose": EDITED_PROSE, "all": genres}
    print("| Genre | Tokens | Right | Sentences | Right | Lower case | Upper case | Ceiling |")
    print("| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |")
    for name, members in groups.items():
        group = [document for document in documents if document.genre in members]
        sentences = sum(len(document.sentences) for document in group)
        cells = [
            f"{sum(len(d.tokens) for d in group):,}",
            f"{recall(group, 'tokens', our_tokens):.1f}",
            f"{sentences:,}",
            f"{recall(group, 'sentences', our_sentences):.1f}",
            f"{recall(group, 'sentences', lambda text: our_sentences(text.lower())):.1f}",
            f"{recall(group, 'sentences', lambda text: our_sentences(text.upper())):.1f}",
            f"{100 * sum(map(reachable_sentences, group)) / sentences:.1f}",
        ]
        print(f"| {name} | {' | '.join(cells)} |")


def cpu_seconds(work: Callable[[str], object], texts: list[str], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        for text in texts:
            work(text)
        times.append(time.process_time() - start)
    return min(times)


def import_milliseconds(module: str) -> float:
    code = f"import time; t = time.process_time(); import {module}; print(time.process_time() - t)"
    return 1000 * min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in "12")


def growth(work: Callable[[str], object], documents: list[Document]) -> float:
    """The time for a character of a text without line ends, over that in an eighth of it."""
    book = " ".join(word for d in documents if d.genre in EDITED_PROSE for word in d.text.split())
    return cpu_seconds(work, [book * 8], 1) / cpu_seconds(work, [book] * 8, 1)


def paragraphs(text: str) -> list[str]:
    """Unwrapped, so that every library has the rule for line ends that we have."""
    return [" ".join(part.split()) for part in re.split(r"\n\s*\n", text) if part.strip()]


def print_libraries(documents: list[Document]) -> None:
    from segmenters import SENTENCE_LIBRARIES, TOKEN_LIBRARIES

    edited = [document for document in documents if document.genre in EDITED_PROSE]
    lower_case = [document._replace(text=document.text.lower()) for document in edited]
    count = sum(len(our_tokens(document.text)) for document in documents)

    def row(name: str, module: str, scores: list[float], work: Callable, texts: list[str]) -> None:
        cells = [f"{score:.1f}" for score in scores]
        cells.append(f"{1e6 * cpu_seconds(work, texts) / count:.2f}")
        cells += [f"{import_milliseconds(module):.0f}", f"{growth(work, documents):.1f}"]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)

    def our_sentence_texts(text: str) -> list[str]:
        return [segment.text for segment in split_sentences([text], Conventions())]

    def both(text: str) -> None:
        for _ in split_sentences([text], Conventions()):
            pass

    for unit, ours, libraries, inputs in (
        ("sentences", our_sentences, SENTENCE_LIBRARIES, paragraphs),
        ("tokens", our_tokens, TOKEN_LIBRARIES, our_sentence_texts),
    ):
        print(f"\n| For {unit} | Edited | Lower case | All | µs a token | Import, ms | Growth |")
        print("| --- | ---: | ---: | ---: | ---: | ---: | ---: |")
        scores = [recall(group, unit, ours) for group in (edited, lower_case, documents)]
        row("gardenpath", "gardenpath.text.sentences", scores, both, [d.text for d in documents])
        texts = [piece for document in documents for piece in inputs(document.text)]
        for module, load in libraries.items():
            package = module.split(".")[0]
            if importlib.util.find_spec(package) is None:
                continue
            work = load()

            def segment(text: str, work: Callable = work, inputs: Callable = inputs) -> list[Span]:
                return locate((piece for part in inputs(text) for piece in work(part)), text)

            scores = [recall(group, unit, segment) for group in (edited, lower_case, documents)]
            row(f"{package} {version(package)}", module, scores, work, texts)


def print_errors(document: Document) -> None:
    """Each missed sentence or token, with a bar wherever we cut in or near it."""
    text = document.text
    for gold, ours in ((document.sentences, our_sentences), (document.tokens, our_tokens)):
        spans = ours(text)
        for start, end in sorted(set(filter(None, gold)) - set(spans)):
            near = [
                text[max(a, start - 30) : min(b, end + 30)]
                for a, b in spans
                if a < end and b > start
            ]
            print(" ".join(f"{text[start:end]}  =>  {' | '.join(near)}".split()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("masc", type=Path, help="the folder with text/dev and raw/dev")
    parser.add_argument("--errors", nargs="+", metavar="GENRE", help="list these genres' errors")
    arguments = parser.parse_args()
    documents = list(read_documents(arguments.masc))
    if not documents:
        parser.error(f"no .mrg files under {arguments.masc / 'raw' / 'dev'}")
    if arguments.errors:
        for document in documents:
            if document.genre in arguments.errors:
                print_errors(document)
    else:
        print_genres(documents)
        print_libraries(documents)


if __name__ == "__main__":
    main()
