"""A model of the C library, with what its file says about the rows that it takes."""

import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from separatrix import _core

if TYPE_CHECKING:
    from separatrix._core import Model, Schema


class BinaryFit(NamedTuple):
    bias: float
    epochs: int
    updates: int
    at_limit: bool


@dataclass
class FittedModel:
    handle: "Model"
    dims: int
    class_names: list[str]
    column_names: list[str]  # of each feature's column; empty if they have none
    schema: "Schema | None" = field(default=None, repr=False)  # only a model from a file has one
    is_scaled: bool = False  # rows must be filled or scaled as the schema says
    has_categories: bool = False

    @classmethod
    def from_bytes(cls, data: bytes) -> "FittedModel":
        handle, schema, dims, classes, columns, is_scaled, has_categories = _core.from_bytes(data)
        names = [os.fsdecode(name) for name in classes], [os.fsdecode(name) for name in columns]
        return cls(handle, dims, *names, schema, is_scaled, has_categories)

    def to_bytes(self) -> bytes:
        classes = [os.fsencode(name) for name in self.class_names]
        columns = [os.fsencode(name) for name in self.column_names]
        return _core.to_bytes(self.handle, self.schema, classes, columns)

    def __reduce__(self) -> tuple[Any, ...]:
        return FittedModel.from_bytes, (self.to_bytes(),)

    def fits(self) -> list[BinaryFit]:
        return [BinaryFit(*fit) for fit in _core.describe(self.handle, "fits")]

    def settings(self) -> dict[str, str]:
        return dict(_core.describe(self.handle, "params"))
