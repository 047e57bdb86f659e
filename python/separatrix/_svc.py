"""The support vector classifier."""

from itertools import combinations
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted

from separatrix import _core
from separatrix._arrays import Array, from_bytes, from_features
from separatrix._estimator import Estimator, is_flag, is_positive


class SVC(Estimator):
    """A soft-margin SVM, with the parameters and fitted attributes of scikit-learn's.

    `kernel` is "linear", "rbf" or "poly". `n_jobs` is the most threads of a fit or a prediction.
    """

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: str = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        cache_size: float = 1000,
        class_weight: dict[Any, float] | str | None = None,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.tol = tol
        self.cache_size = cache_size
        self.class_weight = class_weight
        self.max_iter = max_iter
        self.decision_function_shape = decision_function_shape
        self.break_ties = break_ties
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _class_weights(self, ids: Array) -> list[float]:
        if self.class_weight == "balanced":
            # The library's `balanced` leaves out rows of weight 0, which scikit-learn counts.
            return (len(ids) / (len(self.classes_) * np.bincount(ids))).tolist()
        if not isinstance(self.class_weight, dict):
            raise ValueError("class_weight must be None, 'balanced' or a dict")
        classes = self.classes_.tolist()
        unknown = [label for label in self.class_weight if label not in classes]
        # A fold may lack a class, but then no class that it has may lack a weight.
        if unknown and any(label not in self.class_weight for label in classes):
            raise ValueError(f"class_weight names {unknown}, but the classes are {classes}")
        return [float(self.class_weight.get(label, 1)) for label in classes]

    def _class_weight_text(self, ids: Array) -> str:
        if self.class_weight is None:
            return "none"
        return " ".join(f"{c}:{weight}" for c, weight in enumerate(self._class_weights(ids)))

    def _check_parameters(self) -> None:
        for name in ("C", "tol", "cache_size"):
            self._require(name, is_positive(getattr(self, name)), "a number above 0")
        valid = self.gamma in ("scale", "auto") or is_positive(self.gamma)
        self._require("gamma", valid, "'scale', 'auto' or a number above 0")
        valid = self.max_iter == -1 or is_positive(self.max_iter, Integral)
        self._require("max_iter", valid, "-1 or an integer above 0")
        shape = self.decision_function_shape
        self._require("decision_function_shape", shape in ("ovr", "ovo"), "'ovr' or 'ovo'")
        valid = is_flag(self.break_ties) and not (self.break_ties and shape == "ovo")
        self._require("break_ties", valid, "False, or True if decision_function_shape is 'ovr'")

    def _settings(self, ids: Array) -> dict[str, object]:
        self._check_parameters()
        return {
            "algorithm": "smo",
            "kernel": self.kernel,
            "C": self.C,
            "gamma": self.gamma,
            "degree": self.degree,
            "coef0": self.coef0,
            "tolerance": self.tol,
            "cache": self.cache_size,
            "class_weight": self._class_weight_text(ids),
            "max_steps": "none" if self.max_iter == -1 else self.max_iter,
            # As in scikit-learn, a fit without a random_state gives the same model each time.
            "seed": 1 if self.random_state is None else self._seed(),
        }

    def _sign(self) -> int:
        """Of more than two classes, scikit-learn takes the lower of each pair for the positive."""
        return 1 if len(self.classes_) == 2 else -1

    def _set_attributes(self, rows: Any) -> None:
        fits = self._model.fits()
        self.intercept_ = self._sign() * np.array([fit.bias for fit in fits])
        self.n_iter_ = np.array([fit.updates for fit in fits])
        self.fit_status_ = int(any(fit.at_limit for fit in fits))
        self.class_weight_ = from_bytes(_core.describe(self._model.handle, "class_weights"))
        indices, ids, coefficients = _core.describe(self._model.handle, "support")
        classes = from_bytes(ids, np.int32)
        by_class = self._by_class = np.argsort(classes, kind="stable")
        self.n_support_ = np.bincount(classes, minlength=len(self.classes_)).astype(np.int32)
        self.support_ = from_bytes(indices, np.int32)[by_class]
        signed = self._sign() * from_bytes(coefficients).reshape(len(self.classes_) - 1, -1)
        self.dual_coef_ = signed[:, by_class]
        if rows is not None:
            self.shape_fit_ = rows.shape
        # A linear model keeps only its weights.
        keeps_rows = self.kernel == "linear" and rows is not None
        self._linear_vectors = rows[self.support_] if keeps_rows else None

    @property
    def support_vectors_(self) -> Any:
        """Copied from the model on each use, which spares a fit that time."""
        check_is_fitted(self)
        if self._linear_vectors is not None:
            return self._linear_vectors
        vectors = _core.describe(self._model.handle, "vectors")
        if not vectors[0]:
            raise AttributeError("the file of a linear model has no support_vectors_")
        return from_features(vectors)[self._by_class]

    def _limit_message(self) -> str:
        return "the solver stopped before it converged: raise max_iter or tol, or scale the data"

    @property
    def coef_(self) -> Array:
        if self.kernel != "linear":
            raise AttributeError("coef_ is only available when using a linear kernel")
        weights = self._weights() * self._sign()
        weights.flags.writeable = False
        return weights

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "SVC":
        """Fits each pair of classes. A row's weight multiplies its C."""
        if sample_weight is not None:
            if np.isscalar(sample_weight):
                sample_weight = np.full(len(y), sample_weight)
            sample_weight = check_array(
                sample_weight, dtype=np.float64, order="C", ensure_2d=False, input_name="weights"
            )
        self._fit(X, y, sample_weight)
        return self

    def _class_scores(self, pair_scores: Array) -> Array:
        """A class's votes, plus its summed margins pressed into (-1/3, 1/3) to break ties."""
        identity = np.eye(len(self.classes_))
        lower, higher = (identity[list(side)] for side in zip(*self._pairs(), strict=True))
        votes = (pair_scores >= 0) @ lower + (pair_scores < 0) @ higher
        margins = pair_scores @ (lower - higher)
        return votes + margins / (3 * (abs(margins) + 1))

    def _pairs(self) -> list[tuple[int, int]]:
        return list(combinations(range(len(self.classes_)), 2))

    def decision_function(self, X: Any) -> Array:
        """Each row's score: one for two classes, otherwise one for each class or pair."""
        scores = self._scores(X)
        if scores.ndim == 1:
            return scores
        return -scores if self.decision_function_shape == "ovo" else self._class_scores(-scores)

    def predict(self, X: Any) -> Array:
        """The class with the most votes. Ties go to the first, unless `break_ties` is set."""
        if self.break_ties and (scores := self._scores(X)).ndim > 1:
            return self.classes_.take(self._class_scores(-scores).argmax(axis=1))
        return super().predict(X)
