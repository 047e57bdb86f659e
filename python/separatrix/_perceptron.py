"""The perceptron (PLA) and Pocket."""

from typing import Any, TypeVar

import numpy as np

from separatrix._arrays import Array
from separatrix._estimator import Estimator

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
        if self.tol is not None:
            raise ValueError("tol must be None: a fit ends at max_iter, or when no row is wrong")
        if self.shuffle not in (True, False):
            raise ValueError(f"shuffle must be True or False, not {self.shuffle!r}")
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
        self.intercept_ = np.array([fit.bias for fit in fits])
        self.n_iter_ = max(fit.epochs for fit in fits)

    def _limit_message(self) -> str:
        return "the fit reached max_iter or max_updates while some training rows were still wrong"

    @property
    def coef_(self) -> Array:
        return self._weights()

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
