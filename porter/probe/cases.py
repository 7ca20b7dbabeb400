"""What the probe measures: the ports of the rows' samples, and each framework's own calls."""

from __future__ import annotations

import ast
import contextlib
import functools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import yaml

from porter.bundle.catalog import catalog_for
from porter.porting import convert_source
from porter.rewrite.code import call, dotted, substitute
from porter.tables import Row, Signature, load_table
from porter.tables.gradients import FOLDER, GradientTable
from porter.tables.rows import Sample
from porter.tables.samples import sample_program
from porter.tables.signatures import BindingError

SAMPLES_PER_ROW = 4
_SMOOTH_INPUT = re.compile(r"\b(real|positive|unit|spd)\(")
_LISTS = ("values", "inputs", "t_list", "data")
_PREFIXES = {"F": "{}.nn.functional", "nn": "{}.nn", "layers": "paddle.fluid.layers"}
# Some native forms are only for programs that take no second derivative.
_TWICE = """
def twice():
    x = tf.Variable(1.0)
    with tf.GradientTape() as outer:
        with tf.GradientTape() as inner:
            y = x * x
        slope = inner.gradient(y, x)
    return outer.gradient(slope, x)
"""


@dataclass
class Case:
    name: str
    code: dict[str, str]  # by precision: a module that defines the function `typed`
    inputs: list[np.ndarray]
    labels: dict[int, str]  # the inputs to differentiate by
    needs: dict[str, tuple[str, str]] = field(default_factory=dict)
    higher: dict[str, str] = field(default_factory=dict)  # the code in a program that differentiates twice

    def job(self, place: int, spelled: bool) -> dict[str, Any]:
        inputs = [(array.tolist(), str(array.dtype), array.shape) for array in self.inputs]
        code = self.code
        if spelled:
            code = {key: _with_spelled_operators(text) for key, text in (self.higher or code).items()}
        job = {"code": code, "inputs": inputs, "needs": self.needs, "place": place, "spelled": spelled}
        return job | {"departs": self.name in _listed()["as_in_tensorflow"]}


def _with_spelled_operators(code: str) -> str:
    """Write `%` and slices with a step as `convert` does on a path that is differentiated again."""

    def spelled(node: ast.AST) -> ast.AST | None:
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mod):
            return call(dotted("operators.binary"), node.left, ast.Constant("%"), node.right)
        if isinstance(node, ast.Subscript) and re.fullmatch(r"input\d+\[.*::.*", ast.unparse(node)):
            return call(dotted("operators.getitem"), node.value, ast.Subscript(dotted("np.s_"), node.slice))
        return None

    return ast.unparse(ast.fix_missing_locations(substitute(ast.parse(code), spelled)))


@functools.cache
def _listed() -> dict[str, Any]:
    return yaml.safe_load((FOLDER / "calls.yaml").read_text("utf-8"))


def cases_for(table: GradientTable, wanted: Callable[[str], Any]) -> list[Case]:
    cases = [case for case in _call_cases(table) if wanted(case.name)]
    for case in cases if table.is_fluid else ():
        del case.code["float64"]  # Fluid declares the gradient of a gradient to be float32
    for row in load_table().rows() if table.runs_ports else ():
        if row.gradient and wanted(row.name):
            cases += _row_cases(row, table.framework)
    return cases


def _call_cases(table: GradientTable) -> Iterator[Case]:
    data = _listed()
    for name, code in data["operators"].items():
        yield _call_case(name, code)
    for group in data["calls"]:
        for written in group.get("fluid" if table.is_fluid else table.framework, "").split():
            callee = re.sub(r"^xp\.", f"{table.framework}.", written)
            first, _, rest = callee.partition(".")
            name = f"{_PREFIXES.get(first, first).format(table.framework)}.{rest}"
            yield _call_case(name, callee + group["arguments"])


def _call_case(name: str, code: str) -> Case:
    program = sample_program(Row(name, FOLDER, 0), Sample(code))
    (function,) = (node for node in ast.parse(program.code).body if getattr(node, "name", "") == "loose")
    text = ast.unparse(function).replace("def loose", "def typed")
    # An input is known by its position among the arguments or operands.
    match function.body[-1].value:  # type: ignore[attr-defined]
        case ast.Call(_, operands):
            pass
        case ast.BinOp(left, _, right):
            operands = [left, right]
        case other:
            operands = [other]
    labels = _labels({str(place): node for place, node in enumerate(operands)}, program.inputs)
    return Case(name, {"float64": text, "float32": text}, program.inputs, labels)


def _labels(arguments: dict[str, ast.expr], inputs: list[np.ndarray]) -> dict[int, str]:
    found = {}
    for label, argument in arguments.items():
        if isinstance(argument, ast.List) and not (label.isdigit() or label in _LISTS):
            continue  # this would measure the stacking of the list
        for place in map(int, re.findall(r"\binput(\d+)", ast.unparse(argument))):
            if inputs[place].dtype.kind == "f" and inputs[place].size:
                found[place] = label
    return found


def _row_cases(row: Row, target: str) -> Iterator[Case]:
    """Inputs that are written out sit on edges and ties, where differences say nothing."""
    samples = [
        sample
        for sample in row.samples
        if _SMOOTH_INPUT.search(sample.code)
        and not re.search(r"given\(|Variable|stop_gradient|custom_gradient|Tape|float16", sample.code)
        and (sample.compare == "values" or "dropout" in row.name)
        and not (sample.gradient or target in sample.known)
    ]
    # An op is judged on real numbers if it takes them.
    if any("complex" not in sample.code for sample in row.samples):
        samples = [sample for sample in samples if "complex" not in sample.code]
    for sample in samples[:SAMPLES_PER_ROW]:
        program = sample_program(row, sample)
        single = program.code.partition("\ndef loose")[0]
        labels = _labels(_arguments(row, ast.parse(single), target), program.inputs)
        if not labels or any(array.size > 1000 for array in program.inputs):
            continue
        sources = {"float64": single.replace("float32", "float64"), "float32": single}
        ports = {precision: convert_source(code, target) for precision, code in sources.items()}
        higher = {precision: convert_source(code + _TWICE, target) for precision, code in sources.items()}
        every = [*ports.values(), *higher.values()]
        needs = {need: catalog_for(target).find(need) for port in every for need in port.needs}
        if all(need.exported for need in needs) and not any(port.todos for port in ports.values()):
            homes = {need.exported: (home.module.name, home.name) for need, home in needs.items() if home}
            codes = ({key: port.code for key, port in side.items()} for side in (ports, higher))
            yield Case(row.name, next(codes), program.inputs, labels, homes, next(codes))


def _arguments(row: Row, module: ast.Module, target: str) -> dict[str, ast.expr]:
    """The arguments of the sample's call of its row, by parameter."""
    support = catalog_for(target).find(row.support) if row.support else None
    signature = row.signature or (support and support.followed().signature()) or Signature({})
    endings = {name.rpartition(".")[2] for name in (row.name, *row.aliases)}
    for node in ast.walk(module.body[-1].body[-1]):  # type: ignore[attr-defined]
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in endings:
            with contextlib.suppress(BindingError):
                return signature.bind(node, row.renamed).named
    return {}
