"""Matrices in a card's memory. RSA_GPU_REQUIRED makes a missing card a failure."""

import os
from contextlib import nullcontext

import numpy as np
import pytest

import rsa_gpu
from producers import Cuda, CudaInterface, OldDlpack


@pytest.fixture
def cuda(arrays):
    try:
        rsa_gpu.compare(arrays, device="cuda")
    except ValueError as error:
        if os.environ.get("RSA_GPU_REQUIRED"):
            raise
        pytest.skip(str(error))
    return Cuda()


def test_both_protocols_give_the_bits_of_host_arrays(cuda, arrays):
    arrays["b"] = arrays["b"].astype("f2")
    expected = rsa_gpu.compare(arrays, device="cuda")
    address, _ = cuda.upload(arrays["b"])
    cuda.DeviceSynchronize()
    tensor = OldDlpack(address, arrays["b"].shape, kind=2, bits=16, memory=2)
    found = rsa_gpu.compare(arrays | {"b": tensor, "a": CudaInterface(cuda, arrays["a"])})
    assert found.equals(expected) and found.attrs["device"].startswith("cuda")
    assert tensor.streams == [1]
    np.testing.assert_allclose(
        found.spearman, rsa_gpu.compare(arrays, device="cpu").spearman, atol=1e-6
    )


def test_a_study_of_matrices_on_the_card(cuda, arrays):
    held = {name: CudaInterface(cuda, rows) for name, rows in arrays.items()}
    options = {"samples": 2, "sample_size": 50, "device": "cuda"}
    assert rsa_gpu.study(held, **options).equals(rsa_gpu.study(arrays, **options))


def test_a_host_address_is_refused(cuda, arrays):
    false = CudaInterface(cuda, arrays["a"])
    false.__cuda_array_interface__["data"] = (arrays["a"].ctypes.data, False)
    with pytest.raises(ValueError, match="'a'.*not in a GPU's memory"):
        rsa_gpu.compare(arrays | {"a": false})


def test_a_second_call_takes_no_more_memory(cuda, arrays):
    rsa_gpu.release_memory()
    idle = cuda.free_bytes()
    first = rsa_gpu.compare(arrays, device="cuda")
    kept = cuda.free_bytes()
    assert rsa_gpu.compare(arrays, device="cuda").equals(first)
    assert cuda.free_bytes() == kept < idle
    rsa_gpu.release_memory()
    assert cuda.free_bytes() == idle


@pytest.mark.parametrize("geometry", ["precomputed", "similarity"])
@pytest.mark.parametrize("layout", ["square", "lower", "upper", "gap", "no diagonal"])
def test_a_given_matrix_on_the_card_means_what_it_does_on_the_host(cuda, geometry, layout):
    points = np.random.default_rng(0).normal(size=(30, 4))
    cells = np.linalg.norm(points[:, None] - points, axis=2)
    if geometry == "similarity":
        cells = 10 - cells
    if layout == "gap":
        cells[3, 7] = cells[7, 3] = np.nan
    if layout == "no diagonal":
        np.fill_diagonal(cells, np.nan)
    cells = {"lower": np.tril, "upper": np.triu}.get(layout, np.copy)(cells)
    models = {
        "given": rsa_gpu.Model(CudaInterface(cuda, cells), geometry=geometry),
        "points": rsa_gpu.Model(points, geometry="euclidean"),
    }
    with pytest.warns(UserWarning, match="unrated") if layout == "gap" else nullcontext():
        found = rsa_gpu.compare(models, device="cuda")
    np.testing.assert_allclose(found.spearman, 1, atol=1e-12)
