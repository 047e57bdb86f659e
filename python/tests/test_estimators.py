"""What the binding promises beyond scikit-learn's checks."""

import _thread
import pickle
import signal
import threading
import time
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning, NotFittedError

from separatrix import SVC, Perceptron, Pocket

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def overlapping(rows, dims):
    random = np.random.default_rng(0)
    y = random.integers(2, size=rows)
    return random.normal(size=(rows, dims)) + y[:, None] / dims**0.5, y


def unsorted_csr(X):
    rows = sparse.csr_array(X[:, ::-1])
    return sparse.csr_array((rows.data, X.shape[1] - 1 - rows.indices, rows.indptr), X.shape)


@pytest.mark.parametrize("estimator", [Perceptron, Pocket])
@pytest.mark.parametrize(
    "form",
    [
        np.asfortranarray,
        lambda X: np.repeat(X, 2, axis=1)[:, ::2],
        lambda X: X.astype(np.float32),
        lambda X: X.astype(">f8"),
        np.ndarray.tolist,
        pd.DataFrame,
        sparse.coo_matrix,
        sparse.csc_array,
        unsorted_csr,
    ],
)
def test_every_layout_gives_the_same_weights(estimator, form):
    X, y = overlapping(60, 4)
    X = np.round(4 * X) / 4
    fitted = estimator(max_iter=5).fit(form(X), y)
    np.testing.assert_array_equal(fitted.coef_, estimator(max_iter=5).fit(X, y).coef_)


@pytest.mark.parametrize(
    "labels", [["no", "yes"], [False, True], [-1, 1], [-100, 100], [3, 10**12], [1.0, 2.0]]
)
def test_any_labels_come_back(labels):
    y = np.array(labels, dtype=np.int8 if labels[0] == -100 else None)[[1, 0, 1]]
    predicted = SVC(kernel="linear").fit([[2], [-2], [3]], y).predict([[-5], [5]])
    assert predicted.tolist() == labels
    assert predicted.dtype == y.dtype


def test_pocket_keeps_the_weights_with_the_fewest_mistakes():
    X, y = overlapping(40, 2)
    seen = [Perceptron(max_updates=count).fit(X, y).score(X, y) for count in range(1, 31)]
    assert Pocket(max_updates=30).fit(X, y).score(X, y) == max(seen) > seen[-1]


def test_contiguous_doubles_are_not_copied():
    X, y = overlapping(5000, 200)
    tracemalloc.start()
    Perceptron(max_iter=1).fit(X, y).predict(X)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < X.nbytes / 10


def test_another_thread_runs_during_a_fit_and_ctrl_c_stops_it():
    X, y = overlapping(2000, 8)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts without it
    threading.Timer(0.3, _thread.interrupt_main).start()
    estimator = Perceptron(max_iter=10**7)  # a minute or more
    start = time.process_time()
    with pytest.raises(KeyboardInterrupt):
        estimator.fit(X, y)
    assert time.process_time() - start < 10


@pytest.mark.parametrize(
    "estimator", [Perceptron(max_iter=1), Pocket(max_updates=2), SVC(max_iter=1)]
)
def test_a_limit_gives_a_warning(estimator):
    with pytest.warns(ConvergenceWarning):
        estimator.fit(*overlapping(200, 3))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("estimator", [Perceptron, Pocket, SVC])
def test_convergence_gives_none(estimator):
    assert estimator().fit([[0], [1]], [0, 1]).predict([[0], [1]]).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: SVC(probability=True), "probability"),
        (lambda: Perceptron(penalty="l2"), "penalty"),
        (lambda: Perceptron(tol=1e-3), "tol"),
        (lambda: SVC(kernel="sigmoid"), "kernel"),
        (lambda: SVC(C=-1), "C"),
        (lambda: SVC(gamma=0), "gamma"),
        (lambda: SVC(max_iter=1e4), "max_iter"),
        (lambda: SVC(break_ties=True, decision_function_shape="ovo"), "break_ties"),
        (lambda: Perceptron(max_iter=0), "max_iter"),
        (lambda: Perceptron(eta0=0), "eta0"),
        (lambda: SVC(n_jobs=0), "n_jobs"),
        (lambda: SVC(class_weight={7: 2}), "class_weight"),
    ],
)
def test_what_we_lack_is_an_error(make, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        make().fit(*overlapping(20, 2))


@pytest.mark.parametrize(
    "estimator", [Perceptron(max_updates=1), Pocket(), SVC(), SVC(kernel="linear")]
)
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_value_that_is_not_finite_is_an_error(estimator, form, value):
    X, y = overlapping(300, 3)
    spoiled = X.copy()
    spoiled[-1, -1] = value
    with pytest.raises(ValueError, match="NaN|infinity"):
        estimator.fit(form(X), y).predict(form(spoiled))
    with pytest.raises(ValueError, match="NaN|infinity"):
        estimator.fit(form(spoiled), y)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_threads_and_pickling_keep_the_bits(form):
    X, y = overlapping(3000, 10)
    one = SVC(n_jobs=1).fit(form(X), y)
    copy = pickle.loads(pickle.dumps(SVC(n_jobs=-1).fit(form(X), y)))
    np.testing.assert_array_equal(copy.decision_function(form(X)), one.decision_function(form(X)))


def test_a_fit_that_fails_leaves_no_model_to_give_the_new_labels():
    estimator = SVC().fit([[0], [1]], ["a", "b"])
    with pytest.raises(ValueError, match="NaN"):
        estimator.fit([[0], [np.nan]], ["y", "z"])
    with pytest.raises(NotFittedError):
        estimator.predict([[0]])


def test_weights_cannot_be_changed_without_effect():
    perceptron, svc = (e.fit([[0], [1]], [0, 1]) for e in (Perceptron(), SVC(kernel="linear")))
    for values in (perceptron.coef_, perceptron.intercept_, svc.coef_):
        with pytest.raises(ValueError, match="read-only"):
            values[0] = 5
    with pytest.raises(AttributeError):
        perceptron.intercept_ = np.zeros(1)
