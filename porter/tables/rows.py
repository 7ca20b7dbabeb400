"""One row of an op table, and its validation. docs/tables.md describes the format."""

from __future__ import annotations

import ast
import builtins
import difflib
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from porter.errors import PorterError
from porter.tables.signatures import Signature

TARGETS = ("torch", "paddle")
ROLES = {"tensor", "operand", "tensors", "free", "index", "ints", "shape", "number", "dtype", "ignored", ""}
MODULES = {"xp", "F", "nn", "np", "math", "ps"}
TESTS = {
    *("is_float", "is_float32", "is_int", "is_int32", "is_int64", "is_uint8", "is_narrow", "is_bool"),
    *("is_tensor", "is_variable", "is_array", "is_number", "is_index", "is_sequence", "is_literal", "len"),
    *("is_dense", "is_constant", "is_first_order", "needs_rows", "outlives_update"),
    *("may_be_empty", "may_be_complex", "is_matrix", "holds_float32", "is_keras2", "has_usual_settings"),
}
TENSOR_DTYPES = {
    *("float16", "bfloat16", "float32", "float64", "complex64", "complex128"),
    *("int8", "int16", "int32", "int64", "uint8", "boolean"),
}
RESULTS = TENSOR_DTYPES | {
    *("like", "floating", "real", "view", "typed", "same", "list", "int", "float", "bool", "str"),
    *("Tensor", "Tensors", "Variable", "Array", "DType", "Any"),
}
KEYS: dict[str, tuple[type, ...]] = {
    "aliases": (list,),
    "signature": (str,),
    "renamed": (dict,),
    "by_position": (int,),
    "returns": (str,),
    "native": (list, str),
    "support": (str,),
    "value": (str, dict),
    "unsupported": (str,),
    "note": (str,),
    "gradient": (bool,),
    "stateful": (bool,),
    "samples": (list,),
    "tested_in": (str,),
}
NAME = re.compile(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)+|[A-Za-z_][\w.]*\.\*")


@dataclass(frozen=True, order=True)
class SupportName:
    """A definition in porter/support, and what a port calls it."""

    module: str
    name: str
    exported: str

    @classmethod
    def parse(cls, text: str) -> SupportName:
        path, _, alias = text.partition(" as ")
        module, _, name = path.rpartition(".")
        return cls(module, name, alias or name)


@dataclass(frozen=True)
class Form:
    when: ast.expr | None
    code: dict[str, ast.expr]


@dataclass(frozen=True)
class Sample:
    code: str
    compare: str = "values"
    gradient: str = ""
    known: dict[str, str] = field(default_factory=dict)


@dataclass(eq=False)
class Row:
    name: str
    path: Path
    line: int
    aliases: list[str] = field(default_factory=list)
    signature: Signature | None = None
    renamed: dict[str, str] = field(default_factory=dict)
    by_position: int | None = None
    returns: ast.expr | None = None
    native: list[Form] = field(default_factory=list)
    support: SupportName | None = None
    value: dict[str, ast.expr] = field(default_factory=dict)
    unsupported: str = ""
    note: str = ""
    gradient: bool = True
    stateful: bool = False
    samples: list[Sample] = field(default_factory=list)
    tested_in: str = ""


def read_row(name: object, data: object, path: Path, line: int) -> Row:
    try:
        return _build(Row(str(name), path, line), data)
    except ValueError as error:
        raise PorterError(f"row {name}: {error} (docs/tables.md has the format)", path, line) from None


def _build(row: Row, data: object) -> Row:
    if not isinstance(data, dict):
        raise ValueError("a row is a mapping of keys such as `signature` and `native`")
    data = {key: "None" if value is None and key == "returns" else value for key, value in data.items()}
    _known_keys(data, KEYS)
    for key, value in data.items():
        if not isinstance(value, KEYS[key]):
            raise ValueError(f"`{key}` must be a {' or '.join(t.__name__ for t in KEYS[key])}")
    if not data.keys() & {"native", "support", "value", "unsupported"}:
        raise ValueError("give one of `native`, `support`, `value` or `unsupported`")
    for key in (
        "aliases",
        "renamed",
        "by_position",
        "unsupported",
        "note",
        "gradient",
        "stateful",
        "tested_in",
    ):
        if key in data:
            setattr(row, key, data[key])
    for name in (row.name, *row.aliases):
        if not isinstance(name, str) or not NAME.fullmatch(name):
            raise ValueError(f"`{name}` is not a dotted name such as tf.math.exp")

    parameters: set[str] = set()
    if "signature" in data:
        row.signature = _signature(data["signature"])
        parameters = {*row.signature.parameters, *([row.signature.rest.name] if row.signature.rest else [])}
        if unknown := set(row.renamed.values()) - parameters:
            raise ValueError(f"`renamed` points at `{unknown.pop()}`, which is not in the signature")
    elif "native" in data:
        raise ValueError("`native` needs a `signature`")
    if "returns" in data:
        row.returns = _expression(data["returns"], "returns", RESULTS | parameters if row.signature else None)
    if "support" in data:
        row.support = SupportName.parse(data["support"])
        if not row.support.module:
            raise ValueError("write `support` as module.name")
    if "value" in data:
        row.value = _form(data["value"], set()).code
    forms = data.get("native", [])
    row.native = [_form(form, parameters) for form in ([forms] if isinstance(forms, str) else forms)]
    row.samples = [_sample(sample) for sample in data.get("samples", [])]
    return row


def _known_keys(data: dict[Any, Any], allowed: Collection[str]) -> None:
    for key in data:
        if key not in allowed:
            near = difflib.get_close_matches(str(key), allowed, 1)
            cure = f"did you mean `{near[0]}`?" if near else f"use {', '.join(allowed)}"
            raise ValueError(f"unknown key `{key}`; {cure}")


def _signature(text: str) -> Signature:
    try:
        signature = Signature.parse(text)
    except SyntaxError as error:
        raise ValueError(f"`signature` is not a parameter list: {error.msg}") from None
    for parameter in signature.parameters.values():
        if parameter.role not in ROLES:
            raise ValueError(f"`{parameter.name}` has the unknown annotation `{parameter.role}`")
    return signature


def _expression(text: object, key: str, names: set[str] | None) -> ast.expr:
    try:
        tree = ast.parse(str(text).strip(), mode="eval").body
    except SyntaxError as error:
        raise ValueError(f"`{key}` is not a Python expression: {error.msg}") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and names is not None and node.id not in names:
            raise ValueError(f"`{key}` uses `{node.id}`, which is neither a parameter nor a known name")
    return tree


def _form(data: object, parameters: set[str]) -> Form:
    if not isinstance(data, dict):
        data = {"both": data}
    _known_keys(data, ("when", "both", *TARGETS))
    code = {
        target: _expression(data[key], key, {target, *MODULES, *parameters, *vars(builtins)})
        for target in TARGETS
        for key in ("both", target)
        if key in data
    }
    if not code:
        raise ValueError("a form needs `torch`, `paddle` or `both`")
    return Form(_expression(data["when"], "when", TESTS | parameters) if "when" in data else None, code)


def _sample(data: object) -> Sample:
    if isinstance(data, str):
        return Sample(data)
    if not isinstance(data, dict) or "code" not in data:
        raise ValueError("a sample is code, or a mapping with `code`; quote code that holds `: `")
    _known_keys(data, ("code", "compare", "gradient", "known"))
    return Sample(**data)
