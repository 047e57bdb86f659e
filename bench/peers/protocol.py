"""The solver's side of the outside-solver protocol. Needs only the standard library."""

import json
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Answer = dict[str, Any]


class Skip(Exception):
    """The solver cannot do this cell; the message says why."""


@dataclass(frozen=True)
class Request:
    settings: dict[str, Any]
    train: bytearray  # rows * dims doubles, row after row
    test: bytearray
    labels: bytearray  # a signed byte a training row: 1 or -1

    def require(self, **wanted: object) -> None:
        """Skips the cell unless each named setting has the given value."""
        for name, value in wanted.items():
            if self.settings.get(name) != value:
                raise Skip(f"needs {name} = {'none' if value is None else value}")


def read_block(size: int) -> bytearray:
    block = bytearray(size)
    if sys.stdin.buffer.readinto(block) != size:  # type: ignore[attr-defined]
        raise EOFError("the request was cut short")
    return block


def read_request(line: bytes) -> Request:
    settings = json.loads(line)
    row_bytes = 8 * settings["dims"]
    train = read_block(settings["rows"] * row_bytes)
    test = read_block(settings["test_rows"] * row_bytes)
    return Request(settings, train, test, read_block(settings["rows"]))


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
