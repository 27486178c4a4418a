"""Which of a network's hidden states make each model."""

import re
from collections.abc import Iterable

from .._options import option

_NAME = re.compile(r"all|L|[FL][1-9][0-9]*|0|[1-9][0-9]*")


def layer_names(given: str | int | Iterable[str | int]) -> list[str]:
    """Checks all that can be checked without the network."""
    listed = [given] if isinstance(given, str) or not isinstance(given, Iterable) else given
    typed = ",".join(map(str, listed)).replace(",", " ").split() or [""]
    names = ["all" if name.lower() == "all" else name.upper() for name in typed]
    for as_typed, name in zip(typed, names, strict=True):
        if not _NAME.fullmatch(name):
            raise ValueError(
                f"{option('layers')}: {as_typed!r} is no layer\n  give numbers from 0, which is "
                "the input; F4 or L4 for the sum of the first or last four; L for the last; or all"
            )
    return names


def summed_states(names: Iterable[str], depth: int) -> dict[str, list[int]]:
    """The hidden states that each layer adds up. Layers come from the input to the output."""
    layers: dict[str, list[int]] = {}
    for name in names:
        if name == "all":
            layers |= {str(state): [state] for state in range(depth + 1)}
            continue
        number = int(name.lstrip("FL") or 1)
        if number > depth:
            raise ValueError(
                f"the model has {depth} layers, which are too few for {name}\n"
                f"  give others, as in {option('layers', 'all')}"
            )
        first = {"F": 1, "L": depth - number + 1}.get(name[0], number)
        layers[name] = list(range(first, (depth if name[0] == "L" else number) + 1))
    return dict(sorted(layers.items(), key=lambda layer: (layer[1][-1], layer[1][0])))
