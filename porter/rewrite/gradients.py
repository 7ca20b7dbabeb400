"""Which `tape.gradient` calls the target's own autograd can stand for."""

from __future__ import annotations

import ast
from dataclasses import dataclass
from typing import TYPE_CHECKING

from porter.analysis.classes import forward_name
from porter.analysis.kinds import (
    NONE,
    Container,
    Python,
    Tape,
    Tensor,
    Tuple,
    Value,
    has,
    is_all,
    only,
    union,
)
from porter.rewrite.code import argument, literal

if TYPE_CHECKING:
    from porter.rewrite.program import Program

OF_A_MODEL = ("trainable_variables", "trainable_weights")
_OTHER_TAKERS = {"minimize", "compute_gradients", "compile", "jacobian", "batch_jacobian"}


@dataclass
class Gradient:
    """A plain `tape.gradient(target, sources)` whose tape is dropped."""

    whole: ast.expr  # the call, or the comprehension that makes its results dense
    target: ast.expr
    sources: ast.expr
    retains: bool  # another gradient of the same graph may follow


def dense_gradient(program: Program, node: ast.AST | None) -> Gradient | None:
    """The gradient that `node` takes, if no sparse rows of it can matter."""
    if (inner := _made_dense(program, node)) is not None:
        return _plain_gradient(program, inner, node)
    found = _plain_gradient(program, node, node)
    return None if found is None or program.has_sparse_gradients else found


def are_all_made_dense(program: Program) -> bool:
    """Whether every gradient is made dense where it is taken, and so is taken by the target's autograd."""
    facts = program.facts
    members = [node for node in program.nodes() if isinstance(node, ast.Attribute)]
    takers = [node for node in members if node.attr == "gradient" and has(facts.value(node.value), Tape)]
    if not takers or facts.dialect.graph or program.uses("IndexedSlices|gradients$|load_model"):
        return False
    if any(node.attr in _OTHER_TAKERS for node in members) or not all(
        p.dropped for p in program.tapes.values()
    ):
        return False
    for member in takers:
        whole = next((n for n in facts.ancestors(member) if isinstance(n, ast.ListComp)), None)
        if _made_dense(program, whole) is not facts.parents[member]:
            return False
        found = dense_gradient(program, whole)
        if found is None or not are_trainable(program, found.sources):
            return False
    return True


def _made_dense(program: Program, node: ast.AST | None) -> ast.expr | None:
    """The `gradients` of `[tf.convert_to_tensor(g) for g in gradients]`."""
    match node:
        case ast.ListComp(
            ast.Call(_, [ast.Name(item)], []) as call, [ast.comprehension(ast.Name(name), gradients, [])]
        ) if item == name:
            row = program.facts.row(call)
            return gradients if row and row.name.endswith(".convert_to_tensor") else None
    return None


def _plain_gradient(program: Program, node: ast.AST | None, whole: ast.AST | None) -> Gradient | None:
    if not (isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "gradient"):
        return None
    tapes = program.facts.value(node.func.value)  # type: ignore[attr-defined]
    plans = [program.tapes[tape.site] for tape in only(tapes, Tape)]
    target, sources = argument(node, 0, "target"), argument(node, 1, "sources")
    if not is_all(tapes, Tape) or not all(plan.dropped for plan in plans):
        return None
    if target is None or sources is None or len(node.args) + len(node.keywords) != 2:
        return None
    kinds = program.facts.value(target)
    tensors = only(kinds, Tensor)
    single = is_all(kinds, Tensor, Python) and not any(tensor.nest or tensor.variable for tensor in tensors)
    if not single or not any(tensor.history for tensor in tensors):
        return None
    assert isinstance(whole, ast.expr)
    return Gradient(whole, target, sources, any(plan.persistent for plan in plans))


def is_listed(kinds: Value) -> bool:
    return all(
        isinstance(k, Tuple) and not k.fields or isinstance(k, Container) and k.type == "list" for k in kinds
    )


def are_trainable(program: Program, sources: ast.expr) -> bool:
    """Whether these are a variable or a flat list of them, and all require a gradient."""
    kinds = program.facts.value(sources)
    variables = union(*map(program.facts.heap.contents, kinds)) if is_listed(kinds) else kinds
    if not variables or not all(isinstance(kind, Tensor) and kind.variable for kind in variables):
        return False
    return not any(tensor.frozen for tensor in only(variables, Tensor)) or _is_of_models(program, sources)


def _is_of_models(program: Program, node: ast.expr, follow: bool = True) -> bool:
    """Whether `node` lists only what some models call trainable, perhaps through one name."""
    match node:
        case ast.Attribute(holder, name) if name in OF_A_MODEL:
            models = program.facts.value(holder) - NONE
            known = bool(models) and all(forward_name(program.facts, kind) for kind in models)
            return known and program.cached(_trainable_means_differentiable)
        case ast.BinOp(left, ast.Add(), right):
            return _is_of_models(program, left, follow) and _is_of_models(program, right, follow)
        case ast.Call(ast.Name("list" | "tuple"), [inner], []):
            return _is_of_models(program, inner, follow)
    binding = only_binding(program, node) if follow else None
    if binding is None or "trainable" in program.assigned_attributes or _may_grow(program, node):
        return False
    return _is_of_models(program, binding.value, follow=False)


def _may_grow(program: Program, node: ast.expr) -> bool:
    lists = frozenset(only(program.facts.value(node), Container))
    return any(lists & program.facts.value(holder) for holder in program.cached(_changed_in_place))


def _changed_in_place(program: Program) -> list[ast.expr]:
    found = []
    for node in program.nodes():
        match node:
            case (
                ast.Attribute(holder, "append" | "extend" | "insert")
                | ast.Subscript(holder, _, ast.Store())
                | ast.AugAssign(holder)
            ):
                found.append(holder)
    return found


def _trainable_means_differentiable(program: Program) -> bool:
    """An integer variable may be trainable too, and the targets refuse to differentiate by it."""
    facts = program.facts
    if program.assigned_attributes & set(OF_A_MODEL) or any(
        s.name in OF_A_MODEL for s in facts.scopes.values()
    ):
        return False
    makers = program.calls_of(r"\.(Variable|get_variable|variable)$")
    makers += [n for n in program.nodes() if isinstance(n, ast.Call) and _adds_weight(n)]
    return all(
        literal(argument(call, 99, "trainable")) is False
        or all("float" in tensor.dtype for tensor in only(facts.value(call), Tensor))
        for call in makers
    )


def _adds_weight(call: ast.Call) -> bool:
    return getattr(call.func, "attr", "") in ("add_weight", "add_variable")


def only_binding(program: Program, use: ast.expr) -> ast.Assign | None:
    """The one statement that binds a name, or an attribute of `self`."""
    facts = program.facts
    if isinstance(use, ast.Name):
        owner = facts.scope_of(use).owner(use.id)
        shared = owner is None or use.id in owner.shared or ("parameter", owner, use.id) in facts.heap.cells
        nodes = [] if shared or owner is None else [n for n in owner.nodes if getattr(n, "id", "") == use.id]
    elif isinstance(use, ast.Attribute) and getattr(use.value, "id", "") == "self":
        nodes = [n for n in program.facts.named(use.attr) if isinstance(n, ast.Attribute)]
    else:
        return None
    stores = [node for node in nodes if not isinstance(node.ctx, ast.Load)]  # type: ignore[attr-defined]
    binding = facts.parents[stores[0]] if len(stores) == 1 else None
    return (
        binding
        if isinstance(binding, ast.Assign) and ast.unparse(binding.targets[0]) == ast.unparse(use)
        else None
    )
