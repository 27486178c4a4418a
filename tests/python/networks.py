"""Tiny random transformers, and the plain loop that embed must agree with."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
tokenizers = pytest.importorskip("tokenizers")
transformers.utils.logging.disable_progress_bar()

SENTENCES = [
    "owls hunt over the frozen marsh",
    "the marsh was overgrown with passé optimism , said the warden",
    "overgrown paths lead to a marsh and the marsh leads nowhere",
    "a warden counts owls",
    "nobody had told the owls that the warden was away for the whole of that long winter",
    "hunt for passé readers",
    "owls sleep late",
    "owls " + "and " * 20 + "herons",
]
WORDS = ["marsh", "owls", "overgrown", "passé", "warden", "hunt", "nowhere"]
TINY_VISION = {
    "hidden_size": 8,
    "num_hidden_layers": 1,
    "num_attention_heads": 1,
    "intermediate_size": 8,
}


def _word_pieces(specials):
    letters = sorted(set("".join(SENTENCES)) - {" "})
    pieces = [*specials, *letters, *(f"##{c}" for c in letters), "the", "owls", "over", "##grown"]
    core = tokenizers.Tokenizer(
        tokenizers.models.WordPiece({piece: id for id, piece in enumerate(pieces)})
    )
    core.normalizer = tokenizers.normalizers.BertNormalizer()
    core.pre_tokenizer = tokenizers.pre_tokenizers.BertPreTokenizer()
    return core


def _merges(specials, of_bytes):
    cutters = tokenizers.pre_tokenizers
    core = tokenizers.Tokenizer(tokenizers.models.BPE(unk_token="<unk>"))
    core.pre_tokenizer = cutters.ByteLevel(False) if of_bytes else cutters.Metaspace("▁", "first")
    alphabet = cutters.ByteLevel.alphabet() if of_bytes else []
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=len(alphabet) + 50, special_tokens=specials, initial_alphabet=alphabet
    )
    core.train_from_iterator(SENTENCES, trainer)
    return core


def _framed(core, specials, frame, **declared):
    if frame:
        ids = [(token, core.token_to_id(token)) for token in specials]
        core.post_processor = tokenizers.processors.TemplateProcessing(frame, special_tokens=ids)
    return transformers.PreTrainedTokenizerFast(tokenizer_object=core, **declared)


def _tokenizer(family):
    if family in ("bert", "albert"):
        specials = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]
        names = dict(
            zip(["pad_token", "unk_token", "cls_token", "sep_token"], specials, strict=True)
        )
        return _framed(_word_pieces(specials), specials, "[CLS] $A [SEP]", **names)
    specials, names = ["<s>", "<pad>", "</s>", "<unk>"], {"bos_token": "<s>", "eos_token": "</s>"}
    if family in ("t5", "t5_encoder", "llama"):
        frame = "<s> $A" if family == "llama" else "$A </s>"
        return _framed(_merges(specials, False), specials, frame, unk_token="<unk>", **names)
    return _framed(
        _merges(specials, True), specials, None if family == "gpt2" else "<s> $A </s>", **names
    )


def save_network(family, folder, seed=0):
    """Five layers of 32 dimensions, with a head where that is how such models come."""
    t, tokenizer = transformers, _tokenizer(family)
    size = {"vocab_size": len(tokenizer), "hidden_size": 32, "num_attention_heads": 2}
    size |= {"num_hidden_layers": 5, "bos_token_id": 0, "eos_token_id": 2}
    usual = size | {"intermediate_size": 48, "max_position_embeddings": 96}
    t5 = {"vocab_size": len(tokenizer), "d_model": 32, "d_kv": 8, "d_ff": 48, "num_layers": 5}
    bart = {"encoder_ffn_dim": 48, "decoder_ffn_dim": 48, "decoder_attention_heads": 2}
    torch.manual_seed(seed)
    model = {
        "bert": lambda: t.BertForMaskedLM(t.BertConfig(**usual)),
        "albert": lambda: t.AlbertModel(t.AlbertConfig(**usual, embedding_size=16)),
        "roberta": lambda: t.RobertaModel(t.RobertaConfig(**usual)),
        "gpt2": lambda: t.GPT2LMHeadModel(t.GPT2Config(**size, n_positions=96)),
        "llama": lambda: t.LlamaForCausalLM(t.LlamaConfig(**usual)),
        "opt": lambda: t.OPTModel(t.OPTConfig(**size, ffn_dim=48, word_embed_proj_dim=16)),
        "clip": lambda: t.CLIPModel(t.CLIPConfig(text_config=usual, vision_config=TINY_VISION)),
        "t5": lambda: t.T5ForConditionalGeneration(t.T5Config(**t5)),
        "t5_encoder": lambda: t.T5EncoderModel(t.T5Config(**t5)),
        "bart": lambda: t.BartModel(t.BartConfig(**size, **bart, decoder_layers=1)),
    }[family]()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return Path(folder)


class PlainLoop:
    """One forward pass for each sentence, aligned by word_ids. `adds_bos` is for GPT-2."""

    def __init__(self, name, adds_bos=False):
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        cutter = self.tokenizer.backend_tokenizer.pre_tokenizer
        if isinstance(cutter, tokenizers.pre_tokenizers.ByteLevel):
            cutter.add_prefix_space = True
        model = transformers.AutoModel.from_pretrained(name).eval()
        self.model = (
            model.encoder if hasattr(model, "decoder") else getattr(model, "text_model", model)
        )
        self.bos = [self.tokenizer.bos_token_id] * adds_bos

    def states(self, ids):
        """[layer, piece, dimension]"""
        with torch.inference_mode():
            found = self.model(input_ids=torch.tensor([self.bos + ids]), output_hidden_states=True)
        return torch.cat(found.hidden_states)[:, len(self.bos) :].numpy()

    def words(self, words=WORDS, sentences=None, pool=np.sum):
        """[layer, word, dimension]"""
        seen = defaultdict(list)
        for sentence in sentences or [s for s in SENTENCES if 4 <= len(s.split()) <= 21]:
            tokens = sentence.split()
            encoded = self.tokenizer(tokens, is_split_into_words=True)
            states, owners = self.states(encoded["input_ids"]), np.array(encoded.word_ids())
            for word in set(tokens):
                places = [place for place, token in enumerate(tokens) if token == word]
                seen[word].append(np.mean([pool(states[:, owners == p], 1) for p in places], 0))
        return np.stack([np.mean(seen[word], 0) for word in words], 1)


def assert_layers(found, expected):
    """`expected` is by hidden state."""
    sums = {"F4": expected[1:5].sum(0), "L4": expected[-4:].sum(0), "L": expected[-1]}
    assert found
    for name, model in found.items():
        layer = name.rpartition(".")[2]
        wanted = sums[layer] if layer in sums else expected[int(layer)]
        # A batch's products add up in another order. A wrong piece is off by about 1.
        errors = np.linalg.norm(model.vectors - wanted, axis=1) / np.linalg.norm(wanted, axis=1)
        assert errors.max() < 1e-4, name
