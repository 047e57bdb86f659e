"""Times reading against polars and scikit-learn, and generating against NumPy, in one run.

Usage:
    cmake --build build --target throughput
    python bench/peers/throughput.py build/throughput [--megabytes 200] [--only LIBSVM]
"""

import argparse
import math
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import polars.selectors as cs
from sklearn.datasets import load_svmlight_file

ROUNDS = 5
RANDOM = np.random.default_rng(1)

# A name, the features, about how many bytes a value takes, and the decimals (None: all of them).
TABLES = [
    ("17 digits", 16, 20, None),
    ("17 digits", 2, 21, None),
    ("6 decimals", 58, 10, 6),
    ("whole numbers", 784, 4, 0),
]
# Columns of words, the values that each takes, and columns of whole numbers.
CATEGORIES = [(8, 13, 6), (22, 5, 0), (2, 200, 10)]
# A name, the features, the values in a row, about how many bytes each takes, and their format.
SPARSE = [
    ("0/1", 123, 14, 5, "1"),
    ("6 digits", 1_000_000, 50, 16, "{:.6g}"),
    ("16 digits", 40_000, 300, 25, "{:.16g}"),
    ("dense", 50, 50, 12, "{:.6g}"),
]
GENERATED = [(5_000_000, 2), (625_000, 16), (12_755, 784)]


def write_table(path: Path, rows: int, dims: int, decimals: int | None) -> None:
    shape = (rows, dims)
    values = RANDOM.integers(0, 256, shape) if decimals == 0 else RANDOM.standard_normal(shape)
    frame = pl.DataFrame(values, schema=[f"x{j + 1}" for j in range(dims)], orient="row")
    labels = pl.Series("label", RANDOM.choice([-1, 1], rows))
    frame.with_columns(labels).write_csv(path, float_precision=decimals)


def write_categories(path: Path, rows: int, words: int, values: int, numbers: int) -> None:
    names = np.array([f"kind-{'x' * (k % 9)}{k}" for k in range(values)])
    columns = {f"w{j}": RANDOM.choice(names, rows) for j in range(words)}
    columns |= {f"x{j}": RANDOM.integers(0, 10 ** (j % 5 + 1), rows) for j in range(numbers)}
    pl.DataFrame(columns | {"label": RANDOM.choice(["no", "yes"], rows)}).write_csv(path)


def write_libsvm(path: Path, rows: int, dims: int, length: int, value_format: str) -> None:
    """Repeats 2000 different rows, each with one index from every part of the range."""
    lines = []
    for row in range(2000):
        step = dims // length
        indices = np.arange(length) * step + RANDOM.integers(0, step, length) + 1
        values = (value_format.format(value) for value in RANDOM.random(length))
        pairs = " ".join(f"{index}:{value}" for index, value in zip(indices, values, strict=True))
        lines.append(f"{row % 2 * 2 - 1} {pairs}\n")
    path.write_text("".join(lines) * (rows // len(lines) + 1))


def polars_encodes(path: Path) -> tuple[float, float]:
    start = time.perf_counter()
    features = pl.read_csv(path).drop("label").to_dummies(cs.string())
    return time.perf_counter() - start, float(sum(features.sum().row(0)))


def scikit_learn_reads(path: Path) -> tuple[float, float]:
    start = time.perf_counter()
    matrix, _ = load_svmlight_file(str(path))
    return time.perf_counter() - start, float(matrix.sum())


def polars_reads(path: Path) -> tuple[float, float]:
    start = time.perf_counter()
    features = pl.read_csv(path).drop("label")
    matrix = features.cast(pl.Float64).to_numpy(order="c")
    return time.perf_counter() - start, float(matrix.sum())


def numpy_generates(rows: int, dims: int) -> tuple[float, float]:
    start = time.perf_counter()
    matrix = RANDOM.standard_normal((rows, dims))
    return time.perf_counter() - start, float(matrix.sum())


def compare(name: str, peer: Callable[[], tuple[float, float]], command: list[str]) -> None:
    """Each side warms up before it is timed. Where both read one file, their sums must agree."""
    theirs, ours = [], []
    peer()
    for _ in range(ROUNDS):
        peer_seconds, peer_sum = peer()
        seconds, total = map(float, subprocess.check_output(command, text=True).split())
        if command[1] == "read" and not math.isclose(total, peer_sum, rel_tol=1e-9, abs_tol=1e-6):
            raise SystemExit(f"{name}: our values sum to {total}, and the peer's to {peer_sum}")
        theirs.append(peer_seconds)
        ours.append(seconds)
    peer_ms, our_ms = 1e3 * statistics.median(theirs), 1e3 * statistics.median(ours)
    print(f"{name:<56}{peer_ms:9.1f}{our_ms:9.1f}{peer_ms / our_ms:7.1f}x", flush=True)


def compare_reading(program: str, path: Path, size: float, only: list[str]) -> None:
    def compare_on_file(name: str, peer: Callable[[Path], tuple[float, float]]) -> None:
        name = f"{name}, {path.stat().st_size / 1e6:.0f} MB"
        compare(name, partial(peer, path), [program, "read", str(path)])

    for kind, dims, value_bytes, decimals in TABLES if "CSV" in only else []:
        write_table(path, int(size / (dims * value_bytes)), dims, decimals)
        compare_on_file(f"CSV, {dims} features, {kind}", polars_reads)
    for words, values, numbers in CATEGORIES if "categories" in only else []:
        write_categories(path, int(size / (12 * words + 4 * numbers)), words, values, numbers)
        compare_on_file(f"CSV, {words} columns of {values} words, {numbers} more", polars_encodes)
    for kind, dims, length, value_bytes, value_format in SPARSE if "LIBSVM" in only else []:
        write_libsvm(path, int(size / (length * value_bytes)), dims, length, value_format)
        compare_on_file(f"LIBSVM, {length} of {dims} features, {kind}", scikit_learn_reads)


def main() -> None:
    jobs = ["CSV", "categories", "LIBSVM", "Gaussian"]
    parser = argparse.ArgumentParser(description="Reading and generating beside their peers.")
    parser.add_argument("program", help="the built throughput program")
    parser.add_argument("--megabytes", type=float, default=50, help="size of each file")
    parser.add_argument("--only", nargs="+", choices=jobs, default=jobs, help="jobs to time")
    arguments = parser.parse_args()
    print(f"{f'polars {pl.__version__}, NumPy {np.__version__}':<56}  peer ms  ours ms   ratio")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "data"
        compare_reading(arguments.program, path, arguments.megabytes * 1e6, arguments.only)
    for rows, dims in GENERATED if "Gaussian" in arguments.only else []:
        command = [arguments.program, "gaussian", str(rows), str(dims)]
        compare(f"Gaussian, {rows} x {dims}", partial(numpy_generates, rows, dims), command)


if __name__ == "__main__":
    main()
