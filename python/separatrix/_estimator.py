"""What the three estimators share: checking input, and calling the C library."""

import os
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, assert_all_finite, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from separatrix import _core
from separatrix._arrays import Array, Features, encode_labels, from_bytes, to_features
from separatrix._model import FittedModel

# The C library finds values that are not finite as it reads them, which saves a pass.
ROW_FORM: dict[str, Any] = {
    "accept_sparse": "csr",
    "dtype": np.float64,
    "order": "C",
    "ensure_all_finite": False,
}


@contextmanager
def explaining_values(rows: Any) -> Iterator[None]:
    """Gives scikit-learn's own message if the library failed on a NaN or an infinity."""
    try:
        yield
    except ValueError:
        assert_all_finite(rows, input_name="X")
        raise


def is_positive(value: Any, kind: Any = Real) -> bool:
    return isinstance(value, kind) and value > 0


def is_flag(value: object) -> bool:
    return isinstance(value, bool | np.bool_)


class Estimator(ClassifierMixin, BaseEstimator):
    n_jobs: int | None
    random_state: Any
    _model: FittedModel

    def _settings(self, ids: Array) -> dict[str, object]:
        """The parameters under the C library's names, for rows of the classes `ids`."""
        raise NotImplementedError

    def _set_attributes(self, rows: Any) -> None:
        """Fills the fitted attributes. `rows` are the training rows, or None after `load`."""
        raise NotImplementedError

    def _require(self, name: str, valid: bool, wanted: str) -> None:
        """The library would name its own setting, and takes some zeros for its defaults."""
        if not valid:
            raise ValueError(f"{name} must be {wanted}, not {getattr(self, name)!r}")

    def _most_threads(self) -> int:
        if self.n_jobs is None:
            return 0
        valid = isinstance(self.n_jobs, int | np.integer) and self.n_jobs != 0
        self._require("n_jobs", valid, "None or an integer other than 0")
        if self.n_jobs < -1:
            return max((os.cpu_count() or 1) + 1 + int(self.n_jobs), 1)
        return int(self.n_jobs)

    def _seed(self) -> int:
        if isinstance(self.random_state, int | np.integer):
            self._require("random_state", int(self.random_state) >= 0, "at least 0")
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31))

    def _fit(
        self, X: Any, y: Any, weights: Array | None = None, reads_every_row: bool = True
    ) -> None:
        if hasattr(self, "_model"):
            del self._model  # a fit that fails must not leave it with other classes_
        rows, labels = validate_data(self, X, y, **ROW_FORM)
        if not reads_every_row:
            assert_all_finite(rows, input_name="X")
        self.classes_, ids = encode_labels(labels)
        if len(self.classes_) < 2:
            raise ValueError("a fit needs at least two classes, and y has one class")
        if weights is not None and weights.shape != ids.shape:
            raise ValueError(f"sample_weight has shape {weights.shape}, and y {ids.shape}")
        settings = {name: str(value) for name, value in self._settings(ids).items()}
        with explaining_values(rows):
            handle = _core.fit(
                to_features(rows), ids, len(self.classes_), weights, settings, self._most_threads()
            )
        class_names = [str(label) for label in self.classes_]
        column_names = list(getattr(self, "feature_names_in_", []))
        self._model = FittedModel(handle, rows.shape[1], class_names, column_names)
        self._set_attributes(rows)
        if any(fit.at_limit for fit in self._model.fits()):
            warnings.warn(self._limit_message(), ConvergenceWarning, stacklevel=3)

    def _limit_message(self) -> str:
        raise NotImplementedError

    def _read_categories(self, table: Any) -> Features:
        """Words become features in the C reader, as they did for training."""
        if not hasattr(table, "to_csv") or self._model.schema is None:
            raise ValueError("this model has columns of words, so it takes a pandas data frame")
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "rows.csv")
            table.to_csv(path, index=False, header=bool(self._model.column_names))
            features = _core.read_like(self._model.schema, os.fsencode(path), self._most_threads())
        if features[0] < len(table):  # empty rows at the end of a file are no rows
            raise ValueError(f"row {features[0]} has no values, so it has no prediction")
        return features

    def _apply(self, call: Any, X: Any, row_shape: tuple[int, ...], dtype: type) -> Array:
        model, threads, rows = self._model, self._most_threads(), None
        if model.has_categories:
            features = self._read_categories(X)
        else:
            rows = validate_data(self, X, reset=False, **ROW_FORM)
            features = to_features(rows)
            if model.schema is not None and model.is_scaled:
                features = _core.scale_like(model.schema, features, threads)
        out: Array = np.empty((features[0], *row_shape), dtype)
        with explaining_values(out[:0] if rows is None else rows):
            call(model.handle, features, out, threads)
        return out

    def _scores(self, X: Any) -> Array:
        """A column for each binary fit; of two classes, a vector."""
        check_is_fitted(self)
        fits = len(self.intercept_)
        return self._apply(_core.scores, X, (fits,) if fits > 1 else (), np.float64)

    def _weights(self) -> Array:
        check_is_fitted(self)
        weights = from_bytes(_core.describe(self._model.handle, "weights"))
        return weights.reshape(-1, self._model.dims)

    def predict(self, X: Any) -> Array:
        """The class of each row."""
        check_is_fitted(self)
        return self.classes_.take(self._apply(_core.predict, X, (), np.int32))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a model file, for `bench predict` or `separatrix.load`."""
        check_is_fitted(self)
        Path(path).write_bytes(self._model.to_bytes())

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
