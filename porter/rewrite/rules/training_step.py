"""The gradient of a tape whose block has gone, in the target's own words."""

from __future__ import annotations

import ast
from dataclasses import dataclass

from porter.analysis.kinds import (
    Container,
    Function,
    Op,
    SupportObject,
    Tensor,
    Tuple,
    is_all,
    is_number,
    only,
)
from porter.rewrite.code import call, dotted, is_simple, literal, method
from porter.rewrite.context import Rewrite
from porter.rewrite.gradients import OF_A_MODEL, are_trainable, dense_gradient, is_listed, only_binding
from porter.rewrite.native_optimizers import is_fixed_list, native_optimizer
from porter.rewrite.program import Program
from porter.rewrite.rules import rule

_APPLIERS = ("apply_gradients", "minimize", "apply", "compile")
# An optimizer with only these options clips by `global_clipnorm` as the program would have before the step.
_BESIDE_CLIPPING = {
    *("learning_rate", "lr", "beta_1", "beta_2", "epsilon", "amsgrad", "momentum", "nesterov", "rho"),
    *("centered", "weight_decay", "initial_accumulator_value", "name"),
}


def _as_scalar(rewrite: Rewrite, target: ast.expr) -> ast.expr:
    """TensorFlow and Paddle differentiate the sum of a target; torch wants to be told."""
    scalar = all(tensor.scalar for tensor in only(rewrite.value(target), Tensor))
    return target if scalar or rewrite.target == "paddle" else method(target, "sum")


@rule(ast.Call, ast.ListComp)
def autograd_call(rewrite: Rewrite, node: ast.expr) -> ast.expr | None:
    """Gradients that the program handles itself, of variables that are all trainable."""
    found = dense_gradient(rewrite.program, node)
    if found is None or not are_trainable(rewrite.program, found.sources):
        return None
    listed = is_listed(rewrite.value(found.sources))
    if isinstance(node, ast.ListComp) and not listed:
        return None
    given = [_as_scalar(rewrite, found.target), found.sources]
    if given[0] is not found.target and rewrite.statement(node) in rewrite.updates:
        # Under no_grad, a sum would have no history.
        given = [found.target, found.sources, rewrite.code("xp.ones_like(x)", x=found.target)]
    made = call(
        rewrite.per_target("torch.autograd.grad", "paddle.grad"),
        *given,
        retain_graph=ast.Constant(True) if found.retains else None,
        allow_unused=ast.Constant(True),
    )
    rewrite.converted += isinstance(node, ast.ListComp)
    if not listed:
        return ast.Subscript(made, ast.Constant(0))
    return (
        rewrite.code("list(x)", x=made) if rewrite.target == "torch" and _needs_list(rewrite, node) else made
    )


def _needs_list(rewrite: Rewrite, node: ast.expr) -> bool:
    """torch returns a tuple, which serves unless the program adds to it, changes it or prints it."""
    for use in (use for kind in rewrite.value(node) for use in rewrite.facts.holders(kind)):
        parent = rewrite.parent(use)
        if isinstance(parent, ast.Call):
            if not (
                getattr(parent.func, "id", "") in ("zip", "enumerate", "len")
                or is_all(rewrite.value(parent.func), Function, Op)
            ):
                return True
        elif isinstance(parent, (ast.BinOp, ast.AugAssign, ast.Attribute)) or isinstance(
            getattr(parent, "ctx", None), ast.Store
        ):
            return True
    return False


@dataclass
class _Step:
    """`optimizer.apply_gradients(zip(tape.gradient(loss, sources), sources))`, on one line or several."""

    taking: ast.stmt
    applying: ast.stmt
    optimizer: ast.expr
    loss: ast.expr
    sources: ast.expr
    between: list[ast.stmt]  # other statements of the step, which go
    names: list[ast.Name]  # all its mentions of names that go
    limit: ast.expr | None  # of the gradients' global norm
    calls: int  # of TensorFlow's functions, which go


