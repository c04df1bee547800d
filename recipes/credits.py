"""The licence and the credit that each bundled model has in its header. NOTICE repeats them.

Each value holds two keywords of `gardenpath.train`. A licence is an SPDX expression.
"""

from typing import Any

_TREEBANKS = [
    "Trained on MASC, the Manually Annotated Sub-Corpus, by the American National Corpus project "
    "(CC BY 3.0 US), with some trees changed.",
    "Trained on CRAFT, the Colorado Richly Annotated Full-Text Corpus, by the University of "
    "Colorado (CC BY 3.0), with some trees changed.",
]
_VECTORS = (
    "Holds subword vectors from sentence-transformers/all-MiniLM-L6-v2, by the Sentence "
    "Transformers project (Apache 2.0), in a changed form."
)
_TEXT = (
    "Trained on model-labelled trees for text from Wikipedia's contributors (CC BY-SA); the "
    "OneStopEnglish corpus (CC BY-SA 4.0); irc-disentanglement and Disfl-QA (CC BY 4.0); OpenStax "
    "and global-asp (CC BY); GoEmotions (Apache 2.0); self_dialogue_corpus (BSD 3-Clause); the "
    "Open American National Corpus (free for any use); the blog of 18F (CC0); and works in the "
    "public domain."
)
_OWN_TEXT = (
    "Trained on model-labelled trees for text from Wikipedia's contributors (CC BY-SA); the "
    "OneStopEnglish corpus (CC BY-SA 4.0); Disfl-QA (CC BY 4.0); and OpenStax and global-asp "
    "(CC BY)."
)
_ENCODER = "Reads with FacebookAI/{}, by Facebook AI (MIT), which is not in this file."
_MULTILINGUAL = _ENCODER.format("xlm-roberta-base")
_WITH_VECTORS = "CC-BY-3.0-US AND CC-BY-3.0 AND Apache-2.0"
_SMALL = {"licence": _WITH_VECTORS, "credit": [*_TREEBANKS, _VECTORS, _TEXT]}

CREDITS: dict[str, dict[str, Any]] = {
    "english.gp": _SMALL,
    "english-incremental.gp": _SMALL,
    "english-large.gp": {
        "licence": "CC-BY-3.0-US AND CC-BY-3.0",
        "credit": [*_TREEBANKS, _ENCODER.format("roberta-base"), _OWN_TEXT],
    },
    "english.labeller": {"licence": _WITH_VECTORS, "credit": [*_TREEBANKS, _VECTORS]},
    "english.converter": {
        "licence": "CC-BY-SA-4.0 AND Apache-2.0",
        "credit": [
            "Trained on the English Web Treebank in Universal Dependencies 2.15, by Silveira and "
            "others (2014), whose annotations are Stanford University's (CC BY-SA 4.0).",
            _VECTORS,
        ],
    },
    "dutch.gp": {
        "licence": "LGPL-2.1-or-later",
        "credit": [
            "Trained on the Alpino treebank, by van Noord, Bouma and others (LGPL 2.1 or later), "
            "with its phrases made continuous.",
            _MULTILINGUAL,
        ],
    },
    "french.gp": {
        "licence": "LGPLLR",
        "credit": [
            "Trained on Sequoia, by Candito and Seddah (2012), which is available under the Lesser "
            "General Public License for Linguistic Resources.",
            _MULTILINGUAL,
        ],
    },
    "icelandic.gp": {
        "licence": "CC-BY-4.0",
        "credit": [
            "Trained on the gold part of GreynirCorpus, by Miðeind (CC BY 4.0).",
            _MULTILINGUAL,
        ],
    },
    "indonesian.gp": {
        "licence": "CC-BY-SA-4.0",
        "credit": [
            "Trained on ICON, by Lim and others (2023) at AI Singapore (CC BY-SA 4.0).",
            _MULTILINGUAL,
        ],
    },
    "japanese.gp": {
        "licence": "CC-BY-4.0 AND CC-BY-SA-3.0",
        "credit": [
            "Trained on the open part of the Keyaki Treebank 1.1, by Butler, Horn, Yoshimoto, "
            "Nagasaki and Kubota (CC BY 4.0), which has text by Wikipedia's contributors "
            "(CC BY-SA 3.0).",
            _MULTILINGUAL,
        ],
    },
    "spanish.gp": {
        "licence": "ODbL-1.0",
        "credit": [
            "Made from AnCora 3.0.1, by Taulé, Martí and Recasens (2008), which is available "
            "under the Open Database License.",
            _MULTILINGUAL,
        ],
    },
}
