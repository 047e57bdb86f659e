"""Model files as estimators."""

import os
from contextlib import suppress
from pathlib import Path

import numpy as np

from separatrix._arrays import Array
from separatrix._model import FittedModel
from separatrix._perceptron import Perceptron, Pocket
from separatrix._svc import SVC


def limit(text: str) -> int | None:
    return None if text == "none" else int(text)


def estimator_with(settings: dict[str, str]) -> SVC | Perceptron | Pocket:
    if settings["algorithm"] in ("pla", "pocket"):
        return (Perceptron if settings["algorithm"] == "pla" else Pocket)(
            max_iter=limit(settings["max_epochs"]) or np.iinfo(np.int32).max,
            shuffle=settings["order"] != "cyclic",
            eta0=float(settings["rate"]),
            max_updates=limit(settings["max_updates"]),
            random_state=int(settings["seed"]),
        )
    return SVC(
        C=float(settings["C"]),
        kernel=settings["kernel"],
        degree=int(settings["degree"]),
        gamma=float(settings["gamma"]),
        coef0=float(settings["coef0"]),
        tol=float(settings["tolerance"]),
        max_iter=limit(settings["max_steps"]) or -1,
        random_state=int(settings["seed"]),
    )


def labels_named(names: list[str]) -> Array:
    """A file holds labels as text. They become numbers if all are, and all stay different."""
    if sorted(names) == ["False", "True"]:
        return np.array([name == "True" for name in names])
    for number in (int, float):
        with suppress(ValueError):
            values = [number(name) for name in names]
            # To Python, 1_2 is a number.
            if len(set(values)) == len(names) and "_" not in "".join(names):
                return np.array(values)
    return np.array(names)


def load(path: str | os.PathLike[str]) -> SVC | Perceptron | Pocket:
    """The fitted estimator in a file from `bench train --model` or from an estimator's `save`.

    It takes rows in the units of the training file, and scales them as that was scaled.
    """
    model = FittedModel.from_bytes(Path(path).read_bytes())
    estimator = estimator_with(model.settings())
    estimator._model = model
    estimator.classes_ = labels_named(model.class_names)
    columns = list(dict.fromkeys(model.column_names))  # a column of words has several features
    estimator.n_features_in_ = len(columns) if model.has_categories and columns else model.dims
    if len(columns) == estimator.n_features_in_:
        estimator.feature_names_in_ = np.array(columns, dtype=object)
    estimator._set_attributes(None)
    if isinstance(estimator, SVC) and (estimator.class_weight_ != 1).any():
        weights = zip(estimator.classes_.tolist(), estimator.class_weight_.tolist(), strict=True)
        estimator.class_weight = dict(weights)
    return estimator
