"""Updates of variables happen in place, so that a parameter stays a leaf and the update is never lost."""

from __future__ import annotations

import ast

from porter.analysis.kinds import (
    Array,
    Instance,
    SupportObject,
    Tape,
    Tensor,
    Unknown,
    has,
    is_all,
    is_number,
    only,
)
from porter.rewrite import conversions
from porter.rewrite.code import argument, method
from porter.rewrite.context import Rewrite, SupportReference
from porter.rewrite.rules import rule
from porter.tables import SupportName

_IN_PLACE = {
    "torch": {"assign": "copy_", "assign_add": "add_", "assign_sub": "sub_"},
    "paddle": {"assign": "set_value", "assign_add": "add_", "assign_sub": "subtract_"},
}
_IGNORED = ("use_locking", "name", "read_value")


def _update(node: ast.AST) -> tuple[ast.expr, str, list[ast.expr]] | None:
    """Split `variable.assign(value)` and its kin into receiver, method and the arguments that matter."""
    if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)):
        return None
    name = node.func.attr
    if not (name in _IN_PLACE["torch"] or name.startswith("scatter_") or name == "sparse_read"):
        return None
    count = 2 if name.startswith("scatter_nd") else 1
    keywords = sorted((k for k in node.keywords if k.arg not in _IGNORED), key=lambda k: k.arg or "")
    given = [*node.args[:count], *(k.value for k in keywords)]
    return (node.func.value, name, given) if len(given) == count else None


def _set_value(rewrite: Rewrite, node: ast.expr) -> tuple[ast.expr, str, list[ast.expr]] | None:
    """The same for Keras's `set_value(variable, value)`."""
    row = rewrite.facts.row(node)
    if not (isinstance(node, ast.Call) and row and row.name == "tf.keras.backend.set_value"):
        return None
    return (node.args[0], "assign", node.args[1:]) if len(node.args) == 2 else None


def _in_place(rewrite: Rewrite, statement: ast.stmt) -> ast.expr | None:
    """The native form of a statement that only updates a proved variable."""
    if not isinstance(statement, ast.Expr):
        return None
    found = _update(statement.value) or _set_value(rewrite, statement.value)
    if found is None or found[1] not in _IN_PLACE["torch"] or rewrite.facts.dialect.graph:
        return None
    receiver, name, (operand,) = found
    kinds = rewrite.value(receiver)
    if not is_all(kinds, Tensor) or not all(t.variable and not t.node for t in only(kinds, Tensor)):
        return None
    parts = (part for side in (receiver, operand) for part in ast.walk(side))
    if not all(_is_indifferent_to_no_grad(rewrite, part) for part in parts):
        return None
    fills = name == "assign" and all("float" in tensor.dtype for tensor in only(kinds, Tensor))
    if fills and (reads := _scalars_read(rewrite, operand)) is not None:
        rewrite.numbers.update(reads)
        return method(receiver, "fill_", operand)
    if rewrite.target == "torch" and is_number(rewrite.value(operand)):
        return method(receiver, "fill_" if name == "assign" else _IN_PLACE["torch"][name], operand)
    if is_all(rewrite.value(operand), Array) and (dtype := conversions.dtype_beside(rewrite, receiver)):
        made = conversions.as_tensor(rewrite, operand, dtype)
        if not isinstance(getattr(made, "func", None), SupportReference):
            return method(receiver, _IN_PLACE[rewrite.target][name], made)
    if not conversions.is_tensor(rewrite, operand) or any(
        t.view for t in only(rewrite.value(operand), Tensor)
    ):
        return None
    return method(receiver, _IN_PLACE[rewrite.target][name], operand)


def _scalars_read(rewrite: Rewrite, node: ast.expr) -> list[ast.expr] | None:
    """If `node` is arithmetic on Python numbers and on the values of scalar variables, those reads."""
    kinds = rewrite.value(node)
    if is_number(kinds, ("int", "float")):
        return []
    if isinstance(node, ast.BinOp):
        left, right = _scalars_read(rewrite, node.left), _scalars_read(rewrite, node.right)
        return None if left is None or right is None else left + right
    if not (isinstance(node, ast.Call) and all(isinstance(k, Array) and k.source is node for k in kinds)):
        return None
    subject = node.args[0] if node.args else getattr(node.func, "value", node)
    return [node] if all(isinstance(k, Tensor) and k.scalar for k in rewrite.value(subject)) else None


