"""Proves that a program only calls a Sequential and takes the usual training step with it."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field

from porter.analysis.kinds import Array, Function, Tensor, has, is_all, only
from porter.rewrite.code import is_simple, literal
from porter.rewrite.native_layers import proofs
from porter.rewrite.native_layers.arguments import Obstacle, quoted
from porter.rewrite.program import Program
from porter.rewrite.rules.training_step import plan_steps
from porter.rewrite.sequential.reading import Model, assigned_name, fits_without_input

_OF_AN_OPTIMIZER = {"apply_gradients", "learning_rate", "lr", "iterations"}
_CALL_FOR_THEMSELVES = (
    r"py_func|Lambda$|keras\.(layers\.Layer|Model)$"  # with their own mode, or symbolic tensors
)


@dataclass
class Uses:
    calls: dict[ast.Call, str] = field(default_factory=dict)  # with the dtype that the model takes
    modes: list[tuple[ast.stmt, str, bool]] = field(default_factory=list)  # before what, whose, and training
    weight_lists: set[ast.expr] = field(default_factory=set)  # of its training steps

    def add(self, other: Uses) -> None:
        self.calls |= other.calls
        self.modes += other.modes
        self.weight_lists |= other.weight_lists


def _check_layers(program: Program, model: Model) -> None:
    for entry in model.layers:
        if not entry.native:
            raise Obstacle(entry.obstacle)
        if entry.native.keeps_logits:
            raise Obstacle(f"the logits of {quoted(entry.code)}, which a Keras cross-entropy would use")
    if not fits_without_input(program, model) or any(
        layer.kind == "Embedding" for layer in model.natives[1:]
    ):
        raise Obstacle("its input, which Keras may have to cast or reshape")
    if model.has("Dropout") and program.uses(_CALL_FOR_THEMSELVES):
        raise Obstacle("a layer of the program's own, from which its dropout could take the mode")
    proofs.check_masks(program)


def _reads(program: Program, binding: ast.stmt, name: str) -> list[ast.Name]:
    """Every read of a name that only `binding` binds."""
    facts = program.facts
    scope = facts.scope_of(binding)
    if scope.is_class or name in scope.outer | scope.shared or ("parameter", scope, name) in facts.heap.cells:
        raise Obstacle(f"the shared name `{name}`")
    if scope.parent is None and scope.file.path in program.imported:
        raise Obstacle(f"`{name}`, which other files can import")
    for node in scope.nodes:
        if node is not binding and name in (getattr(node, "name", None), getattr(node, "asname", None)):
            raise Obstacle(f"the second binding of `{name}`")
    names = [
        node
        for inner in scope.walk()
        if inner.owner(name) is scope or name in inner.outer or (inner.is_class and name in inner.bound)
        for node in inner.nodes
        if isinstance(node, ast.Name) and node.id == name
    ]
    for node in names:
        if not isinstance(node.ctx, ast.Load) and facts.parents[node] is not binding:
            raise Obstacle(f"the second binding of `{name}` on line {node.lineno}")
    return [node for node in names if isinstance(node.ctx, ast.Load)]


def find_uses(program: Program, model: Model) -> Uses:
    uses, scope = Uses(), program.facts.scope_of(model.call)
    if not (isinstance(model.statement, ast.Return) or assigned_name(model.statement)):
        raise Obstacle("its place in an attribute")
    if scope.parent and scope.parent.parent:
        raise Obstacle("its place in a method or an inner function")
    _follow(program, model, model.statement, uses)
    if not uses.calls:
        raise Obstacle("the lack of a call in this program")
    _check_layers(program, model)
    proofs.check_weights(program, [])
    return uses


def _follow(program: Program, model: Model, statement: ast.stmt, uses: Uses) -> None:
    if isinstance(statement, ast.Return):
        for binding in _results(program, statement):
            _follow(program, model, binding, uses)
        return
    for read in _reads(program, statement, assigned_name(statement)):
        parent = program.facts.parents[read]
        own = next(outer for outer in program.facts.ancestors(read) if isinstance(outer, ast.stmt))
        if own in model.others:
            continue
        if isinstance(parent, ast.Return) and statement is model.statement:
            _follow(program, model, parent, uses)
        elif call := program.facts.call_of(read):
            _called(program, model, call, own, uses)
        elif getattr(parent, "attr", "") in ("trainable_variables", "trainable_weights"):
            _trained(program, read, own, uses)
        else:
            raise Obstacle(f"{quoted(parent)} on line {read.lineno}")


def _results(program: Program, statement: ast.Return) -> list[ast.stmt]:
    """The assignments that take what a builder function returns."""
    facts = program.facts
    scope = facts.scope_of(statement)
    returns = sum(isinstance(node, ast.Return) for node in scope.nodes)
    function = scope.node
    if (
        not isinstance(function, ast.FunctionDef)
        or function.decorator_list
        or scope.is_generator
        or returns > 1
    ):
        raise Obstacle(f"the `return` on line {statement.lineno}")
    found = []
    for read in _reads(program, function, function.name):
        binding = facts.parents.get(facts.call_of(read) or read)
        if not (facts.call_of(read) and isinstance(binding, ast.Assign) and assigned_name(binding)):
            raise Obstacle(f"the use of `{function.name}` on line {read.lineno}")
        found.append(binding)
    return list(found)


def _called(program: Program, model: Model, call: ast.Call, statement: ast.stmt, uses: Uses) -> None:
    facts, where = program.facts, f"{quoted(call)} on line {call.lineno}"
    training = next((k.value for k in call.keywords if k.arg == "training"), ast.Constant(False))
    if len(call.args) != 1 or any(k.arg != "training" for k in call.keywords) or not is_simple(training):
        raise Obstacle(f"the arguments of {where}")
    given = facts.value(call.args[0])
    symbolic = any(tensor.node for tensor in only(given, Tensor))
    if symbolic or isinstance(call.args[0], ast.Starred) or not is_all(given, Tensor, Array):
        raise Obstacle(f"the input of {where}, which is not proved to be a tensor or an array")
    uses.calls[call] = "int64" if model.layers[0].kind == "Embedding" else "float32"
    if not model.has("Dropout"):
        return
    # The mode is set on the line before, so nothing may change it on the way to the call.
    mode, name = literal(training), ast.unparse(call.func)
    inner = list(ast.walk(statement))
    repeats = any(isinstance(node, ast.comprehension) for node in inner)
    own_calls = [n for n in inner if isinstance(n, ast.Call) and has(facts.value(n.func), Function)]
    if (
        not isinstance(mode, bool)
        or not isinstance(statement, (ast.Assign, ast.AugAssign, ast.Expr, ast.Return))
        or any(isinstance(node, (ast.Lambda, ast.GeneratorExp, ast.Yield, ast.Await)) for node in inner)
        or any(repeats or not _encloses(node, call) for node in own_calls)
        or (statement, name, not mode) in uses.modes
    ):
        raise Obstacle(f"the dropout mode of {where}")
    if (statement, name, mode) not in uses.modes:
        uses.modes.append((statement, name, mode))


def _encloses(outer: ast.AST, node: ast.AST) -> bool:
    return any(inner is node for inner in ast.walk(outer))


def _trained(program: Program, read: ast.Name, statement: ast.stmt, uses: Uses) -> None:
    facts, steps = program.facts, program.cached(plan_steps)
    step, weights = steps.get(statement), facts.parents[read]
    if step is None or ast.dump(weights) != ast.dump(step.sources) or _encloses(step.loss, read):
        raise Obstacle(f"{quoted(weights)} on line {read.lineno}, outside the usual training step")
    makers = (
        node
        for node, other in steps.items()
        if isinstance(node, ast.Call)
        and assigned_name(facts.parents[node]) == ast.unparse(step.optimizer)
        and ast.dump(other.sources) == ast.dump(step.sources)
        and facts.scope_of(node) is facts.scope_of(read).owner(read.id)
    )
    maker = next(makers, None)
    if maker is None:
        raise Obstacle(f"the optimizer {quoted(step.optimizer)}")
    binding = facts.parents[maker]
    assert isinstance(binding, ast.Assign)
    for use in _reads(program, binding, assigned_name(binding)):
        if getattr(facts.parents[use], "attr", "") not in _OF_AN_OPTIMIZER:
            raise Obstacle(f"{quoted(facts.parents[use])} on line {use.lineno}")
    uses.weight_lists.add(step.sources)
