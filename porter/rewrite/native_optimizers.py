"""The target's own optimizer, where its updates are TensorFlow's and the program only steps with it."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection

from porter.analysis.constants import written_values
from porter.analysis.kinds import is_number
from porter.rewrite.code import call, literal
from porter.rewrite.context import Rewrite
from porter.tables.signatures import BindingError

# Each one's class on torch and on Paddle, and the arguments that it may be given. Keras keeps the rate inside
# the momentum, which comes to the same while the rate is fixed.
_RULES = {
    r"tf\.keras\.optimizers\.(legacy\.)?SGD": ("SGD", "Momentum", {"momentum", "nesterov"}),
    r".*\.GradientDescentOptimizer": ("SGD", "SGD", set()),
    r".*\.MomentumOptimizer": ("SGD", "Momentum", {"momentum", "use_nesterov"}),
    r".*\.AdagradOptimizer": ("Adagrad", "Adagrad", {"initial_accumulator_value"}),
}
_NEED_THE_SUPPORT_CODE = r"\.distribute\.|Checkpoint|Saver|saved_model|mixed_precision"


def native_optimizer(
    rewrite: Rewrite, maker: ast.Assign, stepping: Collection[ast.AST], parameters: ast.expr
) -> ast.expr | None:
    """`stepping` has the mentions of the optimizer that its steps make."""
    program, made = rewrite.program, maker.value
    row = rewrite.facts.row(made)
    found = next((rule for name, rule in _RULES.items() if row and re.fullmatch(name, row.name)), None)
    given = _settings(rewrite, made, found[2]) if found else None
    if found is None or given is None or program.uses(_NEED_THE_SUPPORT_CODE):
        return None
    if any(isinstance(node, ast.keyword) for node in program.facts.named("constraint")):
        return None
    if not all(mention in stepping for mention in mentions(rewrite, maker.targets[0])):
        return None
    rate, momentum = given.get("learning_rate", ast.Constant(0.01)), given.get("momentum")
    nesterov = given.get("nesterov") or given.get("use_nesterov")
    start = given.get("initial_accumulator_value", ast.Constant(0.1)) if found[0] == "Adagrad" else None
    epsilon = ast.Constant(0.0) if start else None
    if rewrite.target == "torch":
        options = {
            "momentum": momentum,
            "nesterov": nesterov,
            "initial_accumulator_value": start,
            "eps": epsilon,
        }
        return call(rewrite.code(f"torch.optim.{found[0]}"), parameters, lr=rate, **options)
    if not is_number(rewrite.value(rate), ("float",)) and not isinstance(literal(rate), float):
        rate = call(ast.Name("float"), rate)
    name = "SGD" if found[1] == "Momentum" and momentum is None else found[1]
    options = {
        "momentum": momentum,
        "use_nesterov": nesterov,
        "initial_accumulator_value": start,
        "epsilon": epsilon,
    }
    return call(rewrite.code(f"paddle.optimizer.{name}"), rate, parameters=parameters, **options)


def _settings(rewrite: Rewrite, made: ast.expr, allowed: set[str]) -> dict[str, ast.expr] | None:
    """The arguments, if they are numbers that the target takes too."""
    facts, row = rewrite.facts, rewrite.facts.row(made)
    signature = facts.signature(row) if row else None
    try:
        binding = signature.bind(made, {"lr": "learning_rate"}) if signature else None  # type: ignore[arg-type]
    except BindingError:
        return None
    if binding is None or binding.unpacks or binding.rest:
        return None
    given = {
        name: node for name, node in (binding.named | binding.extra).items() if literal(node) is not False
    }
    if isinstance(literal(given.get("name")), str):
        del given["name"]
    for name, node in given.items():
        written = written_values(facts, node)
        if name.endswith("nesterov"):
            momenta = [literal(value) for value in written_values(facts, given.get("momentum", node))]
            is_taken = literal(node) is True and all(isinstance(x, float) and x > 0 for x in momenta)
        else:
            is_negative = any(isinstance(value, ast.UnaryOp) for value in written)
            is_taken = is_number(facts.value(node), ("int", "float", "setting")) and not is_negative
        if name not in {"learning_rate", *allowed} or not is_taken:
            return None
    return given


def mentions(rewrite: Rewrite, target: ast.expr) -> list[ast.AST]:
    """Every read of a variable or an attribute, anywhere in the program, that goes by its name."""
    name = getattr(target, "id", None) or getattr(target, "attr", None)
    owner = rewrite.facts.scope_of(target).owner(name) if isinstance(target, ast.Name) and name else None
    is_private = owner is not None and (
        owner.parent is not None or owner.file.path not in rewrite.program.imported
    )
    found: list[ast.AST] = []
    for node in rewrite.facts.named(name or ""):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and owner:
            found += [node] if not is_private or rewrite.facts.scope_of(node).owner(node.id) is owner else []
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
            found += [] if is_private else [node]
    return found


def is_fixed_list(rewrite: Rewrite, binding: ast.Assign | None) -> bool:
    """Whether a list of variables keeps the items that it has when the optimizer copies it."""
    if binding is None or not isinstance(binding.value, (ast.List, ast.Tuple, ast.BinOp, ast.ListComp)):
        return False
    for mention in mentions(rewrite, binding.targets[0]):
        parent = rewrite.facts.parents[mention]
        is_read = isinstance(parent, (ast.For, ast.comprehension, ast.BinOp)) or (
            isinstance(parent, ast.Subscript) and isinstance(parent.ctx, ast.Load)
        )
        callee = parent.func if isinstance(parent, ast.Call) else None
        is_known = (
            getattr(callee, "id", "") in ("zip", "len", "enumerate")
            or getattr(callee, "attr", "") == "gradient"
        )
        if not (is_read or is_known or (callee and rewrite.facts.row(parent))):
            return False
    return True
