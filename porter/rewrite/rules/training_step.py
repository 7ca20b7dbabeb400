"""The gradient of a tape whose block has gone, in the target's own words."""

from __future__ import annotations

import ast
from dataclasses import dataclass

from porter.analysis.kinds import (
    Container,
    Function,
    Python,
    SupportObject,
    Tape,
    Tensor,
    Tuple,
    is_all,
    only,
)
from porter.rewrite.code import call, dotted, is_simple, method
from porter.rewrite.context import Rewrite
from porter.rewrite.program import Program
from porter.rewrite.rules import rule

_OF_A_MODEL = ("trainable_variables", "trainable_weights")


def _dropped_gradient(program: Program, node: ast.AST | None) -> tuple[ast.expr, ast.expr] | None:
    """The target and the sources of a plain `tape.gradient(target, sources)` whose tape is dropped."""
    if not (isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "gradient"):
        return None
    tapes = program.facts.value(node.func.value)  # type: ignore[attr-defined]
    plans = [program.tapes[tape.site] for tape in only(tapes, Tape)]
    if not is_all(tapes, Tape) or not all(plan.dropped and not plan.persistent for plan in plans):
        return None
    if len(node.args) != 2 or node.keywords or program.has_sparse_gradients:
        return None
    kinds = program.facts.value(node.args[0])
    tensors = only(kinds, Tensor)
    single = is_all(kinds, Tensor, Python) and not any(tensor.nest or tensor.variable for tensor in tensors)
    return (node.args[0], node.args[1]) if single and any(tensor.history for tensor in tensors) else None


def _as_scalar(rewrite: Rewrite, target: ast.expr) -> ast.expr:
    """TensorFlow and Paddle differentiate the sum of a target; torch wants to be told."""
    scalar = all(tensor.scalar for tensor in only(rewrite.value(target), Tensor))
    return target if scalar or rewrite.target == "paddle" else method(target, "sum")


@rule(ast.Call)
def autograd_call(rewrite: Rewrite, node: ast.Call) -> ast.expr | None:
    """Gradients that the user applies by hand, of variables that are all trainable."""
    found = _dropped_gradient(rewrite.program, node)
    if found is None or rewrite.program.uses_optimizers:
        return None
    target, sources = found
    kinds, heap = rewrite.value(sources), rewrite.facts.heap
    listed = all(
        isinstance(k, Tuple) and not k.fields or isinstance(k, Container) and k.type == "list" for k in kinds
    )
    variables = frozenset().union(*map(heap.contents, kinds)) if listed else kinds
    if not variables or not all(isinstance(k, Tensor) and k.variable and not k.frozen for k in variables):
        return None
    function = rewrite.per_target("torch.autograd.grad", "paddle.grad")
    made = call(function, _as_scalar(rewrite, target), sources, allow_unused=ast.Constant(True))
    if not listed:
        return ast.Subscript(made, ast.Constant(0))
    return (
        rewrite.code("list(x)", x=made) if rewrite.target == "torch" and _needs_list(rewrite, node) else made
    )


def _needs_list(rewrite: Rewrite, node: ast.Call) -> bool:
    """torch returns a tuple, which serves unless the program adds to it, changes it or prints it."""
    results = rewrite.value(node)
    for use in (use for use, value in rewrite.facts.values.items() if value & results):
        parent = rewrite.parent(use)
        if isinstance(parent, ast.Call):
            if not (
                getattr(parent.func, "id", "") in ("zip", "enumerate", "len")
                or is_all(rewrite.value(parent.func), Function)
            ):
                return True
        elif isinstance(parent, (ast.BinOp, ast.AugAssign, ast.Attribute)) or isinstance(
            getattr(parent, "ctx", None), ast.Store
        ):
            return True
    return False


@dataclass
class _Step:
    """`optimizer.apply_gradients(zip(tape.gradient(loss, sources), sources))`, on one line or two."""

    taking: ast.stmt
    applying: ast.stmt
    optimizer: ast.expr
    loss: ast.expr
    sources: ast.expr


def _step_at(program: Program, applying: ast.AST | None) -> _Step | None:
    match applying:
        case ast.Expr(
            ast.Call(
                ast.Attribute(optimizer, "apply_gradients"),
                [ast.Call(ast.Name("zip"), [gradients, sources], [])],
                [],
            )
        ):
            pass
        case _:
            return None
    facts, taking = program.facts, applying
    if isinstance(gradients, ast.Name):
        block = next(
            b for _, b in ast.iter_fields(facts.parents[applying]) if isinstance(b, list) and applying in b
        )
        taking = block[max(block.index(applying) - 1, 0)]
        names = [
            n
            for s in facts.scope_of(applying).walk()
            for n in s.nodes
            if getattr(n, "id", "") == gradients.id
        ]
        if not isinstance(taking, ast.Assign) or set(names) != {gradients, *taking.targets}:
            return None
        gradients = taking.value
    found = _dropped_gradient(program, gradients)
    if found is None or ast.dump(found[1]) != ast.dump(sources) or not is_simple(optimizer):
        return None
    return _Step(taking, applying, optimizer, found[0], sources)


