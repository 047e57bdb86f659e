"""Python libraries as backends: `python3 adapters.py NAME [dense | csr]`.

Each gets its fastest honest settings: input validation off, the lowest public entry point, and a
call before the first timed one. Rows are made dense or sparse, as asked, before the clock starts;
without a word they stay as they came. Libraries are imported on first use, so that a missing one
skips only its own cells.
"""

import sys
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from protocol import Answer, Request, Rows, Skip, SparseRows, serve

Array = Any  # a NumPy array or a SciPy CSR matrix
T = TypeVar("T")
WARM_UP_ROWS = 64
SHORT_PREDICTION_SECONDS = 0.25
MOST_DENSE_VALUES = 500_000_000


@dataclass(frozen=True)
class Problem:
    request: Request
    x: Array
    y: Array  # classes from 0
    test: Array

    def __getitem__(self, setting: str) -> Any:
        return self.request.settings[setting]

    @property
    def classes(self) -> int:
        return int(self.request.settings.get("classes", 2))

    @property
    def class_weights(self) -> dict[int, float] | None:
        weights = self.request.settings.get("class_weights", [1])
        return None if set(weights) == {1} else dict(enumerate(weights))


def matrix(rows: Rows, dims: int, storage: str | None) -> Array:
    from numpy import frombuffer
    from scipy.sparse import csr_matrix

    if not isinstance(rows, SparseRows):
        dense = frombuffer(rows).reshape(-1, dims)
        return csr_matrix(dense) if storage == "csr" else dense
    starts = frombuffer(rows.starts, "int64").astype("int32")
    parts = frombuffer(rows.values), frombuffer(rows.columns, "int32"), starts
    sparse = csr_matrix(parts, shape=(len(starts) - 1, dims))
    if storage == "dense" and sparse.shape[0] * dims > MOST_DENSE_VALUES:
        raise Skip("the rows are too many to be made dense")
    return sparse.toarray() if storage == "dense" else sparse


def problem_of(request: Request, storage: str | None) -> Problem:
    from numpy import frombuffer

    labels = frombuffer(request.labels, "int8" if request.settings["protocol"] == 1 else "int32")
    x, test = (matrix(r, request.settings["dims"], storage) for r in (request.train, request.test))
    return Problem(request, x, labels.clip(min=0).astype("int64"), test)


def timed(call: Callable[[], T]) -> tuple[T, float]:
    start = time.perf_counter()
    result = call()
    return result, time.perf_counter() - start


def timed_fit(fit: Callable[[Array, Array], T], problem: Problem) -> tuple[T, float]:
    """A small untimed fit comes first, to load code and wake thread pools."""
    import numpy

    few = min(max(WARM_UP_ROWS, 2 * problem.classes), len(problem.y))
    rows = problem.x[:few]
    fit(rows / max(abs(rows).max(), 1), numpy.arange(few) % problem.classes)
    return timed(lambda: fit(problem.x, problem.y))


def prediction_time(predict: Callable[[Array], object], problem: Problem) -> Answer:
    """A short prediction gets the best of a few calls, so that a peer is as warm as we are."""
    x = problem.test
    if not x.shape[0]:
        return {}
    predict(x[:WARM_UP_ROWS])
    times = [timed(lambda: predict(x))[1]]
    while len(times) < 4 and sum(times) < SHORT_PREDICTION_SECONDS:
        times.append(timed(lambda: predict(x))[1])
    return {"predict_s": min(times)}


def trust_input() -> None:
    import sklearn

    sklearn.set_config(assume_finite=True, skip_parameter_validation=True)


def epoch_limit(problem: Problem) -> int:
    """For perceptrons that can only visit rows in order, from zero, for a number of epochs."""
    problem.request.require(algorithm="pla", order="cyclic", init="zeros", max_updates=None)
    if problem["max_epochs"] is None:
        raise Skip("needs a number for max_epochs")
    return int(problem["max_epochs"])


def linear_answer(estimator: Any, problem: Problem) -> Answer:
    _, seconds = timed_fit(estimator.fit, problem)
    return {
        "fit_s": seconds,
        "weights": estimator.coef_.tolist(),
        "bias": estimator.intercept_.tolist(),
        **prediction_time(estimator.predict, problem),
    }


def dual_model(svm: Any, problem: Problem) -> Answer:
    """Of more than two classes, these libraries take the lower of each pair for the positive."""
    alphas = abs(svm.dual_coef_)
    return {
        "support": svm.support_.astype("int64").tolist(),
        "alphas": (alphas.toarray() if hasattr(alphas, "toarray") else alphas).tolist(),
        "bias": (svm.intercept_ * (1 if problem.classes == 2 else -1)).ravel().tolist(),
    }


def dual_answer(svm: Any, problem: Problem) -> Answer:
    _, seconds = timed_fit(svm.fit, problem)
    return {
        "fit_s": seconds,
        "updates": int(svm.n_iter_.sum()),
        **dual_model(svm, problem),
        **prediction_time(svm.predict, problem),
    }


