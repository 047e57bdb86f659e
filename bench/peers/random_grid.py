"""Prints a sweep of randomly drawn cells against the peers: shapes that nothing was tuned to.

python3 bench/peers/random_grid.py SEED [TABLE...] > grid.cfg

Each TABLE, a data file, gets a cell of every job too.
"""

import configparser
import math
import random
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
CELLS_A_JOB = 8

Settings = dict[str, object]

# Each job's settings, and the most values (rows times features) that its peers fit in seconds.
JOBS: dict[str, tuple[Settings, float]] = {
    "pla": ({"algorithm": "pla", "max_epochs": 20, "backend": "simd, sklearn, mlpack"}, 2e7),
    "pocket": (
        {"algorithm": "pocket", "max_epochs": 1000, "max_updates": "10k", "backend": "simd, gemv"},
        4e6,
    ),
    "rbf": (
        {"algorithm": "smo", "kernel": "rbf", "backend": "simd, libsvm, onedal32, onedal64"},
        3e6,
    ),
    "linear": ({"algorithm": "smo", "backend": "simd, liblinear, libsvm, onedal32"}, 3e6),
}


def log_uniform(low: float, high: float) -> float:
    return math.exp(random.uniform(math.log(low), math.log(high)))


def draw_data(job: str, most_values: float) -> Settings:
    dims = round(log_uniform(1, 1000))
    most_rows = min(2e4 if job == "rbf" else 1e5, most_values / dims)
    rows = round(log_uniform(300, most_rows)) | 1
    return {"rows": rows, "dims": dims, "separation": round(random.uniform(0.5, 6), 2)}


def print_section(name: str, settings: Settings) -> None:
    print(f"\n[{name}]")
    for key, value in settings.items():
        print(f"{key} = {value}")


def print_solvers() -> None:
    """The solver sections of peers.cfg, made to work from any folder."""
    peers = configparser.ConfigParser()
    peers.read_string("[top]\n" + (HERE.parent / "sweeps" / "peers.cfg").read_text())
    for name in peers.sections():
        if name.startswith("solver "):
            command = peers[name]["command"].replace("../peers", f'"{HERE}"')
            print_section(name, {"command": command})


def main(seed: int, tables: list[str]) -> None:
    random.seed(seed)
    print("repeats = 6\nbudget = 1\ntime_limit = 8")
    print_solvers()
    for job, (settings, most_values) in JOBS.items():
        drawn = [draw_data(job, most_values) for _ in range(CELLS_A_JOB)]
        files: list[Settings] = [{"data": Path(table).resolve()} for table in tables]
        for number, data in enumerate(drawn + files, 1):
            if settings["algorithm"] == "smo":
                data["C"] = f"{log_uniform(0.01, 100):.2g}"
            print_section(f"{job}-{number}", {**data, **settings})


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(int(sys.argv[1]), sys.argv[2:])
