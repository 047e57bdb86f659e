"""Models and results between Python and the program."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

import separatrix
from separatrix._sweeps import BENCH

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def bench(*arguments):
    return subprocess.run([BENCH, *arguments], capture_output=True, text=True, check=True).stdout


def bench_labels(count):
    return bench("predict", "my.model", "new.csv").splitlines()[-count:]


def iris():
    data = datasets.load_iris(as_frame=True)
    return data.data, data.target_names[data.target]


@pytest.mark.parametrize("estimator", [separatrix.Pocket(), separatrix.SVC()])
@pytest.mark.parametrize("named", [True, False])
def test_bench_predicts_with_a_model_from_python(estimator, named):
    X, y = iris()
    rows = X if named else X.to_numpy()
    estimator.fit(rows, y).save("my.model")
    (X.iloc[:, ::-1] if named else X).to_csv("new.csv", index=False, header=named)
    assert bench_labels(len(X)) == estimator.predict(rows).tolist()


@pytest.mark.parametrize("options", [["--kernel", "rbf"], ["--algorithm", "pla"]])
@pytest.mark.parametrize("with_words", [False, True])
def test_python_predicts_with_a_model_from_bench(options, with_words):
    X, y = iris()
    X = 100 * X + 1000  # wrong unless it is scaled as for training
    if with_words:
        X["soil"] = np.array(["clay", "sand", "peat"])[np.arange(len(X)) // 60]
    X.assign(label=y).to_csv("iris.csv", index=False)
    X.to_csv("new.csv", index=False)
    bench("train", "iris.csv", "--model", "my.model", *options)
    model = separatrix.load("my.model")
    assert model.predict(X).tolist() == bench_labels(len(X))
    assert model.score(X, y) > 0.6
    model.save("again.model")
    assert Path("again.model").read_bytes() == Path("my.model").read_bytes()


@pytest.mark.parametrize("labels", [["cat", "Cat"], ["1", "01"], ["1_1", "1_2"]])
def test_labels_that_look_alike_stay_apart_in_a_saved_model(labels):
    separatrix.SVC().fit([[0], [1]], labels).save("my.model")
    assert separatrix.load("my.model").predict([[0], [1]]).tolist() == labels
    Path("new.csv").write_text(f"0.1,{labels[0]}\n0.9,{labels[1]}\n")
    command = [BENCH, "predict", "my.model", "new.csv", "--label", "2"]
    assert "(2 of 2)" in subprocess.run(command, capture_output=True, text=True, check=True).stderr


def test_an_empty_last_row_is_not_passed_over():
    Path("old.csv").write_text("soil,label\nclay,0\nsand,1\nclay,0\nsand,1\n")
    bench("train", "old.csv", "--model", "my.model")
    with pytest.raises(ValueError, match="row 1"):
        separatrix.load("my.model").predict(pd.DataFrame({"soil": ["clay", None]}))


def test_a_damaged_model_is_an_error():
    Path("my.model").write_text("rows = 5")
    with pytest.raises(ValueError, match="model"):
        separatrix.load("my.model")


def test_a_sweep_gives_typed_columns():
    results = separatrix.sweep(algorithm=["pla", "smo"], rows=[100, 200], repeats=2, out="r.csv")
    assert results["rows"].tolist() == [100, 100, 200, 200]
    assert (results.dtypes["rows"], results.dtypes["epochs"]) == ("Int64", "Int64")
    assert (results.dtypes["fit_s"], results.dtypes["test_fraction"]) == ("float64", "float64")
    assert results["epochs"].isna().tolist() == [False, True, False, True]
    assert results["threads"][0] == "auto"
    assert all(len(samples) == 2 for samples in results["fit_samples_s"])
    assert results["started"].notna().all()
    assert separatrix.read_results("r.csv").equals(results)


def test_a_mistake_in_a_sweep_is_named():
    with pytest.raises(ValueError, match="did you mean"):
        separatrix.sweep("means.cfg", kernal="rbf")


def test_results_of_the_first_release_and_from_a_spreadsheet_open():
    fixtures = ROOT / "tests/fixtures/results"
    first, saved = (separatrix.read_results(fixtures / f) for f in ("format-1.csv", "gnumeric.csv"))
    assert first["fit_s"][0] == 0.000124824
    assert first["cell"].equals(saved["cell"])


def test_the_manual_s_examples_run():
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    assert len(examples) >= 3
    exec("\n".join(examples), {})
    assert len(pd.read_csv("times.csv")) == 6
