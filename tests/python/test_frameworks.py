"""The real libraries' arrays. Each test skips where its library, or a GPU, is absent."""

import numpy as np
import pytest

import rsa_gpu
from test_inputs import rho


def test_pytorch(arrays):
    torch = pytest.importorskip("torch")
    a, rows = arrays["a"], torch.tensor(arrays["c"]).relu()
    expected = rho(a, rows.numpy())
    assert rho(a, torch.nn.Parameter(rows) * 1) == rho(a, rows.T.contiguous().T) == expected
    assert rho(a, rows.bfloat16()) == rho(a, rows.bfloat16().float().numpy())
    with pytest.warns(UserWarning, match="beta"):
        assert rho(a, rows.to_sparse()) == expected


def test_jax(arrays):
    jnp = pytest.importorskip("jax.numpy")
    rows = jnp.array(arrays["c"], jnp.bfloat16)
    expected = rho(arrays["a"], np.asarray(rows, "f4"))
    assert rho(arrays["a"], rows) == rho(arrays["a"], np.asarray(rows)) == expected


def test_gensim(arrays, words):
    keyed = pytest.importorskip("gensim.models").KeyedVectors(20)
    keyed.add_vectors(words, arrays["c"])
    model = rsa_gpu.Model(keyed)
    assert model.words == words and model.vectors is keyed.vectors


def on_card(library, rows):
    module = pytest.importorskip(library)
    if library == "cupy" and module.is_available():
        return module.asarray(rows)
    if library == "torch" and module.cuda.is_available():
        return module.from_numpy(rows).cuda()
    if library == "jax" and module.default_backend() == "gpu":
        return module.device_put(rows)
    pytest.skip(f"{library} finds no GPU")


@pytest.mark.parametrize("library", ["torch", "cupy", "jax"])
def test_arrays_on_a_card(arrays, library):
    arrays["b"] = arrays["b"].astype("f2")
    held = {name: on_card(library, rows) for name, rows in arrays.items()}
    held["c"], arrays["c"] = held["c"][:, ::2], arrays["c"][:, ::2]
    assert rsa_gpu.compare(held).equals(rsa_gpu.compare(arrays, device="cuda"))


def test_rows_that_another_stream_is_still_writing(arrays):
    torch = pytest.importorskip("torch")
    rows = on_card("torch", arrays["a"])
    expected = rsa_gpu.compare(arrays, device="cuda")
    late = torch.zeros_like(rows)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(500_000_000)
        late.copy_(rows)
        assert rsa_gpu.compare(arrays | {"a": late}).equals(expected)
