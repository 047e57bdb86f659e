"""Times choosing C and gamma: `bench train` beside oneDAL under scikit-learn's GridSearchCV.

build/peers/bin/python bench/peers/search.py build/bench letter/train.csv.gz

The file is the letter data, with its label first; A to M stand against N to Z. Both sides try 3 C
by 3 gamma on 5 folds and refit the winner. Ours is timed as a whole command, reading included.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy
import polars
from sklearn.model_selection import GridSearchCV
from sklearnex.svm import SVC

GRID: dict[str, list[float]] = {"C": [1, 10, 100], "gamma": [0.5, 2, 8]}


def read_letters(path: str) -> tuple[Any, Any]:
    table = polars.read_csv(path, has_header=False, infer_schema=False)
    table = table.filter(table[:, 0].str.len_chars() == 1)  # without a header, if there is one
    x = table[:, 1:].cast(polars.Float64).to_numpy(order="c")
    x = (x - x.min(axis=0)) / numpy.ptp(x, axis=0)
    return x, (table[:, 0] > "M").to_numpy().astype(int)


def time_bench(bench: str, x: Any, y: Any) -> None:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "letters.csv")
        numpy.savetxt(table, numpy.column_stack([x, y]), fmt="%.17g", delimiter=",")
        lists = [f"--{name}={','.join(map(str, values))}" for name, values in GRID.items()]
        start = time.perf_counter()
        output = subprocess.check_output([bench, "train", table, "--kernel=rbf", "--json", *lists])
        seconds = time.perf_counter() - start
    winner = {name: json.loads(output)[name] for name in GRID}
    print(f"bench train: {seconds:.2f} s, {winner}")


def time_onedal(x: Any, y: Any, jobs: int) -> None:
    search = GridSearchCV(SVC(cache_size=2000), GRID, cv=5, n_jobs=jobs)
    start = time.perf_counter()
    search.fit(x.astype(numpy.float32), y)
    print(f"oneDAL, n_jobs={jobs}: {time.perf_counter() - start:.2f} s, {search.best_params_}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    rows, classes = read_letters(sys.argv[2])
    time_bench(sys.argv[1], rows, classes)
    for n_jobs in (1, -1):
        time_onedal(rows, classes, n_jobs)