def _application(node: ast.AST | None) -> tuple[ast.expr, ast.expr, ast.expr] | None:
    """The optimizer, the gradients and the variables of a statement that applies them."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(optimizer, "apply_gradients"), [pairs], [])) | ast.Expr(
            ast.Call(ast.Attribute(optimizer, "apply_gradients"), [], [ast.keyword("grads_and_vars", pairs)])
        ):
            match pairs:
                case ast.Call(ast.Name("list"), [inner], []):
                    pairs = inner
            match pairs:
                case ast.Call(ast.Name("zip"), [gradients, sources], []) if is_simple(optimizer):
                    return optimizer, gradients, sources
    return None


def _step_at(program: Program, applying: ast.AST | None) -> _Step | None:
    if (parts := _application(applying)) is None:
        return None
    assert isinstance(applying, ast.stmt)
    facts, (optimizer, gradients, sources) = program.facts, parts
    block = facts.block_of(applying)
    earlier, taken, limit = block[: block.index(applying)], [applying], None
    names: list[ast.Name] = []
    while isinstance(gradients, ast.Name):
        match earlier.pop() if earlier else None:
            case ast.Assign([ast.Name(gradients.id) as name], value) as statement:
                names, gradients = [*names, gradients, name], value
            case ast.Assign(
                [ast.Tuple([ast.Name(gradients.id) as name, ast.Name() as norm])], ast.Call() as clipping
            ) as statement if limit is None and (clipped := _clipping(program, clipping)):
                names, (gradients, limit) = [*names, gradients, name, norm], clipped
            case _:
                return None
        taken.append(statement)
    found = dense_gradient(program, gradients)
    if found is None or found.retains or ast.dump(found.sources) != ast.dump(sources):
        return None
    between = taken[1:-1]
    match earlier[-1:], sources:  # a name for the model's list, made for this step
        case [ast.Assign([ast.Name() as name], ast.Attribute(_, member) as listed)], ast.Name() if (
            name.id == sources.id and member in OF_A_MODEL and len(_mentions(program, sources)) == 3
        ):
            between, sources = [*between, earlier[-1]], listed
    calls = (limit is not None) + isinstance(gradients, ast.ListComp)
    return _Step(taken[-1], applying, optimizer, found.target, sources, between, names, limit, calls)


def _clipping(program: Program, node: ast.Call) -> tuple[ast.expr, ast.expr] | None:
    """The gradients and the limit of `tf.clip_by_global_norm`."""
    row = program.facts.row(node)
    given = [*node.args, *(keyword.value for keyword in node.keywords if keyword.arg == "clip_norm")]
    plain = len(given) == len(node.args) + len(node.keywords) == 2 and bool(node.args)
    return (given[0], given[1]) if plain and row and row.name == "tf.clip_by_global_norm" else None


def _mentions(program: Program, name: ast.Name) -> list[ast.Name]:
    """The nodes that mean the same variable."""
    owner = program.facts.scope_of(name).owner(name.id)
    scopes = (scope for scope in (owner.walk() if owner else ()) if scope.owner(name.id) is owner)
    return [n for scope in scopes for n in scope.nodes if isinstance(n, ast.Name) and n.id == name.id]


def _is_self_contained(program: Program, step: _Step, others: set[ast.Name]) -> bool:
    """Whether nothing but steps reads the names that this one binds."""
    mentions = (mention for name in step.names for mention in _mentions(program, name))
    return all(
        isinstance(n.ctx, ast.Store) and not isinstance(program.facts.parents[n], ast.AugAssign)
        for n in mentions
        if n not in others
    )


def plan_steps(program: Program) -> dict[ast.AST, _Step]:
    """Find the optimizers that only ever take the usual step, always on the same parameters.

    Each step is listed under its statements, and under the call that makes its optimizer.
    """
    facts = program.facts
    planned: dict[ast.AST, _Step] = {}
    appliers = [n for n in program.nodes() if isinstance(n, ast.Attribute) and n.attr in _APPLIERS]
    steps = [_step_at(program, facts.parents.get(facts.parents[node])) for node in appliers]
    by_maker: dict[ast.Assign | None, list[_Step]] = {}
    for step in filter(None, steps):
        by_maker.setdefault(only_binding(program, step.optimizer), []).append(step)
    if None in steps or None in by_maker:
        return {}  # another use might reach the same optimizer
    names = {name for step in filter(None, steps) for name in step.names}
    for maker, own in by_maker.items():
        assert maker
        alike = len({(ast.dump(step.sources), step.limit and ast.dump(step.limit)) for step in own}) == 1
        if (
            alike
            and all(_is_self_contained(program, step, names) for step in own)
            and all(_can_take_parameters(program, maker, step) for step in own)
            and all(_can_take_limit(program, maker, step.limit) for step in own if step.limit)
        ):
            for step in own:
                planned |= dict.fromkeys((step.taking, step.applying, *step.between, maker.value), step)
    return planned


def _can_take_limit(program: Program, maker: ast.Assign, limit: ast.expr) -> bool:
    """Whether the optimizer can clip in the program's place: the limit is one positive number."""
    facts, made = program.facts, maker.value
    assert isinstance(made, ast.Call)
    row = facts.row(made)
    if (
        not (row and row.name.startswith("tf.keras."))
        or program.uses(r"\.distribute\.")
        or len(made.args) > 1
    ):
        return False
    if any(keyword.arg not in _BESIDE_CLIPPING for keyword in made.keywords):
        return False
    if isinstance(limit, ast.Name):
        binding, home = only_binding(program, limit), facts.scope_of(maker)
        if binding is None or facts.parents[binding] is not home.module.node or binding.lineno > maker.lineno:
            return False
        if home.owner(limit.id) is not home.module:
            return False
        limit = binding.value
    return (
        is_number(facts.value(limit), ("int", "float"))
        and isinstance(limit, ast.Constant)
        and literal(limit) > 0
    )


