"""Real models from the hub: the smallest, or with RSA_TEST_MODELS=all each kind (3 GB)."""

import os
from pathlib import Path

import pytest

import rsa_gpu
from networks import SENTENCES, WORDS, PlainLoop, assert_layers, torch, transformers

pytestmark = pytest.mark.filterwarnings("ignore:a few dimensions dominate")

SMALLEST = "sentence-transformers/all-MiniLM-L6-v2"
GPT2 = "openai-community/gpt2"
OTHERS = [
    "google-bert/bert-base-uncased",
    "FacebookAI/roberta-base",
    "FacebookAI/xlm-roberta-base",
    GPT2,
    "google-t5/t5-small",
]


def need(name):
    if name != SMALLEST and os.environ.get("RSA_TEST_MODELS") != "all":
        pytest.skip("RSA_TEST_MODELS is not all")
    try:
        transformers.AutoConfig.from_pretrained(name)
    except OSError:
        pytest.skip(f"{name} cannot be downloaded")
    Path("corpus.txt").write_text("\n".join(SENTENCES), "utf-8")


@pytest.mark.parametrize("name", [SMALLEST, *OTHERS])
def test_gives_the_plain_loops_vectors(name):
    need(name)
    loop = PlainLoop(name, adds_bos=name == GPT2)
    in_context = loop.words()
    found = rsa_gpu.embed(name, "corpus.txt", words=WORDS, layers="all,F4,L4,L")
    assert_layers(found, in_context)
    assert found.record["causal"] == (name == GPT2)
    assert len(bytes.fromhex(found.record["revision"])) == 20
    alone = rsa_gpu.embed(name, words=WORDS, contexts=0, layers=[0, 2])
    assert_layers(alone, loop.words(sentences=WORDS))


def test_items_are_the_sentence_transformers_own_vectors():
    """By the recipe on the model's card: a padded batch, and the mean under its mask."""
    need(SMALLEST)
    batch = transformers.AutoTokenizer.from_pretrained(SMALLEST)(
        SENTENCES, padding=True, return_tensors="pt"
    )
    with torch.inference_mode():
        states = transformers.AutoModel.from_pretrained(SMALLEST)(**batch).last_hidden_state
    mask = batch["attention_mask"][..., None]
    means = (states * mask).sum(1) / mask.sum(1)
    assert_layers(rsa_gpu.embed(SMALLEST, items=SENTENCES, layers="L"), means[None].numpy())


def test_gpt2s_last_layer_is_dominated():
    need(GPT2)
    with pytest.warns(UserWarning, match=r"(?s)in layer L \(\d+%\).*center=zscore"):
        rsa_gpu.embed(GPT2, "corpus.txt", words=WORDS, layers="0,L")
