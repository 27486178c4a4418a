"""The device and the threads of the commands that run on PyTorch."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch

from ._options import option


def chosen_device(name: str) -> Any:
    cards = torch.cuda.device_count() if torch.cuda.is_available() else 0
    if name == "auto":
        return torch.device("cuda" if cards else "cpu")
    if not re.fullmatch(r"cpu|cuda(:(0|[1-9][0-9]?))?", name):
        raise ValueError(f"{option('device')} cannot be {name!r}\n  give auto, cpu, cuda or cuda:N")
    device = torch.device(name)
    if device.type == "cuda" and (device.index or 0) >= cards:
        raise ValueError(
            f"{name} is not among the {cards} GPUs that PyTorch finds\n"
            f"  give {option('device', 'auto')}"
        )
    return device


@contextmanager
def using_threads(threads: int | None) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(int(threads or before))
    try:
        yield
    finally:
        torch.set_num_threads(before)
