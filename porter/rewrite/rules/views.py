"""A slice or a reshape of a variable keeps its value in TensorFlow. On the targets it follows updates."""

from __future__ import annotations

import ast

from porter.analysis.keras_layers import WEIGHT_NAMES
from porter.analysis.kinds import NONE, Container, Foreign, Op, Tensor, Unknown, has, is_all, only
from porter.rewrite.code import method
from porter.rewrite.context import Rewrite
from porter.rewrite.program import Program
from porter.rewrite.rules import Turn, rule

_ITERATORS = (
    "list",
    "tuple",
    "zip",
    "enumerate",
    "iter",
    "reversed",
    "sorted",
    "map",
    "filter",
    "min",
    "max",
)
_UPDATES = ("assign", "scatter_", "apply", "minimize", "fit", "train_on", "set_", "load_", "restore")
_CONSUMERS = (ast.BinOp, ast.UnaryOp, ast.Compare, ast.Subscript, ast.Attribute, ast.Expr, ast.FormattedValue)


@rule(ast.Call, ast.Subscript, turn=Turn.AROUND)
def clone_kept_view(rewrite: Rewrite, node: ast.expr) -> None:
    kinds = rewrite.value(node)
    leaves = rewrite.facts.leaves(node) if rewrite.facts.row(node) else kinds
    if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load) or not any(
        t.view for t in only(leaves, Tensor)
    ):
        return
    if isinstance(node, ast.Subscript) and not has(rewrite.value(node.value), Tensor):
        return  # the list was copied when it was made
    if _is_used_at_once(rewrite, node):
        return
    if all(isinstance(kind, Tensor) and not kind.nest for kind in kinds):
        rewrite.wrap(node, lambda inner: method(inner, "clone"))
    elif has(kinds, Tensor) or rewrite.facts.row(node):
        rewrite.wrap_in(node, "tensors.snapshot")


@rule(ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.IfExp, ast.BoolOp, turn=Turn.AROUND)
def clone_iterated_variable(rewrite: Rewrite, node: ast.expr) -> None:
    """Looping over a variable, or unpacking it, gives views of its rows."""
    if not _is_iterated(rewrite, node) or not _may_be_variable(rewrite, node):
        return
    if all(isinstance(k, Tensor) and not (k.node or k.nest) for k in rewrite.value(node) - NONE):
        rewrite.wrap(node, lambda inner: method(inner, "clone"))
    else:
        rewrite.wrap_in(node, "tensors.value_of")


def _may_be_variable(rewrite: Rewrite, node: ast.AST) -> bool:
    kinds = rewrite.value(node)
    if has(kinds, Unknown) and isinstance(node, ast.Attribute) and not rewrite.facts.dialect.graph:
        return node.attr in rewrite.program.cached(_names_of_variables)
    return any(t.variable and not (t.node or t.scalar) for t in only(kinds, Tensor))


def _names_of_variables(program: Program) -> set[str]:
    """The attributes and keywords under which the program, or a Keras layer, keeps a variable."""
    found = {"alpha", *WEIGHT_NAMES} if program.uses("keras.layers") else set()
    for node in program.nodes():
        match node:
            case ast.keyword(str(name), value) | (ast.Attribute(_, name, ast.Store()) as value):
                if any(tensor.variable for tensor in only(program.facts.value(value), Tensor)):
                    found.add(name)
    return found


def _is_iterated(rewrite: Rewrite, node: ast.expr) -> bool:
    match parent := rewrite.parent(node):
        case ast.Assign(targets, value):
            return value is node and all(isinstance(target, (ast.Tuple, ast.List)) for target in targets)
        case ast.Call(ast.Name(name), given):
            return node in given and name in _ITERATORS and (len(given) == 1 or name not in ("min", "max"))
        case ast.Call(ast.Attribute(holder, "extend"), given):
            return node in given and has(rewrite.value(holder), Container)
    return isinstance(parent, (ast.Starred, ast.YieldFrom)) or getattr(parent, "iter", None) is node


@rule(ast.Tuple, ast.List, turn=Turn.AROUND)
def variable_in_pattern(rewrite: Rewrite, node: ast.Tuple | ast.List) -> None:
    """Where a variable is unpacked by a loop's target or an inner pattern, no expression can copy it."""
    if not isinstance(node.ctx, ast.Store) or not _may_be_variable(rewrite, node):
        return
    parent = rewrite.parent(node)
    if not (isinstance(parent, ast.Assign) and _is_iterated(rewrite, parent.value)):
        message = "if this unpacks a variable, the parts follow its later updates; unpack a `.clone()` of it"
        mark = rewrite.todo if is_all(rewrite.value(node), Tensor) else rewrite.note
        mark(node, "tf.Variable", message)


