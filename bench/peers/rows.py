"""One model's vectors for a sample, in the form that suits the peers best."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.floating]


@dataclass
class Rows:
    """Made before the clock starts, so the peers pay nothing to keep repeated rows' ties."""

    distinct: Floats | sparse.csr_array
    row_of_word: NDArray[np.intp] | None  # None if no row repeats

    @staticmethod
    def of(vectors: Floats) -> "Rows":
        first: dict[bytes, int] = {}
        row_of_word = np.array([first.setdefault(row.tobytes(), len(first)) for row in vectors])
        distinct = vectors[np.unique(row_of_word, return_index=True)[1]]
        mostly_zero = np.count_nonzero(distinct) < distinct.size / 16
        return Rows(
            sparse.csr_array(distinct) if mostly_zero else distinct,
            row_of_word if len(first) < len(vectors) else None,
        )

    def cosines(self, precision: type[np.floating]) -> Floats:
        rows = self.distinct.astype(precision, copy=False)
        unit = rows * (1 / np.sqrt((rows * rows).sum(axis=1)))[:, None]
        if sparse.issparse(unit):
            # BLAS is faster for the common contexts, and SciPy for the rare ones.
            unit = sparse.csc_array(unit)
            common = np.diff(unit.indptr) > unit.shape[0] / 16
            dense, rare = unit[:, common].toarray(), unit[:, ~common]
            matrix: Floats = dense @ dense.T + (rare @ rare.T).toarray()
        else:
            matrix = unit @ unit.T
        if self.row_of_word is None:
            return matrix
        np.fill_diagonal(matrix, 1)
        return matrix[np.ix_(self.row_of_word, self.row_of_word)]
