"""The perceptron (PLA) and Pocket."""

from numbers import Integral
from typing import Any, TypeVar

import numpy as np
from sklearn.utils.validation import check_is_fitted

from separatrix._arrays import Array, from_bytes
from separatrix._estimator import Estimator, is_flag, is_positive

Self = TypeVar("Self", bound="MistakeDriven")


class MistakeDriven(Estimator):
    _algorithm: str

    def __init__(
        self,
        *,
        max_iter: int = 1000,
        tol: None = None,
        shuffle: bool = True,
        eta0: float = 1.0,
        max_updates: int | None = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.max_iter = max_iter
        self.tol = tol
        self.shuffle = shuffle
        self.eta0 = eta0
        self.max_updates = max_updates
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _settings(self, ids: Array) -> dict[str, object]:
        self._require("tol", self.tol is None, "None, as there is no rule to stop early")
        self._require("shuffle", is_flag(self.shuffle), "True or False")
        self._require("eta0", is_positive(self.eta0), "a number above 0")
        self._require("max_iter", is_positive(self.max_iter, Integral), "an integer above 0")
        valid = self.max_updates is None or is_positive(self.max_updates, Integral)
        self._require("max_updates", valid, "None or an integer above 0")
        return {
            "algorithm": self._algorithm,
            "order": "shuffled" if self.shuffle else "cyclic",
            "max_epochs": self.max_iter,
            "max_updates": "none" if self.max_updates is None else self.max_updates,
            "rate": self.eta0,
            "seed": self._seed(),
        }

    def _set_attributes(self, rows: Any) -> None:
        fits = self._model.fits()
        self._biases = np.array([fit.bias for fit in fits]).tobytes()
        self.n_iter_ = max(fit.epochs for fit in fits)

    def _limit_message(self) -> str:
        return "the fit reached max_iter or max_updates while some training rows were still wrong"

    @property
    def coef_(self) -> Array:
        return self._weights()

    @property
    def intercept_(self) -> Array:
        """Read-only like `coef_`, since a change to either would not reach the model."""
        check_is_fitted(self)
        return from_bytes(self._biases)

    def fit(self: Self, X: Any, y: Any) -> Self:
        """Fits two classes, or each of more against the rest."""
        self._fit(X, y, reads_every_row=self.max_updates is None)
        return self

    def decision_function(self, X: Any) -> Array:
        """Each row's score: one for two classes, otherwise one for each class."""
        return self._scores(X)


class Perceptron(MistakeDriven):
    """The perceptron learning algorithm, which gives its last weights.

    Parameters are scikit-learn's, but `tol` is always None, and `max_updates` is a second limit.
    """

    _algorithm = "pla"


class Pocket(MistakeDriven):
    """The perceptron, giving the weights that got the fewest training rows wrong.

    It has the parameters of `Perceptron`.
    """

    _algorithm = "pocket"