def _holder(sources: ast.expr) -> ast.expr:
    return sources.value if isinstance(sources, ast.Attribute) and sources.attr in OF_A_MODEL else sources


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
    binding = only_binding(program, holder)
    return bool(binding and facts.parents[binding] is facts.parents[maker] and binding.lineno < maker.lineno)


@rule(ast.Expr, ast.Assign)
def usual_step(rewrite: Rewrite, node: ast.stmt) -> None:
    steps = rewrite.program.cached(plan_steps)
    if maker_of := steps.get(getattr(node, "value", node)):
        assert isinstance(node, ast.Assign)
        if native := _native(rewrite, node, maker_of):
            rewrite.converted += 1
            rewrite.replace_statement(node, [ast.Assign(node.targets, native)])
        else:
            given = {
                "global_clipnorm": maker_of.limit and _copied(maker_of.limit),
                "params": _parameters(rewrite, maker_of),
            }
            keywords = [ast.keyword(name, value) for name, value in given.items() if value]
            rewrite.wrap(node.value, lambda made: _with_keywords(made, keywords))
    if (step := steps.get(node)) is None:
        return
    optimizer, lines = ast.unparse(step.optimizer), []
    if node is step.taking:
        lines += [_clearing(rewrite, step), method(_as_scalar(rewrite, step.loss), "backward")]
    if node is step.applying:
        lines.append(method(dotted(optimizer), "step"))
        rewrite.converted += step.calls
    rewrite.replace_statement(node, [ast.Expr(line) for line in lines])


def _is_plain_module(rewrite: Rewrite, step: _Step) -> bool:
    """Whether the model is written as a module of the target, which does not list its variables."""
    from porter.rewrite.rules import keras_subclasses, sequential  # their plans need this module's

    return any(
        rules.lists_parameters(rewrite.program, step.sources) for rules in (keras_subclasses, sequential)
    )


def _parameters(rewrite: Rewrite, step: _Step) -> ast.expr:
    holder = _copied(_holder(step.sources))
    return method(holder, "parameters") if _is_plain_module(rewrite, step) else holder


def _native(rewrite: Rewrite, maker: ast.Assign, step: _Step) -> ast.expr | None:
    program = rewrite.program
    is_listed = _holder(step.sources) is step.sources and is_fixed_list(
        rewrite, only_binding(program, step.sources)
    )
    if step.limit or not (
        _is_plain_module(rewrite, step) or (is_listed and are_trainable(program, step.sources))
    ):
        return None
    stepping = {other.optimizer for other in program.cached(plan_steps).values()}
    return native_optimizer(rewrite, maker, stepping, _parameters(rewrite, step))


def _clearing(rewrite: Rewrite, step: _Step) -> ast.expr:
    """Paddle's own optimizers would take a zeroed gradient for a new one, and go on with their momentum."""
    optimizer, maker = _copied(step.optimizer), only_binding(rewrite.program, step.optimizer)
    if rewrite.target == "torch":
        return method(optimizer, "zero_grad")
    native = _native(rewrite, maker, step) if maker else None
    has_momentum = any(keyword.arg == "momentum" for keyword in getattr(native, "keywords", ()))
    return method(optimizer, "clear_grad", set_to_zero=ast.Constant(False) if has_momentum else None)


def _copied(node: ast.expr) -> ast.expr:
    return ast.Constant(node.value) if isinstance(node, ast.Constant) else dotted(ast.unparse(node))


def _with_keywords(made: ast.expr, keywords: list[ast.keyword]) -> ast.expr:
    assert isinstance(made, ast.Call)
    made.keywords += keywords
    return made
