"""Running sweeps, and their results as pandas data frames."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from separatrix import _core

if TYPE_CHECKING:
    import pandas

PathLike = str | os.PathLike[str]

BENCH = Path(_core.__file__).parent / "bin" / "bench"
EXIT_USAGE = 2
FLOAT_COLUMNS = ("number", "seconds", "0 to 1")


def dtype_of(column_type: str, values: list[Any]) -> str:
    """A setting is a number unless one of its values is a word, as in `threads = auto`."""
    given = {type(value) for value in values if value is not None}
    if column_type in FLOAT_COLUMNS or (float in given and str not in given):
        return "float64"
    if column_type in ("count", "bytes") or given == {int}:
        return "Int64"
    return "object" if column_type == "list of seconds" else "string"


def read_results(path: PathLike) -> "pandas.DataFrame":
    """A results CSV, a row for each cell. Samples are lists, and `started` is a time."""
    import pandas

    types, rows = json.loads(_core.read_results(os.fsencode(path)))
    columns = {name: [row[name] for row in rows] for name in types}
    frame = pandas.DataFrame(
        {
            name: pandas.Series(values, dtype="object").astype(dtype_of(types[name], values))
            for name, values in columns.items()
        }
    )
    frame["started"] = pandas.to_datetime(frame["started"], utc=True, errors="coerce")
    return frame


def list_text(value: object) -> str:
    """A setting's value or values, as a sweep file would have them."""
    if isinstance(value, os.PathLike):
        return '"' + os.fspath(value).replace('"', '""') + '"'
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ", ".join(list_text(item) for item in value)
    return str(value)


def sweep(
    file: PathLike | None = None, *, out: PathLike | None = None, **settings: object
) -> "pandas.DataFrame":
    """Runs `bench sweep` and gives its results, which are also kept in `out` if that is given.

    `file` is a sweep file or a bundled sweep's name. Each further argument is a setting, or an
    option such as `jobs`, with one value or a list; `force=True` and `resume=True` are flags.
    """
    flags = [f"--{name}" for name in ("force", "resume") if settings.pop(name, False)]
    options = [f"--{name}={list_text(value)}" for name, value in settings.items()]
    with tempfile.TemporaryDirectory() as folder:
        results = Path(out or Path(folder, "results.csv"))
        files = [] if file is None else [os.fspath(file)]
        command = [str(BENCH), "sweep", f"--out={results}", *flags, *options, "--", *files]
        run = subprocess.run(command, capture_output=True, check=False)
        message = os.fsdecode(run.stderr).strip()
        if run.returncode == EXIT_USAGE:
            raise ValueError(message)
        # Exit status 1 also stands for cells that failed, which their rows report.
        if run.returncode not in (0, 1) or not results.exists():
            raise RuntimeError(message)
        return read_results(results)
