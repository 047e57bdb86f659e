"""Times CSV loading against polars and Gaussian generation against NumPy, in turns, in one run.

Usage:
    cmake --build build --target throughput
    python bench/peers/throughput.py build/throughput [--megabytes 200]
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

ROUNDS = 5
RANDOM = np.random.default_rng(1)

# A name, the features, about how many bytes a value takes, and the decimals (None: all of them).
TABLES = [
    ("17 digits", 16, 20, None),
    ("17 digits", 2, 21, None),
    ("6 decimals", 58, 10, 6),
    ("whole numbers", 784, 4, 0),
]
GENERATED = [(5_000_000, 2), (625_000, 16), (12_755, 784)]


def write_table(path: Path, rows: int, dims: int, decimals: int | None) -> None:
    shape = (rows, dims)
    values = RANDOM.integers(0, 256, shape) if decimals == 0 else RANDOM.standard_normal(shape)
    frame = pl.DataFrame(values, schema=[f"x{j + 1}" for j in range(dims)], orient="row")
    labels = pl.Series("label", RANDOM.choice([-1, 1], rows))
    frame.with_columns(labels).write_csv(path, float_precision=decimals)


def polars_reads(path: Path) -> tuple[float, float]:
    start = time.perf_counter()
    features = pl.read_csv(path).drop("label")
    matrix = features.cast(pl.Float64).to_numpy(order="c")
    return time.perf_counter() - start, float(matrix.sum())


def numpy_generates(rows: int, dims: int) -> tuple[float, float]:
    start = time.perf_counter()
    matrix = RANDOM.standard_normal((rows, dims))
    return time.perf_counter() - start, float(matrix.sum())


def race(name: str, peer: Callable[[], tuple[float, float]], command: list[str]) -> None:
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
    print(f"{name:<46}{peer_ms:9.1f}{our_ms:9.1f}{peer_ms / our_ms:7.1f}x", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Loading and generation beside their peers.")
    parser.add_argument("program", help="the built throughput program")
    parser.add_argument("--megabytes", type=float, default=50, help="size of each CSV")
    arguments = parser.parse_args()
    print(f"{f'polars {pl.__version__}, NumPy {np.__version__}':<46}  peer ms  ours ms   ratio")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for kind, dims, value_bytes, decimals in TABLES:
            rows = int(arguments.megabytes * 1e6 / (dims * value_bytes))
            write_table(path, rows, dims, decimals)
            name = f"CSV, {path.stat().st_size / 1e6:.0f} MB, {rows} x {dims}, {kind}"
            race(name, partial(polars_reads, path), [arguments.program, "read", str(path)])
    for rows, dims in GENERATED:
        command = [arguments.program, "gaussian", str(rows), str(dims)]
        race(f"Gaussian, {rows} x {dims}", partial(numpy_generates, rows, dims), command)


if __name__ == "__main__":
    main()
