"""Times every command as a user runs it, on a small, a usual and a ten times larger input.

    python3 bench/width.py build/bench

Prints a table of wall time from start to exit, the best of up to five runs.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROWS = (500, 50_000, 500_000)  # of 23 features; RBF and poly fits take a tenth of the larger two
CELLS = (10, 10_000, 100_000)

# A title, and a shell command whose files later commands may use.
JOBS = (
    ("`generate`", "bench generate --rows {rows} --dims 23 --separation 3 --out d.csv --force"),
    (
        "`generate --format libsvm`",
        "bench generate --rows {rows} --dims 23 --format libsvm --out d.svm --force",
    ),
    ("", "gzip -1 -kf d.csv && sed 's/,/;/g; y/./,/' d.csv > de.csv"),
    ("read and scale a CSV", "{read} d.csv"),
    ("the same, with `;` and decimal commas", "{read} de.csv"),
    ("the same, gzipped", "{read} d.csv.gz"),
    ("the same, from standard input", "{read} - < d.csv"),
    ("read and scale LIBSVM text", "{read} d.svm"),
    ("`train`, linear SMO with its check", "bench train d.csv --model linear --force"),
    ("`train`, PLA", "bench train d.csv --algorithm pla"),
    (
        "`train`, `random-mistake` Pocket",
        "bench train d.csv --algorithm pocket --order random-mistake",
    ),
    ("`predict`, linear", "bench predict linear d.csv"),
    ("", "head -n {few} d.csv > few.csv && head -n 2 d.csv > one.csv"),
    ("`train`, RBF, checked and saved †", "bench train few.csv --kernel rbf --model rbf --force"),
    ("`train`, poly †", "bench train few.csv --kernel poly --coef0 1"),
    ("load that RBF model, predict a row †", "bench predict rbf one.csv"),
    ("`predict`, RBF †", "bench predict rbf few.csv"),
    ("sweep of tiny cells ‡", "{sweep} --out r.csv"),
    ("", "{sweep} --shard 0/2 --out s0.csv && {sweep} --shard 1/2 --out s1.csv"),
    ("`summary` ‡", "bench summary r.csv"),
    ("`merge` of two shards ‡", "bench merge s0.csv s1.csv --out merged.csv --force"),
    ("`compare` ‡", "bench compare r.csv merged.csv"),
    ("`plot` ‡", "bench plot r.csv --out report --force"),
)


def best_time(command: str, folder: Path, most_runs: int) -> float:
    times: list[float] = []
    while len(times) < most_runs and sum(times) < 1:
        start = time.perf_counter()
        ran = subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True)
        times.append(time.perf_counter() - start)
        if ran.returncode:
            sys.exit(f"{command}\n{ran.stderr}")
    return min(times)


def fill_in(command: str, rows: int, cells: int) -> str:
    return command.format(
        rows=rows,
        few=max(rows // 10, ROWS[0]) + 1,
        read="bench train --algorithm pla --max-updates 1",
        sweep=f"bench sweep --algorithm pla,pocket --rows 50 --seed 1..{cells // 2} "
        "--repeats 1 --force",
    )


def readable(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def main(program: Path) -> None:
    os.environ["PATH"] = f"{program.resolve().parent}{os.pathsep}{os.environ['PATH']}"
    print("| job | small | usual | ten times that |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(tempfile.mkdtemp(dir=scratch)) for _ in ROWS]
        print(f"| start-up | {readable(best_time('bench --version', folders[0], 5))} | | |")
        for title, command in JOBS:
            times = [
                best_time(fill_in(command, rows, cells), folder, 5 if title else 1)
                for rows, cells, folder in zip(ROWS, CELLS, folders, strict=True)
            ]
            if title:
                print(f"| {title} | {' | '.join(map(readable, times))} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
