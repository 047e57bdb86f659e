"""The solver's side of the outside-solver protocol. Needs only the standard library."""

import io
import json
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

Answer = dict[str, Any]


class Skip(Exception):
    """The solver cannot do this cell; the message says why."""


@dataclass(frozen=True)
class SparseRows:
    starts: bytearray  # rows + 1 integers of 64 bits
    columns: bytearray  # an integer of 32 bits for each value
    values: bytearray  # doubles


Rows = bytearray | SparseRows  # dense rows are rows * dims doubles, row after row


@dataclass(frozen=True)
class Request:
    settings: dict[str, Any]
    train: Rows  # sparse only in version 2
    test: Rows
    labels: bytearray  # version 1: signed bytes, 1 or -1; version 2: 32-bit classes from 0

    def require(self, **wanted: object) -> None:
        """Skips the cell unless each named setting has the given value."""
        for name, value in wanted.items():
            if self.settings.get(name) != value:
                raise Skip(f"needs {name} = {'none' if value is None else value}")


def read_block(size: int) -> bytearray:
    block = bytearray(size)
    if cast(io.BufferedReader, sys.stdin.buffer).readinto(block) != size:
        raise EOFError("the request was cut short")
    return block


def read_rows(settings: dict[str, Any], prefix: str) -> Rows:
    rows = settings[prefix + "rows"]
    if not settings.get("sparse"):
        return read_block(8 * rows * settings["dims"])
    values = settings[prefix + "values"]
    return SparseRows(read_block(8 * (rows + 1)), read_block(4 * values), read_block(8 * values))


def read_request(line: bytes) -> Request:
    settings = json.loads(line)
    train, test = read_rows(settings, ""), read_rows(settings, "test_")
    label_bytes = 1 if settings["protocol"] == 1 else 4
    return Request(settings, train, test, read_block(label_bytes * settings["rows"]))


def serve(solve: Callable[[Request], Answer]) -> None:
    """Answers requests until the input ends. Whatever libraries print goes to standard error."""
    with os.fdopen(os.dup(1), "w") as answers:
        os.dup2(2, 1)
        while line := sys.stdin.buffer.readline():
            request = read_request(line)
            try:
                answer = solve(request)
            except Skip as reason:
                answer = {"skip": str(reason)}
            except ModuleNotFoundError as missing:
                answer = {"skip": f"the Python module {missing.name} is not installed"}
            print(json.dumps(answer), file=answers, flush=True)
