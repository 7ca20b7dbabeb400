"""Keras's initializers in the target's words."""

from __future__ import annotations

import ast
import re

from porter.rewrite.code import literal
from porter.rewrite.native_layers.arguments import Obstacle, bound_arguments, quoted
from porter.rewrite.program import Program

# Each one's parameters with their defaults, then its spelling on torch and on Paddle.
_KNOWN: dict[str, tuple[dict[str, float], str, str]] = {
    "glorotuniform": ({}, "xavier_uniform_(x)", "XavierUniform()"),
    "heuniform": ({}, "kaiming_uniform_(x, nonlinearity='relu')", "KaimingUniform()"),
    "zeros": ({}, "zeros_(x)", "Constant(0.0)"),
    "ones": ({}, "ones_(x)", "Constant(1.0)"),
    "constant": ({"value": 0.0}, "constant_(x, {value})", "Constant({value})"),
    "randomuniform": (
        {"minval": -0.05, "maxval": 0.05},
        "uniform_(x, {minval}, {maxval})",
        "Uniform({minval}, {maxval})",
    ),
    "randomnormal": (
        {"mean": 0.0, "stddev": 0.05},
        "normal_(x, {mean}, {stddev})",
        "Normal({mean}, {stddev})",
    ),
}
_BY_FANS = ("glorotuniform", "heuniform")
_PADDLE_LINEAR = {"weight": "XavierUniform()", "bias": "Constant(0.0)"}  # its own defaults


def _spellings(program: Program, node: ast.expr, weight: str, module: str) -> list[str]:
    row = program.facts.row(node)
    name = row.name if row else literal(node)
    name = re.sub(r"^tf\.(keras\.)?(initializers\.)?|_initializer$|_", "", str(name)).lower()
    name = {"uniform": "randomuniform", "normal": "randomnormal"}.get(name, name) if not row else name
    given = bound_arguments(program, node) if row and isinstance(node, ast.Call) else {}
    values = {key: literal(value) for key, value in given.items()}
    defaults, *spellings = _KNOWN.get(name) or (None,)
    has_fans = weight == "weight" and module.startswith("nn.Linear")
    if (
        defaults is None
        or (name in _BY_FANS and not has_fans)
        or not all(key in defaults and type(value) in (int, float) for key, value in values.items())
    ):
        raise Obstacle(f"the initializer {quoted(node)}")
    numbers = {key: float(value) for key, value in (defaults | values).items()}
    return [spelling.format(**numbers) for spelling in spellings]


def fill_of(program: Program, node: ast.expr, weight: str, module: str) -> str:
    """torch's statement that fills a weight of the module `x`."""
    return "nn.init." + _spellings(program, node, weight, module)[0].replace("(x", f"(x.{weight}")


def paddle_initializer(program: Program, node: ast.expr, weight: str, module: str) -> str:
    """Paddle's initializer, or "" if that is the module's default."""
    code = _spellings(program, node, weight, module)[1]
    return (
        "" if module.startswith("nn.Linear") and code == _PADDLE_LINEAR[weight] else f"nn.initializer.{code}"
    )
