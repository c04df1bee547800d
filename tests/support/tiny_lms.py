"""Random left-to-right models, with tokenizers of each kind."""

import math

import pytest
import torch

tokenizers = pytest.importorskip("tokenizers")
transformers = pytest.importorskip("transformers")

WINDOW = 48
_START = "<start>"
_TEXT = """The dog saw a cat in the barn. The old horse didn't fall, and the dog said "no." Mary
fell past the barn with John. the cat saw the horse.""".replace("\n", " ")
_SIZES = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
_MORE = {
    "llama": {"intermediate_size": 16},
    "mistral": {"intermediate_size": 16, "num_key_value_heads": 2, "sliding_window": 20},
    "gemma2": {"intermediate_size": 16, "num_key_value_heads": 2, "final_logit_softcapping": 2.0},
    "bert": {"intermediate_size": 16},
}


def _tokenizer(kind):
    if kind == "slow":
        return transformers.ByT5Tokenizer()
    cutters, alphabet = tokenizers.pre_tokenizers, []
    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE(unk_token="<unk>"))
    if kind == "bytes":
        tokenizer.pre_tokenizer = cutters.ByteLevel(add_prefix_space=False)
        alphabet = cutters.ByteLevel.alphabet()
    else:
        tokenizer.pre_tokenizer = cutters.Metaspace() if kind == "marked" else cutters.Whitespace()
    trainer = tokenizers.trainers.BpeTrainer(
        special_tokens=[_START, "<unk>"], initial_alphabet=alphabet, show_progress=False
    )
    tokenizer.train_from_iterator([_TEXT], trainer)
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, bos_token=_START, unk_token="<unk>"
    )


def write_lm(folder, kind="gpt2", subwords="bytes"):
    """`subwords` are `bytes`, `marked` as by SentencePiece, `spaceless`, or `slow`."""
    (tokenizer := _tokenizer(subwords)).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = _SIZES | _MORE.get(kind, {}) | {"max_position_embeddings": WINDOW}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=len(tokenizer), initializer_range=0.4, **sizes
    )
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    return str(folder)


@torch.inference_mode()
def plain_bits(folder, text, with_space=True):
    """The surprisal of a whole text, and of a space after it, without any of gardenpath."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    network = transformers.AutoModelForCausalLM.from_pretrained(folder).eval()
    ids = tokenizer(text, add_special_tokens=False, split_special_tokens=True).input_ids
    start = tokenizer.eos_token_id if tokenizer.bos_token is None else tokenizer.bos_token_id
    logprobs = network(torch.tensor([[start, *ids]])).logits[0].double().log_softmax(-1)
    total = logprobs[range(len(ids)), ids].sum()
    if with_space:
        spaced = [id for piece, id in tokenizer.get_vocab().items() if piece[0] in "Ġ▁ "]
        total += logprobs[-1, spaced].logsumexp(0)
    return total.item() / -math.log(2)
