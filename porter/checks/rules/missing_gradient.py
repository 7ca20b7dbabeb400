"""An op between a variable and the loss lacks the needed derivative on the target."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import partial

from porter.analysis.gaps import Gap, Op, find_gaps, operator_at, own_entries, tensorflow_op_at
from porter.analysis.kinds import Foreign, Unknown, is_all
from porter.analysis.origins import last_name
from porter.analysis.paths import Paths
from porter.analysis.tensorflow_autograd import TensorFlowAutograd
from porter.checks.findings import Edit, Finding
from porter.checks.native import holder, is_constant
from porter.checks.subject import NativeSubject, Subject

_SPELLINGS = {
    "square": "x * x",
    "sqrt": "x ** 0.5",
    "rsqrt": "x ** -0.5",
    "reciprocal": "x ** -1",
    "/": "x * y ** -1",
    "**": "a product, or exp(y * log(x))",
    "%": "x - floor(x / y) * y, with the floor detached",
    "//": "floor(x / y)",
    "relu": "where(x > 0, x, 0)",
    "softmax": "e * e.sum(axis, keepdim=True) ** -1, where e = exp(x - x.detach().max())",
    "flatten": "a reshape",
    "layer_norm": "its mean and variance",
    "dropout": "a product with a mask",
    "einsum": "a matmul",
    "linspace": "start + (stop - start) * linspace(0, 1, count)",
}


def check_tensorflow(subject: Subject) -> Iterator[Finding]:
    paths = Paths(subject.origins, TensorFlowAutograd(subject.facts))
    for table in subject.tables:
        for gap in find_gaps(paths, table, partial(tensorflow_op_at, subject.facts)):
            if gap.is_mended and table.runs_ports:
                fix = f"`porter convert --to {table.framework}` puts in an exact form that has it"
                yield _finding(subject, gap, gap.describe(False), fix, level="warning")
            else:
                yield _finding(subject, gap, gap.describe(True), _cure(gap, ported=True))


def check(subject: NativeSubject) -> Iterator[Finding]:
    # A port's gradients go through its support code, which mends the operators.
    ported = any("port_support" in module.file.text for module in subject.facts.modules.values())
    for table in subject.tables:
        for gap in find_gaps(subject.paths, table, partial(_op_at, subject)):
            if not (ported and gap.is_mended):
                yield _finding(subject, gap, gap.describe(False), _cure(gap, False), _squared(subject, gap))


def _op_at(subject: NativeSubject, node: ast.AST) -> Op | None:
    if not isinstance(node, ast.Call):
        return operator_at(subject.facts, node)
    name, operands = subject.autograd.library_name(node), list(node.args)
    if not name:
        tensor = holder(node)
        is_method = tensor and is_all(subject.facts.value(tensor), Foreign, Unknown)
        if not tensor or not is_method or node in subject.origins.callees or _is_module(subject, tensor):
            return None
        name, operands = f"{subject.framework}.{last_name(node)}", [tensor, *operands]
    inputs: dict[str, ast.AST | None] = {str(place): operand for place, operand in enumerate(operands)}
    inputs |= {str(len(operands) + place): k.value for place, k in enumerate(node.keywords)}
    if last_name(node)[:1].isupper():
        inputs = {"0": None}
    elif last_name(node) == "pow" and isinstance(inputs.get("1"), ast.Constant) and ".fluid." not in name:
        return Op(last_name(node), inputs, lambda table: table.entries.get("** number", []))
    return Op(
        ast.unparse(node.func) if holder(node) not in operands else last_name(node),
        inputs,
        partial(own_entries, name=name),
    )


def _is_module(subject: NativeSubject, node: ast.expr) -> bool:
    """Whether `node` names an imported module, rather than a tensor."""
    while isinstance(node, ast.Attribute):
        node = node.value
    return isinstance(node, ast.Name) and not subject.origins.definitions.stores(node)


def _cure(gap: Gap, ported: bool) -> str:
    spelling = _SPELLINGS.get(gap.op.name.strip("`").rpartition(".")[2])
    cure = f"write it as {spelling}" if spelling else "write it in other ops, or keep that input constant"
    if gap.entry.name == "** number" and gap.table.is_fluid:
        cure = "use fluid.layers.square(x) for x ** 2, and a product for other powers"
    others = gap.alternatives(ported)
    return cure + (f"; or use a target that has it: {', '.join(others)}" if others else "")


def _squared(subject: NativeSubject, gap: Gap) -> tuple[Edit, ...]:
    node = gap.use.origin.node
    if not (isinstance(node, ast.BinOp) and gap.entry.name == "** number" and is_constant(node.right, 2)):
        return ()
    text = subject.text(node)
    layers = next((n for n in subject.facts.scope_of(node).file.nodes if _is_layers(subject, n)), None)
    return text.replace(node, f"{text.of(layers)}.square({text.of(node.left)})") if layers else ()


def _is_layers(subject: NativeSubject, node: ast.AST) -> bool:
    return (
        isinstance(node, (ast.Name, ast.Attribute))
        and subject.autograd.library_name(node) == "paddle.fluid.layers"
    )


def _finding(
    subject: Subject, gap: Gap, message: str, fix: str, edits: tuple[Edit, ...] = (), level: str = "error"
) -> Finding:
    message += f" ({gap.table.source})" if gap.table.source else ""
    node, trail = gap.use.origin.node, gap.use.trail()
    return subject.finding(node, message, fix, error=gap.entry.error, trail=trail, edits=edits, level=level)
