"""Turns a row's sample into a function of seeded inputs. docs/tables.md lists the inputs."""

from __future__ import annotations

import ast
import re
import textwrap
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from porter.tables.rows import Row, Sample


def _makers(rng: np.random.Generator) -> dict[str, Callable[..., np.ndarray]]:
    def between(low: float, high: float) -> Callable[..., np.ndarray]:
        return lambda *shape, dtype="float32": np.asarray(rng.uniform(low, high, shape)).astype(dtype)

    def spd(*shape: int, dtype: str = "float32") -> np.ndarray:
        root = rng.uniform(-1, 1, shape)
        return (root @ root.swapaxes(-1, -2) + np.eye(shape[-1]) * shape[-1]).astype(dtype)

    return {
        "real": between(-2, 2),
        "positive": between(0.5, 2.5),
        "unit": between(0.1, 0.9),
        "whole": lambda *shape, dtype="int32": np.asarray(rng.integers(-5, 6, shape)).astype(dtype),
        "index": lambda size, *shape, dtype="int32": np.asarray(rng.integers(0, size, shape)).astype(dtype),
        "mask": lambda *shape, dtype="bool": np.asarray(rng.random(shape) < 0.5).astype(dtype),
        "spd": spd,
        "given": lambda values, dtype="float32": np.array(values, dtype),
    }


@dataclass
class SampleProgram:
    """A module with three functions of the inputs.

    `typed` knows its arguments' dtypes, and `loose` knows nothing. `held` is `typed`, but gets the
    function of its last call through a variable.
    """

    code: str
    inputs: list[np.ndarray]
    v1: bool
    keras3: bool


class _Inputs(ast.NodeTransformer):
    def __init__(self, seed: int) -> None:
        self.makers = _makers(np.random.default_rng(seed))
        self.arrays: list[np.ndarray] = []

    def visit_Call(self, node: ast.Call) -> Any:
        if not (isinstance(node.func, ast.Name) and node.func.id in self.makers):
            return self.generic_visit(node)
        self.arrays.append(eval(ast.unparse(node), {"np": np, **self.makers}))  # porter's own tables
        return ast.Name(f"input{len(self.arrays) - 1}")


def sample_program(row: Row, sample: Sample) -> SampleProgram:
    inputs = _Inputs(zlib.crc32(sample.code.encode()))
    *statements, last = inputs.visit(ast.parse(sample.code)).body
    body = held = [*map(ast.unparse, statements), f"return {ast.unparse(last.value)}"]
    if isinstance(last.value, ast.Call) and re.fullmatch(r"tf[\w.]+", callee := ast.unparse(last.value.func)):
        held = [*body[:-1], f"function = {callee}", body[-1].replace(callee, "function", 1)]
    names = [f"input{place}" for place in range(len(inputs.arrays))]
    casts = [
        f"{n} = tf.cast({n}, tf.{a.dtype})" for n, a in zip(names, inputs.arrays) if a.dtype.kind in "biufc"
    ]
    v1 = row.name.startswith(("tf.compat.v1.", "tf.contrib."))
    keras3 = row.name.startswith(("keras3.", "tf.keras.ops.", "tf.keras.random."))
    imports = [
        "import numpy as np",
        f"import tensorflow{'.compat.v1' * v1} as tf",
        *["import keras"] * keras3,
    ]
    functions = [
        f"def {name}({', '.join(names)}):\n" + textwrap.indent("\n".join(lines), "    ")
        for name, lines in (("typed", casts + body), ("loose", body), ("held", casts + held))
    ]
    code = "\n\n".join(("\n".join(imports), *functions)) + "\n"
    return SampleProgram(code.replace("tf.keras.", "keras.") if keras3 else code, inputs.arrays, v1, keras3)
