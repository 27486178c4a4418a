"""What decides a model besides its name: the keywords, checked, and else the paper's values."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from .._options import option
from .designs import Design

MIN_COUNT = 100
# The paper's other threshold, of 500, is five times its least count. Here it follows that count.
FREQUENT_RATIO = 5

_SUBSAMPLE = 1e-5
_LEAST = {"min_count": 1, "min_context_count": 1, "epochs": 1, "seed": 0, "workers": 1}


@dataclass(frozen=True)
class Settings:
    """Of one model. None where a setting has no effect on it."""

    subsample: float
    seed: int
    epochs: int | None
    min_context_count: int | None
    documents: str | None
    dependency_columns: str | None
    enhanced: bool | None


def check_keywords(keywords: Mapping[str, Any]) -> None:
    for name, least in _LEAST.items():
        value = keywords[name]
        if value is not None and not (isinstance(value, Integral) and least <= int(value) < 2**31):
            raise ValueError(
                f"{option(name)}: {value!r} is not a whole number from {least} to {2**31 - 1}"
            )
    if not str(keywords["out"]).strip():
        raise ValueError(f"{option('out')} is empty")
    share = keywords["subsample"]
    if share is not None and not (isinstance(share, Real) and 0 <= float(share) < 1):
        raise ValueError(
            f"{option('subsample')}: {share!r} is no share of the corpus\n"
            "  give a number such as 1e-5, or 0 to keep every token"
        )


def _default_subsample(tokens: int) -> float:
    """Under ten million tokens the paper's value would thin out even the words that are as rare as
    its rarest, and of a small corpus it would leave next to nothing."""
    return max(_SUBSAMPLE, MIN_COUNT / tokens) if tokens > MIN_COUNT else 0.0


def settings_of(design: Design, keywords: Mapping[str, Any], tokens: int) -> Settings:
    def given(name: str, default: Any = None) -> Any:
        return default if keywords[name] is None else keywords[name]

    frequent = FREQUENT_RATIO * given("min_count", MIN_COUNT) + 1
    columns = given("dependency_columns") if design.is_syntactic else None
    return Settings(
        subsample=float(given("subsample", _default_subsample(tokens))),
        seed=int(given("seed", 0)),
        epochs=design.family.epochs and int(given("epochs", design.family.epochs)),
        min_context_count=(
            int(given("min_context_count", frequent)) if design.context == "synt" else None
        ),
        documents=None if design.context else given("documents"),
        dependency_columns=(
            columns if isinstance(columns, str | None) else ":".join(map(str, columns))
        ),
        enhanced=bool(given("enhanced")) if design.is_syntactic else None,
    )
