"""Write a table of who did what: python subjects_verbs_objects.py FOLDER TABLE.csv"""

import csv
import sys

import gardenpath


def subject_of(verb, words):
    """A verb that is joined to another, as in "came and saw", may share its subject."""
    for word in words:
        if word.head == verb.id and word.deprel == "nsubj":
            return word
    return subject_of(words[verb.head - 1], words) if verb.deprel == "conj" else None


def triples(words):
    for word in words:
        if word.deprel == "obj":
            verb = words[word.head - 1]
            if subject := subject_of(verb, words):
                yield subject, verb, word
        elif word.deprel == "obl:agent":  # a passive: "it was damaged by a storm"
            for other in words:
                if other.head == word.head and other.deprel == "nsubj:pass":
                    yield word, words[word.head - 1], other


folder, output = sys.argv[1:]
parser = gardenpath.load()
with open(output, "w", encoding="utf-8", newline="") as file:  # noqa: PTH123
    table = csv.writer(file)
    table.writerow(["file", "subject", "verb", "object", "sentence"])
    for document in gardenpath.read_documents(folder):
        for parse in parser.parse_text(document, dependencies=True):
            for triple in triples(parse.dependencies()):
                lemmas = [word.lemma for word in triple]
                table.writerow([document.file, *lemmas, " ".join(parse.text.split())])
