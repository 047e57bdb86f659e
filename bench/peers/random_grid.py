"""Prints a sweep of randomly drawn cells against the peers: shapes that nothing was tuned to.

python3 bench/peers/random_grid.py SEED FOLDER > grid.cfg

Half of the cells are Gaussian. The others read sparse files, which are written into FOLDER.
"""

import configparser
import math
import random
import sys
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

HERE = Path(__file__).resolve().parent
CELLS_A_JOB = 4  # of Gaussian rows, and as many of sparse ones
VALUE_KINDS = ("binary", "counts", "real")

Settings = dict[str, object]


@dataclass(frozen=True)
class Job:
    settings: Settings
    dense_peers: str
    sparse_peers: str
    most_rows: float
    most_values: float  # that its peers fit in seconds


JOBS = {
    "pla": Job({"algorithm": "pla", "max_epochs": 20}, "sklearn, mlpack", "sklearn-csr", 1e5, 2e7),
    "pocket": Job(
        {"algorithm": "pocket", "max_epochs": 1000, "max_updates": 3000}, "gemv", "gemv", 1e5, 4e6
    ),
    "rbf": Job(
        {"algorithm": "smo", "kernel": "rbf", "test_fraction": 0.2},
        "libsvm, onedal32",
        "libsvm-csr, onedal32-csr",
        1.5e4,
        2e6,
    ),
    "linear": Job({"algorithm": "smo"}, "liblinear, onedal32", "liblinear-csr", 1e5, 2e6),
}


def log_uniform(low: float, high: float) -> float:
    return math.exp(random.uniform(math.log(low), math.log(high)))


def draw_rows(job: Job, values_a_row: float) -> int:
    return round(log_uniform(300, min(job.most_rows, job.most_values / values_a_row))) | 1


def draw_gaussian(job: Job) -> tuple[Settings, float]:
    """The cell's data and peers, and a row's mean squared length."""
    dims = round(log_uniform(1, 1000))
    separation = round(random.uniform(0.5, 6), 2)
    data = {"rows": draw_rows(job, dims), "dims": dims, "separation": separation}
    return {**data, "backend": f"simd, {job.dense_peers}"}, dims


def draw_sparse(job: Job, path: Path) -> tuple[Settings, float]:
    """The same for word-like rows, which it writes to `path`."""
    density, values_a_row = log_uniform(0.0005, 0.3), log_uniform(8, 200)
    dims, kind = round(values_a_row / density), random.choice(VALUE_KINDS)
    squared_length = write_documents(path, draw_rows(job, values_a_row), dims, values_a_row, kind)
    peers = f"{job.sparse_peers}, {job.dense_peers}" if density > 0.02 else job.sparse_peers
    peers = ", ".join(dict.fromkeys(peers.split(", ")))
    return {"data": path, "scale": "none", "backend": f"simd, {peers}"}, squared_length


def write_documents(path: Path, rows: int, dims: int, words: float, kind: str) -> float:
    """Words follow Zipf's law, and each class favours its own half of them. Real values are
    weighted by rarity and scaled to unit length, as tf-idf is."""
    contrast = random.uniform(0.1, 0.6)
    odds = [
        list(accumulate((1 + contrast * side * (-1) ** word) / (word + 10) for word in range(dims)))
        for side in (-1, 1)
    ]
    total = 0.0
    with path.open("w") as file:
        for _ in range(rows):
            label, length = random.randrange(2), 1 + round(random.expovariate(1 / words))
            counts = Counter(random.choices(range(dims), cum_weights=odds[label], k=length))
            row = {word: 1.0 if kind == "binary" else count for word, count in counts.items()}
            if kind == "real":
                row = {word: count * math.log(word + 10) for word, count in row.items()}
                norm = math.hypot(*row.values())
                row = {word: value / norm for word, value in row.items()}
            total += math.hypot(*row.values()) ** 2
            print(label, *(f"{word + 1}:{row[word]:.6g}" for word in sorted(row)), file=file)
    return total / rows


def print_section(name: str, settings: Settings) -> None:
    print(f"\n[{name}]")
    for key, value in settings.items():
        print(f"{key} = {value}")


def print_solvers() -> None:
    """The solver sections of real.cfg, made to work from any folder."""
    sweep = configparser.ConfigParser()
    sweep.read_string("[top]\n" + (HERE.parent / "sweeps" / "real.cfg").read_text())
    for name in sweep.sections():
        if name.startswith("solver "):
            command = sweep[name]["command"].replace("../peers", f'"{HERE}"')
            print_section(name, {**sweep[name], "command": command})


def main(seed: int, folder: Path) -> None:
    random.seed(seed)
    folder.mkdir(parents=True, exist_ok=True)
    print("test_fraction = 0\nrepeats = 5\nbudget = 0.5\ntime_limit = 6")
    print_solvers()
    for name, job in JOBS.items():
        drawn = [draw_gaussian(job) for _ in range(CELLS_A_JOB)]
        drawn += [draw_sparse(job, folder / f"{name}-{n}.libsvm") for n in range(CELLS_A_JOB)]
        for number, (data, squared_length) in enumerate(drawn, 1):
            if job.settings["algorithm"] == "smo":
                data["C"] = f"{log_uniform(0.01, 1000):.2g}"
            if "kernel" in job.settings:
                data["gamma"] = f"{log_uniform(0.01, 10) / squared_length:.2g}"
            print_section(f"{name}-{number}", {**job.settings, **data})


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(int(sys.argv[1]), Path(sys.argv[2]).resolve())
