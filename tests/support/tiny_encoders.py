"""Random encoders of each kind, with a window of 12 subwords."""

import string

import pytest
import torch

tokenizers = pytest.importorskip("tokenizers")
transformers = pytest.importorskip("transformers")

WINDOW = 12
WHOLE_WORDS = "the dog cat horse barn of with in past to saw fell old mary john like want chase ."
PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *WHOLE_WORDS.split(), "##ed", "##ation"]
PIECES += [prefix + letter for letter in string.ascii_lowercase for prefix in ("", "##")]


def write_encoder(folder, kind="bert", spread=0.02, **sizes):
    vocabulary = {piece: index for index, piece in enumerate(PIECES)}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.add_special_tokens(PIECES[:4])
    tokenizer.normalizer = tokenizers.normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = tokenizers.processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    torch.manual_seed(0)
    settings = {
        "hidden_size": 24,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "intermediate_size": 32,
        "max_position_embeddings": WINDOW + 4,
    }
    settings = {name: value for name, value in (settings | sizes).items() if value is not None}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=len(PIECES), pad_token_id=0, initializer_range=spread, **settings
    )
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)