def svm_settings(problem: Problem) -> dict[str, Any]:
    problem.request.require(algorithm="smo")
    settings = {key: problem[key] for key in ("kernel", "C", "gamma", "degree", "coef0")}
    return {**settings, "tol": problem["tolerance"]}


def sklearn_perceptron(problem: Problem) -> Answer:
    """Gives our PLA's weights on dense rows, but cannot notice that it has converged."""
    from sklearn.linear_model import Perceptron

    trust_input()
    epochs = epoch_limit(problem)
    jobs = problem["threads"] if problem.classes > 2 else None
    pla = Perceptron(shuffle=False, tol=None, max_iter=epochs, eta0=problem["rate"], n_jobs=jobs)
    return {**linear_answer(pla, problem), "epochs": epochs * len(pla.coef_)}


def mlpack_perceptron(problem: Problem) -> Answer:
    """Keeps a weight vector for each class; their difference is the boundary."""
    import mlpack

    epochs = epoch_limit(problem)
    problem.request.require(rate=1)
    if problem.classes > 2 or hasattr(problem.x, "toarray"):
        raise Skip("needs two classes and dense rows")
    output, seconds = timed_fit(
        lambda x, y: mlpack.perceptron(training=x, labels=y, max_iterations=epochs), problem
    )
    stored = output["output_model"].get_cpp_params()["PerceptronModel"]
    sides = 2 * stored["map"].ravel().astype(int) - 1
    weights = stored["p"]["weights"].reshape(2, -1)
    bias = float(sides @ stored["p"]["biases"].ravel())
    return {"fit_s": seconds, "weights": (sides @ weights).tolist(), "bias": bias}


def libsvm(problem: Problem) -> Answer:
    """scikit-learn's build, which has dense rows as well as LIBSVM's own sparse ones."""
    from sklearn.svm import SVC

    trust_input()
    svm = SVC(**svm_settings(problem), class_weight=problem.class_weights, cache_size=2000)
    return dual_answer(svm, problem)


def liblinear(problem: Problem) -> Answer:
    """Solves a neighbouring problem, with a regularised bias, and stops after 1000 passes."""
    from sklearn.svm import LinearSVC

    trust_input()
    problem.request.require(algorithm="smo", kernel="linear")
    if problem.classes > 2:
        raise Skip("fits no pairs of classes")
    svm = LinearSVC(loss="hinge", C=problem["C"], tol=problem["tolerance"], random_state=0)
    svm.set_params(class_weight=problem.class_weights)
    return {**linear_answer(svm, problem), "converged": bool(svm.n_iter_ < svm.max_iter)}


def onedal(problem: Problem, precision: str, cache_mb: int) -> Answer:
    """Called below its scikit-learn wrapper. Converting the rows is part of each time."""
    import daal4py
    import numpy
    from onedal.svm import SVC

    daal4py.daalinit(problem["threads"])
    svm = SVC(**svm_settings(problem), cache_size=cache_mb)
    by_class = problem.class_weights and numpy.array(problem["class_weights"], precision)

    def fit(x: Array, y: Array) -> None:
        weights = None if by_class is None else by_class[y]
        x, y = x.astype(precision, copy=False), y.astype(precision)[:, None]
        svm.fit(x, y, sample_weight=weights, class_count=problem.classes)

    _, seconds = timed_fit(fit, problem)
    predicting = prediction_time(lambda x: svm.predict(x.astype(precision, copy=False)), problem)
    return {"fit_s": seconds, **dual_model(svm, problem), **predicting}


def separatrix_package(problem: Problem) -> Answer:
    """Our own estimators as a user calls them, with their input checks."""
    import separatrix

    if problem["algorithm"] == "smo":
        svm = separatrix.SVC(**svm_settings(problem), class_weight=problem.class_weights)
        return dual_answer(svm.set_params(n_jobs=problem["threads"]), problem)
    problem.request.require(order="cyclic", init="zeros", extra_step=False)
    kind = separatrix.Perceptron if problem["algorithm"] == "pla" else separatrix.Pocket
    limits = {"max_iter": problem["max_epochs"] or 2**31, "max_updates": problem["max_updates"]}
    estimator = kind(shuffle=False, eta0=problem["rate"], n_jobs=problem["threads"], **limits)
    return linear_answer(estimator, problem)


ADAPTERS: dict[str, Callable[[Problem], Answer]] = {
    "sklearn": sklearn_perceptron,
    "mlpack": mlpack_perceptron,
    "libsvm": libsvm,
    "liblinear": liblinear,
    "separatrix": separatrix_package,
    **{
        f"onedal-{precision}-{cache_mb}": partial(onedal, precision=precision, cache_mb=cache_mb)
        for precision in ("float32", "float64")
        for cache_mb in (200, 2000)
    },
}


def main(name: str = "", storage: str | None = None) -> None:
    if name not in ADAPTERS or storage not in (None, "dense", "csr"):
        sys.exit(f"usage: adapters.py {'|'.join(ADAPTERS)} [dense|csr]")
    warnings.simplefilter("ignore")
    serve(lambda request: ADAPTERS[name](problem_of(request, storage)))


if __name__ == "__main__":
    main(*sys.argv[1:3])