def _only_binding(program: Program, use: ast.expr) -> ast.Assign | None:
    """The one statement that binds a name, or an attribute of `self`."""
    facts = program.facts
    if isinstance(use, ast.Name):
        owner = facts.scope_of(use).owner(use.id)
        shared = owner is None or use.id in owner.shared or ("parameter", owner, use.id) in facts.heap.cells
        nodes = [] if shared or owner is None else [n for n in owner.nodes if getattr(n, "id", "") == use.id]
    elif isinstance(use, ast.Attribute) and getattr(use.value, "id", "") == "self":
        nodes = [n for n in program.nodes() if isinstance(n, ast.Attribute) and n.attr == use.attr]
    else:
        return None
    stores = [node for node in nodes if not isinstance(node.ctx, ast.Load)]  # type: ignore[attr-defined]
    binding = facts.parents[stores[0]] if len(stores) == 1 else None
    return (
        binding
        if isinstance(binding, ast.Assign) and ast.unparse(binding.targets[0]) == ast.unparse(use)
        else None
    )


def plan_steps(program: Program) -> dict[ast.AST, _Step]:
    """Find the optimizers that only ever take the usual step, always on the same parameters.

    Each step is listed under its statements, and under the call that makes its optimizer.
    """
    facts = program.facts
    planned: dict[ast.AST, _Step] = {}
    appliers = [
        n
        for n in program.nodes()
        if isinstance(n, ast.Attribute) and n.attr in ("apply_gradients", "minimize", "apply", "compile")
    ]
    steps = [_step_at(program, facts.parents.get(facts.parents[node])) for node in appliers]
    by_maker: dict[ast.Assign | None, list[_Step]] = {}
    for step in filter(None, steps):
        by_maker.setdefault(_only_binding(program, step.optimizer), []).append(step)
    if None in steps or None in by_maker:
        return {}  # another use might reach the same optimizer
    for maker, own in by_maker.items():
        assert maker
        if len({ast.dump(step.sources) for step in own}) == 1 and _can_take_parameters(
            program, maker, own[0]
        ):
            planned |= {node: step for step in own for node in (step.taking, step.applying, maker.value)}
    return planned


def _holder(sources: ast.expr) -> ast.expr:
    return sources.value if isinstance(sources, ast.Attribute) and sources.attr in _OF_A_MODEL else sources


def _can_take_parameters(program: Program, maker: ast.Assign, step: _Step) -> bool:
    """Whether the parameters, or the model that has them, exist where the optimizer is made."""
    facts, holder = program.facts, _holder(step.sources)
    made = only(facts.value(maker.value), SupportObject)
    if not (
        facts.row(maker.value) and made and all(kind.definition.inherits("OptimizerLogic") for kind in made)
    ):
        return False
    if facts.scope_of(maker).file is not facts.scope_of(holder).file:
        return False
    if holder is step.sources and not is_all(facts.value(holder), Container, Tuple):
        return False
    if getattr(holder, "id", "") == "self":
        return (
            isinstance(step.optimizer, ast.Attribute)
            and facts.scope_of(maker).parent is facts.scope_of(holder).parent
        )
    binding = _only_binding(program, holder)
    return bool(binding and facts.parents[binding] is facts.parents[maker] and binding.lineno < maker.lineno)


@rule(ast.Expr, ast.Assign)
def usual_step(rewrite: Rewrite, node: ast.stmt) -> None:
    steps = rewrite.program.cached(plan_steps)
    if maker_of := steps.get(getattr(node, "value", node)):
        parameters = ast.keyword("params", dotted(ast.unparse(_holder(maker_of.sources))))
        rewrite.wrap(node.value, lambda made: _with_keyword(made, parameters))  # type: ignore[attr-defined]
    if (step := steps.get(node)) is None:
        return
    optimizer, lines = ast.unparse(step.optimizer), []
    if node is step.taking:
        clear = "zero_grad" if rewrite.target == "torch" else "clear_grad"
        lines += [method(dotted(optimizer), clear), method(_as_scalar(rewrite, step.loss), "backward")]
    if node is step.applying:
        lines.append(method(dotted(optimizer), "step"))
    rewrite.replace_statement(node, [ast.Expr(line) for line in lines])


def _with_keyword(made: ast.expr, keyword: ast.keyword) -> ast.expr:
    assert isinstance(made, ast.Call)
    made.keywords.append(keyword)
    return made
