#!/usr/bin/env python3
"""Measures how well comparisons hold up on a noisy machine.

Each sweep runs several times as the machine is, and as often beside load.c. One more run in each
condition has every fit slowed 1.25 times, and one beside the load has it doubled. Every two runs
make a pair, so five runs give ten pairs and three give three; pairs that share a run are not
independent.

The default takes about 20 minutes. Results that are already in the folder are used again.
"""

import argparse
import csv
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CONDITIONS = ("quiet", "loaded")
SLOWDOWN, DOUBLING = 1.25, 2.0

Row = dict[str, str]


@dataclass
class Runs:
    """The results files of one sweep in one condition."""

    plain: list[Path]
    slowed: Path
    doubled: Path


def read_rows(path: Path) -> list[Row]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@contextmanager
def neighbour(build: Path, condition: str, seed: int) -> Iterator[None]:
    """Runs the load on every CPU, if the condition asks for it."""
    if condition == "quiet":
        yield
        return
    threads = len(os.sched_getaffinity(0))
    with subprocess.Popen([build / "load", str(seed), str(threads)]) as load:
        try:
            yield
        finally:
            load.kill()


def run_sweep(args: argparse.Namespace, sweep: str, condition: str, name: str) -> Path:
    """`name` is a run's number, or x and the factor by which its fits are slowed."""
    out: Path = args.folder / f"{Path(sweep).stem}-{condition}-{name}.csv"
    if out.exists():
        return out
    program = args.build / "slowed_bench"  # for every run, so that only the factor differs
    unfinished = out.with_suffix(".part")
    with neighbour(args.build, condition, zlib.crc32(out.name.encode())):
        start = time.monotonic()
        subprocess.run(
            [program, "sweep", sweep, "--quiet", "--force", "--out", unfinished, *args.options],
            env={**os.environ, "SLOWED_BY": name[1:] if name.startswith("x") else "1"},
            check=True,
        )
        seconds = time.monotonic() - start
    out.with_suffix(".seconds").write_text(f"{seconds:.1f}\n")
    print(f"{out.name}: {seconds:.1f} s", file=sys.stderr)
    return unfinished.rename(out)


def run_all(args: argparse.Namespace, sweep: str, count: int) -> dict[str, Runs]:
    """The conditions take turns, so that a slow spell of the machine falls on both."""
    names = [*map(str, range(1, count + 1)), f"x{SLOWDOWN:g}"]
    files: dict[str, list[Path]] = {condition: [] for condition in CONDITIONS}
    for name, condition in itertools.product(names, CONDITIONS):
        files[condition].append(run_sweep(args, sweep, condition, name))
    doubled = run_sweep(args, sweep, "loaded", f"x{DOUBLING:g}")
    return {condition: Runs(f[:-1], f[-1], doubled) for condition, f in files.items()}


def compare(build: Path, base: Path, other: Path) -> tuple[list[Row], int]:
    """The pairs of cells, and the exit status of the gate."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "pairs.csv"
        gate = subprocess.run(
            [build / "bench", "compare", base, other, "--fail-slower", "--out", out],
            capture_output=True,
            text=True,
            check=False,
        )
        if not out.exists():
            sys.exit(gate.stderr)
        return read_rows(out), gate.returncode


def percent(flags: list[bool]) -> str:
    return f"{100 * sum(flags) / len(flags):.1f}%"


def unchanged_figures(build: Path, runs: Runs) -> dict[str, str]:
    """Nothing differs between these runs, so `faster` and `slower` are false."""
    results = [compare(build, *pair) for pair in itertools.combinations(runs.plain, 2)]
    verdicts = [cell["verdict"] for cells, _ in results for cell in cells]
    seconds = [float(path.with_suffix(".seconds").read_text()) for path in runs.plain]
    return {
        "pairs of runs": f"{len(results)} from {len(runs.plain)}",
        "longest run": f"{max(seconds):.0f} s",
        "1. cells with a verdict": percent([verdict != "unsure" for verdict in verdicts]),
        "1. with a false one": percent([verdict in ("faster", "slower") for verdict in verdicts]),
        "   gate passes no change": f"{sum(gate == 0 for _, gate in results)} of {len(results)}",
    }


def slowed_figures(build: Path, runs: Runs) -> dict[str, str]:
    cells = [cell for base in runs.plain for cell in compare(build, base, runs.slowed)[0]]
    gates = [compare(build, base, runs.doubled)[1] for base in runs.plain]
    measured = 1 / statistics.median(float(cell["speedup"]) for cell in cells)
    return {
        f"2. {SLOWDOWN}x called slower": percent([cell["verdict"] == "slower" for cell in cells]),
        "   its median as measured": f"{measured:.2f}x",
        "2. gate passes a doubling": f"{gates.count(0)} of {len(gates)}",
    }


def long_run_values(paths: list[Path]) -> dict[str, float]:
    """For each cell, the median of its samples in all of these runs."""
    samples: dict[str, list[float]] = {}
    for row in itertools.chain.from_iterable(map(read_rows, paths)):
        samples.setdefault(row["cell"], []).extend(map(float, row["fit_samples_s"].split()))
    return {cell: statistics.median(times) for cell, times in samples.items() if times}


def coverage_figures(runs: Runs, quiet: Runs) -> dict[str, str]:
    """A run is held against the other quiet runs, never against itself. A sustained load sets
    nothing aside, so it is held against the other runs of its own condition. A time without an
    interval counts as a miss."""
    held = []
    for path in runs.plain:
        undisturbed = long_run_values([other for other in quiet.plain if other != path])
        sustained = long_run_values([other for other in runs.plain if other != path])
        for row in (row for row in read_rows(path) if row["fit_s"]):
            value = (sustained if row["sampling"] == "sustained" else undisturbed)[row["cell"]]
            held.append(float(row["fit_lo_s"] or "nan") <= value <= float(row["fit_hi_s"] or "nan"))
    return {"3. intervals that hold": percent(held)}


def print_table(columns: dict[str, dict[str, str]]) -> None:
    print(f"{'':28}" + "".join(f"{name:>18}" for name in columns))
    for figure in next(iter(columns.values())):
        print(f"{figure:28}" + "".join(f"{column[figure]:>18}" for column in columns.values()))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to the sweeps.")
    parser.add_argument("folder", type=Path, help="where the results files go")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument(
        "--sweep",
        nargs=2,
        action="append",
        metavar=("FILE", "RUNS"),
        help="a sweep and its number of runs, from 2 (default: means.cfg 5, machines.cfg 3)",
    )
    args, options = parser.parse_known_args()
    args.options = options
    args.sweep = args.sweep or [("means.cfg", "5"), ("machines.cfg", "3")]
    if not all(count.isdigit() and int(count) >= 2 for _, count in args.sweep):
        parser.error("a sweep needs at least 2 runs")
    return args


def main() -> None:
    args = parse_arguments()
    args.folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(
        ["cmake", "--build", args.build, "--target", "bench", "slowed_bench", "load"],
        stdout=sys.stderr,
        check=True,
    )
    columns = {}
    for sweep, count in args.sweep:
        conditions = run_all(args, sweep, int(count))
        for condition, runs in conditions.items():
            columns[f"{Path(sweep).stem}, {condition}"] = (
                unchanged_figures(args.build, runs)
                | slowed_figures(args.build, runs)
                | coverage_figures(runs, conditions["quiet"])
            )
    print_table(columns)


if __name__ == "__main__":
    main()
