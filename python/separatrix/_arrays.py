"""NumPy and SciPy arrays in the forms that the C library takes and gives."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.multiclass import check_classification_targets

Array = np.ndarray[Any, Any]
# Rows, features, values, and for sparse rows their starts and columns.
Features = tuple[int, int, Any, Any, Any]

MOST_COUNTED_LABELS = 64


def contiguous(items: Array, dtype: type) -> Array:
    return np.require(items, dtype, ("C_CONTIGUOUS", "ALIGNED"))


def to_features(rows: Any) -> Features:
    """From C-ordered or CSR doubles. Values are not copied, unless their columns need sorting."""
    if not sparse.issparse(rows):
        return (*rows.shape, contiguous(rows, np.float64), None, None)
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    values = contiguous(rows.data, np.float64)
    columns = contiguous(rows.indices, np.int32)
    return (*rows.shape, values, rows.indptr.astype(np.uintp), columns)


def from_bytes(items: bytes | None, dtype: type = np.float64) -> Array:
    return np.frombuffer(items or b"", dtype)


def from_features(features: Features) -> Any:
    rows, dims, values, starts, columns = features
    if starts is None:
        return from_bytes(values).reshape(rows, dims)
    parts = (from_bytes(values), from_bytes(columns, np.int32), from_bytes(starts, np.intp))
    return sparse.csr_array(parts, shape=(rows, dims))


def encode_labels(labels: Array) -> tuple[Array, Array]:
    """The sorted classes, and each row's index among them."""
    if labels.dtype.kind in "bi":
        lowest = int(labels.min())
        # Sorting the labels would take longer than many fits.
        if int(labels.max()) - lowest < MOST_COUNTED_LABELS:
            offsets = np.subtract(labels, lowest, dtype=np.intp)
            present = np.bincount(offsets) > 0
            ids = np.cumsum(present, dtype=np.int32) - 1
            return (np.flatnonzero(present) + lowest).astype(labels.dtype), ids.take(offsets)
    check_classification_targets(labels)
    classes, indices = np.unique(labels, return_inverse=True)
    return classes, indices.astype(np.int32)
