"""Python libraries as backends: `python3 adapters.py NAME`.

Each gets its fastest honest settings: input validation off, the lowest public entry point, and a
call before the first timed one. Libraries are imported on first use, so that a missing one skips
only its own cells.
"""

import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from protocol import Answer, Request, Skip, serve

Array = Any  # numpy.ndarray
T = TypeVar("T")
WARM_UP_ROWS = 64
SHORT_PREDICTION_SECONDS = 0.25


def timed(call: Callable[[], T]) -> tuple[T, float]:
    start = time.perf_counter()
    result = call()
    return result, time.perf_counter() - start


def matrix(block: bytearray, request: Request) -> Array:
    import numpy

    return numpy.frombuffer(block, numpy.float64).reshape(-1, request.settings["dims"])


def training_set(request: Request) -> tuple[Array, Array]:
    """The rows, and labels 0 and 1."""
    import numpy

    labels = numpy.frombuffer(request.labels, numpy.int8) > 0
    return matrix(request.train, request), labels.astype(numpy.int64)


def timed_fit(fit: Callable[[Array, Array], T], request: Request) -> tuple[T, float]:
    """A small untimed fit comes first, to load code and wake thread pools."""
    import numpy

    x, y = training_set(request)
    few = min(WARM_UP_ROWS, len(y))
    fit(numpy.tanh(x[:few]), numpy.arange(few) % 2)
    return timed(lambda: fit(x, y))


def prediction_time(predict: Callable[[Array], object], request: Request) -> Answer:
    """A short prediction gets the best of a few calls, so that a peer is as warm as we are."""
    x = matrix(request.test, request)
    if not len(x):
        return {}
    predict(x[:WARM_UP_ROWS])
    times = [timed(lambda: predict(x))[1]]
    while len(times) < 4 and sum(times) < SHORT_PREDICTION_SECONDS:
        times.append(timed(lambda: predict(x))[1])
    return {"predict_s": min(times)}


def trust_input() -> None:
    import sklearn

    sklearn.set_config(assume_finite=True, skip_parameter_validation=True)


def epoch_limit(request: Request) -> int:
    """For perceptrons that can only walk in order, from zero, for a number of epochs."""
    request.require(algorithm="pla", order="cyclic", init="zeros", max_updates=None)
    if request.settings["max_epochs"] is None:
        raise Skip("needs a number for max_epochs")
    return int(request.settings["max_epochs"])


def linear_answer(estimator: Any, seconds: float, request: Request) -> Answer:
    return {
        "fit_s": seconds,
        "weights": estimator.coef_[0].tolist(),
        "bias": float(estimator.intercept_[0]),
        **prediction_time(estimator.predict, request),
    }


def dual_answer(svm: Any, seconds: float, request: Request) -> Answer:
    import numpy

    alphas = numpy.zeros(request.settings["rows"])
    alphas[svm.support_.astype(numpy.int64)] = abs(svm.dual_coef_[0])
    return {"fit_s": seconds, "alphas": alphas.tolist(), "bias": float(svm.intercept_[0])}


def svm_settings(request: Request) -> dict[str, Any]:
    request.require(algorithm="smo")
    settings = {key: request.settings[key] for key in ("kernel", "C", "gamma", "degree", "coef0")}
    return {**settings, "tol": request.settings["tolerance"]}


def sklearn_perceptron(request: Request) -> Answer:
    """Gives our PLA's weights, but cannot notice that it has converged."""
    from sklearn.linear_model import Perceptron

    trust_input()
    epochs = epoch_limit(request)
    estimator = Perceptron(shuffle=False, tol=None, max_iter=epochs, eta0=request.settings["rate"])
    _, seconds = timed_fit(estimator.fit, request)
    return {**linear_answer(estimator, seconds, request), "epochs": epochs}


def mlpack_perceptron(request: Request) -> Answer:
    """Keeps a weight vector for each class; their difference is the boundary."""
    import mlpack

    epochs = epoch_limit(request)
    request.require(rate=1)
    output, seconds = timed_fit(
        lambda x, y: mlpack.perceptron(training=x, labels=y, max_iterations=epochs), request
    )
    stored = output["output_model"].get_cpp_params()["PerceptronModel"]
    sides = 2 * stored["map"].ravel().astype(int) - 1
    weights = stored["p"]["weights"].reshape(2, -1)
    bias = float(sides @ stored["p"]["biases"].ravel())
    return {"fit_s": seconds, "weights": (sides @ weights).tolist(), "bias": bias}


def libsvm(request: Request) -> Answer:
    """scikit-learn's build, whose dense rows are faster than LIBSVM's own sparse ones."""
    from sklearn.svm import SVC

    trust_input()
    svm = SVC(**svm_settings(request), cache_size=2000)
    _, seconds = timed_fit(svm.fit, request)
    return {
        **dual_answer(svm, seconds, request),
        **prediction_time(svm.predict, request),
        "updates": int(svm.n_iter_[0]),
    }


def liblinear(request: Request) -> Answer:
    """Solves a neighbouring problem, with a regularised bias, and stops after 1000 passes."""
    from sklearn.svm import LinearSVC

    trust_input()
    request.require(algorithm="smo", kernel="linear")
    settings = request.settings
    svm = LinearSVC(loss="hinge", C=settings["C"], tol=settings["tolerance"], random_state=0)
    _, seconds = timed_fit(svm.fit, request)
    return {**linear_answer(svm, seconds, request), "converged": bool(svm.n_iter_ < svm.max_iter)}


def onedal(request: Request, precision: str, cache_mb: int) -> Answer:
    """Called below its scikit-learn wrapper. Converting the rows is part of each time."""
    import daal4py
    from onedal.svm import SVC

    daal4py.daalinit(request.settings["threads"])
    settings = svm_settings(request)
    svm = SVC(**settings, cache_size=cache_mb)

    def fit(x: Array, y: Array) -> None:
        svm.fit(x.astype(precision, copy=False), y.astype(precision)[:, None], class_count=2)

    _, seconds = timed_fit(fit, request)
    predicting = prediction_time(lambda x: svm.predict(x.astype(precision, copy=False)), request)
    return {**dual_answer(svm, seconds, request), **predicting}


ADAPTERS: dict[str, Callable[[Request], Answer]] = {
    "sklearn": sklearn_perceptron,
    "mlpack": mlpack_perceptron,
    "libsvm": libsvm,
    "liblinear": liblinear,
    **{
        f"onedal-{precision}-{cache_mb}": partial(onedal, precision=precision, cache_mb=cache_mb)
        for precision in ("float32", "float64")
        for cache_mb in (200, 2000)
    },
}

if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in ADAPTERS:
        sys.exit(f"usage: adapters.py {'|'.join(ADAPTERS)}")
    warnings.simplefilter("ignore")
    serve(ADAPTERS[sys.argv[1]])