def _is_indifferent_to_no_grad(rewrite: Rewrite, node: ast.AST) -> bool:
    """The user's own functions may open tapes, which need gradients switched on."""
    if not isinstance(node, ast.Call):
        return node not in rewrite.facts.callees
    tapes = only(rewrite.value(getattr(node.func, "value", node)), Tape)
    if tapes:
        if not isinstance(argument(node, 0, "target"), (ast.Name, ast.Attribute)):
            return False  # the target is computed here, which must be recorded
        return all(rewrite.program.tapes[tape.site].dropped for tape in tapes)
    return node not in rewrite.facts.callees and not has(rewrite.value(node.func), Unknown)


def _updates_only(rewrite: Rewrite, statement: ast.stmt) -> list[ast.stmt] | None:
    """The update statements in `statement`, if it is one or a loop over nothing else."""
    if _in_place(rewrite, statement):
        return [statement]
    if not isinstance(statement, ast.For) or statement.orelse:
        return None
    if not all(_is_indifferent_to_no_grad(rewrite, node) for node in ast.walk(statement.iter)):
        return None
    inner = [_updates_only(rewrite, part) for part in statement.body]
    return [update for part in inner for update in part or ()] if all(inner) else None


@rule(ast.Expr, ast.For)
def update_in_place(rewrite: Rewrite, node: ast.stmt) -> None:
    """Put a run of updates under one `no_grad`."""
    if node in rewrite.updates or not _updates_only(rewrite, node):
        return
    holder = rewrite.parent(node)
    block = next(b for field in ("body", "orelse", "finalbody") if node in (b := getattr(holder, field, ())))
    run: list[ast.stmt] = []
    for statement in block[block.index(node) :]:
        if not (updates := _updates_only(rewrite, statement)):
            break
        run.append(statement)
        rewrite.updates.update(n for n in ast.walk(statement) if isinstance(n, ast.stmt))
        rewrite.converted += len(updates)
    rewrite.edits.absorbed.update(run[1:])
    for statement in run:
        rewrite.touch(statement)
    rewrite.replace_statement(node, [ast.With([ast.withitem(rewrite.code("xp.no_grad()"), None)], run)])


@rule(ast.Call)
def update_through_support(rewrite: Rewrite, node: ast.Call) -> ast.expr | None:
    if isinstance(rewrite.parent(node), ast.Expr) and rewrite.parent(node) in rewrite.updates:
        return _in_place(rewrite, rewrite.statement(node))
    found = _update(node)
    if found is None:
        return None
    receiver, name, given = found
    kinds = rewrite.value(receiver)
    if not conversions.may_hold_tensor(rewrite, receiver) or not has(kinds, Tensor, Unknown):
        return None
    if not has(kinds, Tensor) and name in rewrite.facts.methods:
        message = f"this may be your own {name}() or a variable's; if a variable's, update it in place"
        rewrite.note(node, name, message)
        return None
    support = _support_of(rewrite, name)
    if has(kinds, Instance, SupportObject) or support is None:
        rewrite.todo(
            node, f"tf.Variable.{name}", f"{name}() is not ported for this receiver; update it by hand"
        )
        return None
    rewrite.converted += 1
    if isinstance(receiver, ast.Subscript) and name == "assign" and _is_variable(rewrite, receiver.value):
        index = receiver.slice
        sliced = any(isinstance(part, ast.Slice) for part in getattr(index, "elts", [index]))
        index = rewrite.code("np.s_[i]", i=index) if sliced else index
        return rewrite.ps("variables.assign_slice", receiver.value, index, *given)
    made = rewrite.ps(support, receiver, *given)
    rewrite.edits.layouts[made] = node
    return made


def _is_variable(rewrite: Rewrite, node: ast.expr) -> bool:
    return any(t.variable for t in only(rewrite.value(node), Tensor))


def _support_of(rewrite: Rewrite, name: str) -> str | None:
    names = (f"{module}.{name}" for module in ("variables", "variable_scatters"))
    return next((found for found in names if rewrite.facts.catalog.find(SupportName.parse(found))), None)
