"""The peers as commands, run by their own Python: peer_script.py {supar,gpt2} FILE"""

import sys
import tempfile
from pathlib import Path
from typing import Any

import torch

SUPAR_MODEL = Path(sys.prefix, "supar-crf")
SUPAR_BATCHING = {"batch_size": 2000, "buckets": 16}
GPT2 = "openai-community/gpt2"
ROW, ROWS = 32, 32  # subwords in a row, about a sentence's; and rows in a batch


def set_up(training_trees: Path) -> None:
    """Fetch GPT-2, and make SuPar's default network with this treebank's vocabulary."""
    import nltk
    from supar import CRFConstituencyParser

    load_gpt2()
    lines = training_trees.read_text("utf-8").splitlines()
    # SuPar cannot read a word that ends in a backslash, or a root with several children.
    readable = [
        line for line in lines if "\\)" not in line and len(nltk.Tree.fromstring(line)) == 1
    ]
    torch.manual_seed(1)
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        print(*readable, sep="\n", file=file, flush=True)
        parser = CRFConstituencyParser.build(
            str(SUPAR_MODEL), build=True, train=file.name, encoder="lstm", feat=["char"], embed=None
        )
    parser.save(str(SUPAR_MODEL))
    print(f"SuPar has {sum(p.numel() for p in parser.model.parameters()):,} parameters")


def parse_with_supar(lines: list[str]) -> None:
    from supar import CRFConstituencyParser

    parser = CRFConstituencyParser.load(str(SUPAR_MODEL.resolve(strict=True)))
    sentences = [line.split() for line in lines]
    for sentence in parser.predict(sentences, mbr=False, verbose=False, **SUPAR_BATCHING).sentences:
        print(sentence)


def load_gpt2() -> tuple[Any, Any]:
    from transformers import AutoModelForCausalLM, AutoTokenizer

    model = AutoModelForCausalLM.from_pretrained(GPT2).eval()
    model.config.use_cache = False
    return AutoTokenizer.from_pretrained(GPT2), model


def forward_pass(lines: list[str]) -> None:
    """Sentences are packed end to end, with no padding or markers: no batching does less work."""
    tokenizer, model = load_gpt2()
    encoded = tokenizer(lines, add_special_tokens=False)["input_ids"]
    subwords = torch.tensor([subword for sentence in encoded for subword in sentence])
    rows = max(1, len(subwords) // ROW)
    with torch.inference_mode():
        for batch in subwords[: rows * ROW].view(rows, -1).tensor_split(-(-rows // ROWS)):
            model(batch)


if __name__ == "__main__":
    action, path = sys.argv[1], Path(sys.argv[2])
    if action == "set-up":
        set_up(path)
    elif action == "supar":
        parse_with_supar(path.read_text("utf-8").splitlines())
    else:
        forward_pass(path.read_text("utf-8").splitlines())
