"""Table 2 of the paper: which models there are, and their names."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from .._options import option

_WINDOWS = ("w2", "w10")
_COLLOCATES = (*_WINDOWS, "synf", "synt")
_DOCUMENTS = ("",)  # A name does not mention them.
_LEVELS = {"synf": "syntax.filtered", "synt": "syntax.typed", "": "document"}
_PPMI_CONTEXTS = 10_000
_WIDEST_WINDOW = 1000


@dataclass(frozen=True)
class Family:
    name: str
    contexts: tuple[str, ...]
    cell_bytes: int  # The least memory that training takes, for each word and dimension.
    epochs: int | None = None  # The paper gives none. None: it takes a single pass.
    is_sparse: bool = False
    is_factorised: bool = False  # Then it has fewer dimensions than words and contexts.
    least_dimensions: int = 2

    @property
    def dimensions(self) -> tuple[int, ...]:
        return (_PPMI_CONTEXTS,) if self.is_sparse else (300, 2000)


FAMILIES = (
    Family("PPMI", _COLLOCATES, 0, is_sparse=True),
    Family("SVD", _COLLOCATES, 24, is_factorised=True),
    Family("LSA", _DOCUMENTS, 24, is_factorised=True),
    Family("LDA", _DOCUMENTS, 16, epochs=5),
    Family("GloVe", _WINDOWS, 20, epochs=25),
    Family("RI", _WINDOWS, 12, least_dimensions=8),
    Family("RI-perm", _WINDOWS, 12, least_dimensions=8),
    Family("SGNS", _COLLOCATES, 8, epochs=5),
    Family("CBOW", _WINDOWS, 8, epochs=5),
    Family("FastText", _WINDOWS, 12, epochs=5),
)


@dataclass(frozen=True)
class Design:
    """One model: a level of each of the paper's three factors."""

    family: Family
    context: str  # As in its name.
    dimensions: int

    @property
    def name(self) -> str:
        is_implied = self.family.is_sparse and self.dimensions == _PPMI_CONTEXTS
        parts = self.family.name, self.context, "" if is_implied else str(self.dimensions)
        return ".".join(filter(None, parts))

    @property
    def file(self) -> str:
        return f"models/{self.name}.{'npz' if self.family.is_sparse else 'npy'}"

    @property
    def window(self) -> int | None:
        """The words on each side."""
        return None if self.context in _LEVELS else int(self.context[1:])

    @property
    def is_syntactic(self) -> bool:
        return self.context.startswith("syn")

    @property
    def context_level(self) -> str:
        return _LEVELS.get(self.context, f"window.{self.window}")

    @property
    def counted_context(self) -> str:
        """As `count` calls it."""
        return self.context_level.removeprefix("syntax.").replace(".", ":")


_PAPER = [Design(f, c, d) for f in FAMILIES for c in f.contexts for d in f.dimensions]
SETS = {
    "paper": _PAPER,
    "paper-unparsed": [design for design in _PAPER if not design.is_syntactic],
    # The static models of section 6.
    "paper-rsa": [d for d in _PAPER if (d.dimensions == 2000) == d.family.name.startswith("RI")],
}


def _wrong_name(name: str, cause: str, remedy: str) -> ValueError:
    return ValueError(f"{option('models')}: {name!r} {cause}\n  {remedy}")


def design_named(name: str) -> Design:
    first, _, rest = name.lower().partition(".")
    family = next((family for family in FAMILIES if family.name.lower() == first), None)
    if family is None:
        raise _wrong_name(
            name,
            "is of no known family",
            f"give names such as SVD.w2.300, of {', '.join(f.name for f in FAMILIES)}\n"
            f"  or one of the sets {', '.join(SETS)}",
        )
    parts = re.fullmatch(r"(?:(w[1-9][0-9]{0,8}|syn[ft])(?:\.|$))?([0-9]{1,9})?", rest)
    context, size = parts.groups("") if parts else ("?", "")
    kind = "w2" if context.startswith("w") else context
    if kind not in family.contexts or not (size or family.is_sparse):
        examples = (Design(family, c, family.dimensions[0]).name for c in family.contexts)
        raise _wrong_name(
            name, "is no model", f"{family.name} has names like {', '.join(examples)}"
        )
    design = Design(family, context, int(size or _PPMI_CONTEXTS))
    if design.dimensions < family.least_dimensions:
        raise _wrong_name(name, "has too few dimensions", f"give {family.least_dimensions} or more")
    if (design.window or 0) > _WIDEST_WINDOW:
        raise _wrong_name(name, "has too wide a window", f"give w{_WIDEST_WINDOW} or less")
    return design


def designs_named(models: str | Iterable[str]) -> list[Design]:
    """Each once, in order. Commas or spaces may part the names in one text."""
    text = models if isinstance(models, str) else ",".join(map(str, models))
    names = text.replace(",", " ").split()
    if not names:
        raise ValueError(f"{option('models')} is empty\n  give names such as SVD.w2.300, or paper")
    named = (SETS.get(name.lower()) or [design_named(name)] for name in names)
    return list(dict.fromkeys(design for designs in named for design in designs))
