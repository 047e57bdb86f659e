"""The estimators against scikit-learn's own checks and answers."""

import numpy as np
import pytest
from scipy import sparse
from sklearn import datasets, linear_model, svm
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import separatrix

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

DATA = [datasets.load_iris, datasets.load_digits, datasets.load_breast_cancer]

# scikit-learn's own SVC is excused from these too. `test_a_weight_counts_as_copies_of_its_row`
# makes the same comparison with a fixed gamma and a tolerance to match.
REPEATED_ROWS = "it wants scores equal to 1e-7, at a tol of 1e-3 and a gamma that ignores weights"
SVC_EXCUSES = {
    "check_sample_weight_equivalence_on_dense_data": REPEATED_ROWS,
    "check_sample_weight_equivalence_on_sparse_data": REPEATED_ROWS,
}


@pytest.mark.parametrize(
    ("estimator", "excuses"),
    [(separatrix.Perceptron(), {}), (separatrix.Pocket(), {}), (separatrix.SVC(), SVC_EXCUSES)],
)
def test_check_estimator(estimator, excuses):
    results = check_estimator(estimator, expected_failed_checks=excuses, on_fail=None, on_skip=None)
    failures = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert not failures
    assert sum(result["status"] == "passed" for result in results) > 45


@pytest.mark.parametrize("load", DATA)
def test_changing_the_import_keeps_a_grid_search_s_predictions(load):
    X, y = load(return_X_y=True)
    grid = {"svc__C": [0.1, 1, 10], "svc__kernel": ["linear", "rbf"]}
    ours, theirs = (
        GridSearchCV(make_pipeline(StandardScaler(), module.SVC()), grid, n_jobs=2).fit(
            X[::2], y[::2]
        )
        for module in (separatrix, svm)
    )
    assert ours.best_params_ == theirs.best_params_
    pair_scores = theirs.best_estimator_.set_params(svc__decision_function_shape="ovo")
    clear = abs(pair_scores.decision_function(X).reshape(len(X), -1)).min(axis=1) > 2e-3
    assert clear.mean() > 0.9
    np.testing.assert_array_equal(ours.predict(X)[clear], theirs.predict(X)[clear])


@pytest.mark.parametrize("load", DATA)
def test_the_perceptron_has_the_same_bits(load):
    X, y = load(return_X_y=True)
    ours, theirs = (
        module.Perceptron(shuffle=False, tol=None, max_iter=30, eta0=0.3).fit(X, y)
        for module in (separatrix, linear_model)
    )
    np.testing.assert_array_equal(ours.coef_, theirs.coef_)
    np.testing.assert_array_equal(ours.intercept_, theirs.intercept_)
    np.testing.assert_array_equal(ours.predict(X), theirs.predict(X))


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize(
    "settings",
    [
        {"kernel": "linear", "class_weight": "balanced"},
        {"class_weight": {0: 3.0}, "break_ties": True},
        {"kernel": "poly", "coef0": 1, "gamma": "auto", "decision_function_shape": "ovo"},
    ],
)
def test_fitted_attributes_are_those_of_scikit_learn(classes, form, settings):
    random = np.random.default_rng(1)
    y = random.integers(classes, size=150)
    X = form((random.normal(size=(150, 5)) + y[:, None]) * (random.random((150, 5)) < 0.8))
    weights = random.uniform(0.5, 2, 150)
    ours, theirs = (
        module.SVC(tol=1e-8, **settings).fit(X, y, weights) for module in (separatrix, svm)
    )
    names = ["support_", "n_support_", "support_vectors_", "dual_coef_", "intercept_"]
    for name in [*names, "class_weight_", *["coef_"] * (ours.kernel == "linear")]:
        mine, right = (getattr(model, name) for model in (ours, theirs))
        mine, right = (x.toarray() if sparse.issparse(x) else x for x in (mine, right))
        np.testing.assert_allclose(mine, right, atol=2e-3, err_msg=name)
    np.testing.assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=2e-3)
    np.testing.assert_array_equal(ours.predict(X), theirs.predict(X))


def test_balanced_weights_count_rows_of_weight_zero():
    X, y, weights = np.arange(6.0)[:, None], [0, 0, 0, 1, 1, 1], [1, 1, 1, 1, 0, 0]
    ours, theirs = (m.SVC(class_weight="balanced").fit(X, y, weights) for m in (separatrix, svm))
    np.testing.assert_array_equal(ours.class_weight_, [1, 1])
    np.testing.assert_array_equal(ours.predict(X), theirs.predict(X))


def test_a_weight_counts_as_copies_of_its_row():
    X, y = datasets.load_iris(return_X_y=True)
    counts = np.arange(len(y)) % 4
    weighted = separatrix.SVC(gamma=0.5, tol=1e-9).fit(X, y, counts)
    repeated = separatrix.SVC(gamma=0.5, tol=1e-9).fit(X.repeat(counts, 0), y.repeat(counts))
    np.testing.assert_allclose(
        weighted.decision_function(X), repeated.decision_function(X), atol=1e-6
    )
