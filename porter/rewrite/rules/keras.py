"""Marks the Python that Keras would have run only once, while it traced or built a model."""

from __future__ import annotations

import ast

from porter.analysis.classes import forward_name, support_base
from porter.analysis.kinds import Foreign, Instance, Python, SupportObject, Tensor, Unknown, has, only
from porter.rewrite.code import argument
from porter.rewrite.context import Rewrite
from porter.rewrite.program import Program
from porter.rewrite.rules import Turn, rule

_STEPS = {"call", "train_step", "test_step", "predict_step", "compute_loss"}
_LOOPS = {"fit", "fit_generator", "train_on_batch"}
_CURE = "Keep it in a tf.Variable if it should change, and fix it if it should not"


def _traced_nodes(program: Program) -> set[ast.AST]:
    """Everything inside the methods that Keras makes a graph of."""
    facts = program.facts
    methods = [
        node
        for node, scope in facts.scopes.items()
        if isinstance(node, ast.FunctionDef)
        and node.name in _STEPS
        and scope.parent is not None
        and scope.parent.is_class
        and forward_name(facts, Instance(scope.parent)) == "call"
    ]
    nodes = list(program.nodes()) if methods else []
    fits = any(isinstance(node, ast.Attribute) and node.attr in _LOOPS for node in nodes)
    eager = program.uses("functions_eagerly") or any(
        isinstance(node, ast.keyword) and node.arg == "run_eagerly" and getattr(node.value, "value", True)
        for node in nodes
    )
    return {node for method in methods for node in ast.walk(method)} if fits and not eager else set()


def _traced_reads(program: Program) -> set[str]:
    """The attributes that hold Python values, and that those methods read."""
    return {
        node.attr
        for node in program.cached(_traced_nodes)
        if isinstance(node, ast.Attribute)
        and isinstance(node.ctx, ast.Load)
        and getattr(node.value, "id", "") == "self"
        and has(program.facts.value(node), Python)
    }


@rule(ast.Call, turn=Turn.AROUND)
def drawn_while_fitting(rewrite: Rewrite, node: ast.Call) -> None:
    for kind in only(rewrite.value(node.func), Foreign):
        draws = kind.name.startswith(("numpy.random.", "random.")) and not kind.name.endswith(
            ("seed", "State", "rng")
        )
        if draws and node in rewrite.program.cached(_traced_nodes):
            message = (
                f"fit drew {kind.name} once, while tracing, and reused it; the port draws at each step. "
                "Hoist the draw out to keep Keras's numbers, or delete this comment to keep the port's"
            )
            rewrite.todo(node, "tf.keras.Model.fit", message)


@rule(ast.Attribute, turn=Turn.AROUND)
def changed_while_fitting(rewrite: Rewrite, node: ast.Attribute) -> None:
    if not isinstance(node.ctx, ast.Store) or node.attr not in rewrite.program.cached(_traced_reads):
        return
    counted = isinstance(next(iter(rewrite.facts.ancestors(node))), ast.AugAssign)
    in_callback = rewrite.facts.scope_of(node).name.startswith("on_") and "model" in ast.unparse(node.value)
    if in_callback or (counted and node in rewrite.program.cached(_traced_nodes)):
        message = (
            f"fit kept the value that `{node.attr}` had when it traced the model; the port sees each new one"
        )
        rewrite.todo(node, "tf.keras.Model.fit", f"{message}. {_CURE}")


@rule(ast.Call, turn=Turn.AROUND)
def distributed_in_a_graph(rewrite: Rewrite, node: ast.Call) -> None:
    """In a graph, Keras 2's choice between steps and one large batch goes by a static shape."""
    facts, row = rewrite.facts, rewrite.facts.row(node)
    if row is None or row.name != "tf.keras.layers.TimeDistributed" or facts.dialect.keras3:
        return
    layers = rewrite.value(argument(node, 0, "layer") or node)
    bases = (support_base(facts, layer.scope) for layer in only(layers, Instance))
    stateful = facts.mentions(r"stateful\s*=\s*True") and any(
        layer.definition.inherits("RNN", "BuiltinRNN") for layer in only(layers, SupportObject)
    )
    if not (stateful or has(layers, Unknown) or any(base and base.name == "Layer" for base in bases)):
        return
    graphs = r"\.(fit|evaluate|predict|(train|test)_on_batch)\w*\(|input_signature|reduce_retracing"
    if facts.dialect.graph or facts.mentions(graphs):
        message = (
            "in a graph, Keras runs this layer one step at a time if the batch size is fixed, and otherwise "
            "on all steps at once; the port does the latter inside fit, evaluate, predict and sessions, and "
            "the former elsewhere. They differ on masked steps, and if samples affect each other"
        )
        mark = rewrite.todo if stateful or facts.mentions("mask_zero|Masking|mask ?=") else rewrite.note
        mark(node, row.name, message)


@rule(ast.Call, turn=Turn.AROUND)
def phase_among_layers(rewrite: Rewrite, node: ast.Call) -> None:
    row = rewrite.facts.row(node)
    if not (row and row.name.endswith(("in_train_phase", "in_test_phase"))) or rewrite.facts.dialect.graph:
        return
    symbolic = any(t.node for given in node.args for t in only(rewrite.facts.leaves(given), Tensor))
    if symbolic and argument(node, 2, "training") is None:
        message = (
            "Keras chose one value here, once, when it built the model; the port chooses at each call. "
            "Write that value to keep Keras's numbers, or delete this comment to keep the port's"
        )
        rewrite.todo(node, row.name, message)