def outlives_update(rewrite: Rewrite, subject: ast.expr) -> bool:
    """Whether the call that gets `subject` must copy: a view could be read after the variable changes."""
    facts = rewrite.facts
    if not any(tensor.variable or tensor.view for tensor in only(rewrite.value(subject), Tensor)):
        return False
    call = next(outer for outer in facts.ancestors(subject) if isinstance(outer, ast.Call))
    match rewrite.parent(call):
        case ast.Assign([ast.Name(name)]):
            scope = facts.scope_of(call)
        case _:
            return not _is_spent(rewrite, call)
    if not scope.is_function or scope.is_generator or name in scope.shared or name in scope.outer:
        return True
    reads = [n for inner in scope.walk() for n in inner.nodes if getattr(n, "id", "") == name]
    reads = [read for read in reads if isinstance(read.ctx, ast.Load)]  # type: ignore[attr-defined]
    if not all(facts.scope_of(read) is scope and _is_spent(rewrite, read) for read in reads):
        return True
    reached = [*scope.nodes, *(node for callee in facts.reached_from(scope.nodes) for node in callee.nodes)]
    return any(getattr(node, "attr", "").startswith(_UPDATES) for node in reached)


def _is_spent(rewrite: Rewrite, node: ast.AST) -> bool:
    """Whether a value is used at once, and by something that does not pass a view of it on."""
    parent = rewrite.parent(node)
    user = rewrite.parent(parent) if isinstance(parent, ast.keyword) else parent
    row = rewrite.facts.row(user) if isinstance(user, ast.Call) else None
    is_view = isinstance(user, ast.Subscript) or (row and row.returns and "view(" in ast.unparse(row.returns))
    return _is_used_at_once(rewrite, node) and (not is_view or _is_spent(rewrite, user))  # type: ignore[arg-type]


def _is_used_at_once(rewrite: Rewrite, node: ast.AST) -> bool:
    parent = rewrite.parent(node)
    if isinstance(parent, (ast.keyword, ast.List, ast.Tuple, ast.Starred)):
        holder = rewrite.parent(parent)
        formats = isinstance(holder, ast.BinOp) and isinstance(holder.op, ast.Mod)
        passed = isinstance(holder, (ast.Call, ast.keyword, ast.List, ast.Tuple))
        return formats or (passed and _is_used_at_once(rewrite, parent))
    if isinstance(parent, ast.Subscript) and not has(rewrite.value(node), Tensor):
        return _is_used_at_once(rewrite, parent)  # an item of a list of views
    if not isinstance(parent, ast.Call):
        return isinstance(parent, (*_CONSUMERS, ast.AugAssign))
    callee = rewrite.value(parent.func)
    if is_all(callee, Op):  # a function, not an object that keeps its arguments
        return has(rewrite.facts.leaves(parent), Tensor)
    if is_all(callee, Foreign):
        return not has(rewrite.facts.leaves(parent), Tensor)
    return bool(rewrite.facts.callees.get(parent)) and not any(
        _may_keep_or_update(rewrite, inner)
        for scope in rewrite.facts.reached_from([parent])
        for inner in scope.nodes
    )


def _may_keep_or_update(rewrite: Rewrite, node: ast.AST) -> bool:
    """Whether this part of a function may let an argument outlive the call, or change a variable."""
    if isinstance(node, (ast.Return, ast.Yield, ast.Lambda)):
        returned = node.body if isinstance(node, ast.Lambda) else node.value
        fresh = returned is None or isinstance(returned, (ast.BinOp, ast.UnaryOp))
        return not fresh and has(rewrite.facts.leaves(returned), Tensor)  # type: ignore[arg-type]
    if isinstance(node, (ast.Attribute, ast.Subscript)) and isinstance(node.ctx, ast.Store):
        return True
    name = getattr(node, "attr", "")
    return isinstance(node, (ast.Global, ast.Nonlocal)) or name.startswith(
        ("assign", "scatter_", "apply", "append", "minimize", "extend", "add", "insert")
    )
