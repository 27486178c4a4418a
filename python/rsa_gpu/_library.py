"""Loads the engine, whose C interface is in bridge/interface.cpp."""

import ctypes
import os
import sys
from pathlib import Path

_CUDA_RUNTIME = "libcudart.so.13"


def _prefer_installed_runtime() -> None:
    """A process holds one runtime of a name, and PyTorch may need a later one than our own copy."""
    try:
        ctypes.CDLL(_CUDA_RUNTIME, os.RTLD_NOLOAD)
    except OSError:
        installed = (Path(folder, "nvidia/cu13/lib", _CUDA_RUNTIME) for folder in sys.path)
        if found := next(filter(os.path.isfile, installed), None):
            ctypes.CDLL(str(found))


def _load() -> ctypes.CDLL:
    _prefer_installed_runtime()
    loaded = ctypes.CDLL(str(Path(__file__).with_name("librsa_python.so")))
    job, size = ctypes.c_void_p, ctypes.c_size_t
    for name, result, *arguments in [
        ("rsa_start", job, ctypes.c_char_p, size),
        ("rsa_wait", ctypes.c_void_p, job, ctypes.c_int, ctypes.POINTER(size)),
        ("rsa_stop", None, job),
        ("rsa_free", None, job),
        ("rsa_version", ctypes.c_char_p),
        ("rsa_option", ctypes.c_char_p, ctypes.c_char_p, ctypes.c_char_p),
        ("rsa_claim_command", ctypes.c_char_p, ctypes.c_char_p),
        ("rsa_main", ctypes.c_int, ctypes.c_int, ctypes.POINTER(ctypes.c_char_p)),
    ]:
        function = getattr(loaded, str(name))
        function.restype, function.argtypes = result, arguments
    return loaded


library = _load()
__version__: str = library.rsa_version().decode()
