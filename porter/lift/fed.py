"""The line that turns what a run is fed into a tensor of the right dtype."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from porter.lift import names
from porter.lift.entries import default_of, has_default
from porter.lift.errors import Refusal, shown
from porter.lift.model import Kind, Value
from porter.lift.nests import first_of
from porter.lift.origins import origin
from porter.lift.sizes import Shape
from porter.lift.text import walk

if TYPE_CHECKING:
    from porter.lift.writing import Writer

_DTYPES = {"float": "float32", "double": "float64", "half": "float16", "int": "int32"}


def conversion(writer: Writer, value: Value, home: ast.AST) -> str:
    index, name, tf = writer.index, writer.local(value), writer.index.tf(home)
    found = writer.planner.builder.simplifier.shapes.of_value(value)
    dtype = _dtype(writer, first_of(found).dtype, value, home)
    is_here = value.kind is Kind.FED and index.source_of[value.node] is index.source_of[home]
    head = f"{index.source_of[home].tag(value.node) if is_here else ''}{name} = "
    if index.api(value.node) == "sparse_placeholder":
        return f"{head}{tf}.lifted.fed_sparse({name}, {dtype})"
    if isinstance(found, Shape):
        return f"{head}{tf}.convert_to_tensor({name}, {dtype})"
    if not any(names.method_name(node) == "zero_state" for node in walk(value.node)):
        raise Refusal(value.node, f"`{value.label}`, which is fed but is not known to be one tensor")
    return f"{head}{tf}.lifted.fed_state({name}, {dtype})"


def _dtype(writer: Writer, dtype: Value | ast.expr | str | None, value: Value, home: ast.AST) -> str:
    index, tf = writer.index, writer.index.tf(home)
    if isinstance(dtype, Value) and dtype.kind is not Kind.FED:
        return f"{writer.text_of(dtype, home, value.node)}.dtype"
    if isinstance(dtype, Value) and has_default(index, dtype):
        dtype = {bool: "bool", int: "int32", float: "float32"}[type(default_of(index, dtype))]
    elif isinstance(dtype, Value):
        dtype = names.arguments(dtype.node, "dtype shape name")["dtype"]  # type: ignore[arg-type]
    if isinstance(dtype, ast.expr):
        given = origin(index, dtype)
        library, _, text = index.imported(given).rpartition(".")
        if isinstance(given, ast.Constant):
            text = _DTYPES.get(str(given.value), str(given.value))
        if not text or library == "builtins" or index.table.find(f"tf.{text}") is None or text == "string":
            raise Refusal(dtype, f"a feed of the dtype {shown(dtype)}")
        dtype = text
    if dtype is None:
        raise Refusal(value.node, f"`{value.label}`, which is fed but whose dtype is not known")
    return f"{tf}.{dtype}"
