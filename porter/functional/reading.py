"""Follows the straight-line code of one block, from its `Input`s to its `Model`s."""

from __future__ import annotations

import ast
import re
from typing import Any

from porter.analysis import kinds
from porter.analysis.facts import Facts
from porter.analysis.kinds import Function, SupportObject, only
from porter.functional import inlining, loops
from porter.functional.model import Flow, Layer, Line, Loop, Network, Step, Tensor, targets_of, tensors_of
from porter.functional.names import arguments_by_name, is_layer, is_pure_call, keras_kind
from porter.functional.ranks import output_rank
from porter.lift.errors import Refusal, shown
from porter.rewrite.code import is_simple

_STATIC = {"shape", "dtype"}
_STATIC_ROWS = re.compile(r"\.(int_shape|ndim|dtype)$")
_MERGES = {"add", "subtract", "multiply", "concatenate", "average", "maximum", "minimum", "dot"}


def makes_model(facts: Facts, node: ast.AST) -> bool:
    return keras_kind(facts, node) == "Model"


def _has_known_order(facts: Facts, call: ast.Call, parts: list[Flow]) -> bool:
    """Keras 2 takes keywords as they are written, but that of the first parameter before the others."""
    is_first = call.args or getattr([*call.keywords, None][0], "arg", None) in ("inputs", "query")
    return bool(facts.dialect.keras3 or is_first or sum(map(bool, parts)) < 2)


class Reader:
    def __init__(self, facts: Facts, block: list[ast.stmt]) -> None:
        self.facts = facts
        self.names: dict[str, tuple[Flow, Line]] = {}
        self.bound: set[str] = set()  # every name that has held a symbolic tensor
        self.static: set[str] = set()  # those that held what was read off a shape
        self.of_a_round: set[str] = set()  # those that a loop sets only if it runs
        self.reads: set[ast.AST] = set()  # of all these names
        self.branches: list[ast.stmt] = []  # loops and conditions that read those names
        self.lines: list[Line] = []
        self.networks: list[Network] = []
        self.named: dict[str, Layer] = {}
        for statement in block:
            self._read(statement)

    def _read(self, statement: ast.stmt) -> None:
        self.line = Line(statement)
        value = statement.value if isinstance(statement, (ast.Assign, ast.Return)) else None
        if value is not None and makes_model(self.facts, value):
            self._network(value)  # type: ignore[arg-type]
        elif inputs := self._inputs_of(statement):
            for name, call in inputs:
                self.line = Line(statement, name.id)
                if any(map(self._is_symbolic, ast.iter_child_nodes(call))):
                    raise Refusal(call, f"{shown(call)}, whose shape is another tensor's")
                layer = Layer(call, "Input", arguments_by_name(self.facts, call))
                self._bind(name, Tensor(self._step(call, [], layer), inlining.declared_rank(layer)))
                self.lines.append(self.line)
            return
        elif self._assigns(statement) or self._stacks(statement):
            self.lines.append(self.line)
            return
        elif isinstance(statement, (ast.For, ast.While, ast.If)) and self._is_symbolic(statement):
            self.branches.append(statement)
        for node in ast.walk(statement):
            if isinstance(node, (ast.Name, ast.Attribute)) and not isinstance(node.ctx, ast.Load):
                self.names.pop(written := ast.unparse(node), None)
                self.named = {k: v for k, v in self.named.items() if not f"{k}.".startswith(f"{written}.")}

    def _assigns(self, statement: ast.stmt) -> bool:
        """Follow a statement, if it assigns symbolic tensors."""
        if isinstance(statement, ast.Assign) and self._is_symbolic(statement.value):
            if any(makes_model(self.facts, node) for node in ast.walk(statement)):
                raise Refusal(statement, "a model that is made inside an expression")
            flow = self._flow(statement.value)
        elif isinstance(statement, ast.AugAssign) and getattr(statement.target, "id", "") in self.names:
            flow = self._updated(statement)
        else:
            return False
        for target in targets_of(statement):
            self._bind(target, flow)
        return True

    def _stacks(self, statement: ast.stmt) -> bool:
        """Follow one round of a statement, if it is a loop that stacks layers."""
        if not (isinstance(statement, ast.For) and loops.stacks_layers(self.facts, statement)):
            return False
        carried, own = loops.assigned_names(statement)
        if (
            len(carried) != 1
            or (name := carried.pop()) not in self.names
            or self._is_symbolic(statement.iter)
        ):
            return False
        start = self.names[name][0]
        is_followed = all(map(self._assigns, statement.body))
        end = self.names[name][0]
        if not (is_followed and isinstance(start, Tensor) and isinstance(end, Tensor)):
            raise Refusal(statement, f"{shown(statement)}, which does not just stack layers")
        self.line.loop = loop = Loop(statement, self.line.steps, start, end)
        if loop.variables & self.bound:
            raise Refusal(statement, f"the second use of the name `{min(loop.variables & self.bound)}`")
        loops.settle_layers(self.facts, loop)
        self.of_a_round |= own
        return True

    def _updated(self, statement: ast.AugAssign) -> Flow:
        if not isinstance(self._flow(statement.target), Tensor):  # a list would change in place
            raise Refusal(statement, f"the statement {shown(statement)}")
        return self._flow(
            ast.copy_location(ast.BinOp(statement.target, statement.op, statement.value), statement)
        )

    def _inputs_of(self, statement: ast.stmt) -> list[tuple[ast.Name, ast.Call]]:
        """The names and calls of a statement that only makes Inputs."""
        match statement:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
                pairs: list[Any] = list(zip(targets, values))
            case ast.Assign([target], value):
                pairs = [(target, value)]
            case _:
                return []
        are_inputs = all(isinstance(t, ast.Name) and keras_kind(self.facts, v) == "Input" for t, v in pairs)
        return pairs if are_inputs else []

    def _is_symbolic(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Lambda):
            return False  # one that reads a symbolic tensor is refused with the other stray uses
        if isinstance(node, ast.Name):
            return node.id in self.names
        is_input = keras_kind(self.facts, node) == "Input" and not self._starts_sequential(node)
        return is_input or any(map(self._is_symbolic, ast.iter_child_nodes(node)))

    def _starts_sequential(self, node: ast.AST) -> bool:
        holders = (ast.List, ast.Tuple, ast.keyword)
        taker = next(outer for outer in self.facts.ancestors(node) if not isinstance(outer, holders))
        return keras_kind(self.facts, taker) == "Sequential"

    def _bind(self, target: ast.expr, flow: Flow) -> None:
        if isinstance(target, ast.Name):
            self.names[target.id] = (flow, self.line)
            self.bound.add(target.id)
            self.of_a_round.discard(target.id)
            self.static |= set() if any(tensors_of(flow)) else {target.id}
        elif not isinstance(target, (ast.Tuple, ast.List)) or isinstance(flow, dict):
            raise Refusal(target, f"the symbolic tensor in {shown(target)}")
        elif isinstance(flow, Tensor):
            flow.step.is_one = flow.step.is_one and flow.step.layer is not None
            for item in target.elts:
                self._bind(item, Tensor(flow.step, is_part=True))
        else:
            parts: list[Any] = flow or [[]] * len(target.elts)
            for item, part in zip(target.elts, parts):
                self._bind(item, part)

    def _network(self, call: ast.Call) -> None:
        for branch in self.branches:
            if any(t.node for n in ast.walk(branch) for t in only(self.facts.value(n), kinds.Tensor)):
                raise Refusal(
                    branch, f"{shown(branch)}, which is neither straight-line code nor a stack of layers"
                )
        given = arguments_by_name(self.facts, call)
        given = {{"input": "inputs", "output": "outputs"}.get(name, name): v for name, v in given.items()}
        if not {"inputs", "outputs"} <= set(given) <= {"inputs", "outputs", "name"}:
            raise Refusal(call, f"the arguments of {shown(call)}")
        inputs = self._flow(given["inputs"])
        found = list(tensors_of(inputs))
        if not found or self.line.steps or not all(tensor.step.is_input for tensor in found):
            raise Refusal(call, f"the inputs {shown(given['inputs'])}, which are not Inputs of this block")
        input_lines, self.line.needs = self.line.with_needs() - {self.line}, []
        network = Network(call, given, self.line, inputs, self._flow(given["outputs"]), input_lines)
        if not self._is_symbolic(given["outputs"]) or {t.step for t in found} != {
            step for step in network.steps if step.is_input
        }:
            raise Refusal(call, "outputs that do not follow from exactly its inputs")
        if {step.layer or step for step in network.steps} != {s.layer or s for s in network.in_keras_order()}:
            raise Refusal(call, "a result in its code that no output needs")
        self.networks.append(network)

    def _step(self, node: ast.expr, parts: list[Flow], layer: Layer | None = None) -> Step:
        step = Step(node, list(tensors_of(parts)), layer)
        self.line.steps.append(step)
        return step

    def _op(self, node: ast.expr, parts: list[Flow], is_one: bool, keeps_rank: bool = False) -> Flow:
        if not any(tensors_of(parts)):
            return []
        step = self._step(node, parts)
        step.is_one, ranks = is_one, {tensor.rank for tensor in step.before}
        return Tensor(step, ranks.pop() if keeps_rank and len(ranks) == 1 else None)

    def _flow(self, node: ast.expr) -> Flow:
        if not self._is_symbolic(node):
            return []
        match node:
            case ast.Name(name):
                if name in self.of_a_round:
                    raise Refusal(node, f"the use of `{name}` after its loop")
                self.line.needs.append(self.names[name][1])
                self.reads.add(node)
                return self.names[name][0]
            case ast.List(items) | ast.Tuple(items):
                return [self._flow(item) for item in items]
            case ast.Dict(keys, values) if all(isinstance(getattr(k, "value", None), str) for k in keys):
                return {key.value: self._flow(value) for key, value in zip(keys, values)}  # type: ignore[union-attr, misc]
            case ast.Attribute(value, name) if name in _STATIC:
                self._flow(value)
                return []
            case ast.BinOp(left, op, right):
                parts = [self._flow(left), self._flow(right)]
                if not any(isinstance(part, (list, dict)) and part for part in parts):
                    plain = all(p or isinstance(n, ast.Constant) for p, n in zip(parts, (left, right)))
                    return self._op(node, parts, True, plain and not isinstance(op, ast.MatMult))
                if isinstance(op, ast.Add) and all(isinstance(part, list) and part for part in parts):
                    return [*parts[0], *parts[1]]  # type: ignore[misc]
            case ast.UnaryOp(ast.USub() | ast.Invert(), operand):
                return self._op(node, [self._flow(operand)], True, keeps_rank=True)
            case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], [right]):
                return self._op(node, [self._flow(left), self._flow(right)], True)
            case ast.Subscript(value, index) if not self._is_symbolic(index):
                whole = self._flow(value)
                if isinstance(whole, Tensor) or not whole:
                    return self._op(node, [whole], is_one=getattr(whole, "rank", None) is not None)
            case ast.Call():
                return self._call(node)
        raise Refusal(node, f"the expression {shown(node)}")

    def _call(self, node: ast.Call) -> Flow:
        facts, kind = self.facts, keras_kind(self.facts, node)
        if self._is_symbolic(node.func) or any(keyword.arg is None for keyword in node.keywords):
            raise Refusal(node, f"the expression {shown(node)}")
        keywords = sorted(node.keywords, key=lambda k: k.arg or "") if facts.dialect.keras3 else node.keywords
        parts = [self._flow(given) for given in (*node.args, *(keyword.value for keyword in keywords))]
        if kind == "Input":
            raise Refusal(node, f"{shown(node)}, which is not given a plain name")
        if kind in _MERGES:
            layer = Layer(node, kind.capitalize(), arguments_by_name(facts, node))
        elif row := facts.row(node):
            if _STATIC_ROWS.search(row.name):
                return []
            if row.name.endswith("_phase") or not (any(tensors_of(parts)) or is_pure_call(facts, node)):
                raise Refusal(node, f"{shown(node)}, which Keras evaluates once")
            is_one = ".keras." not in row.name or ".ops." in row.name
            return self._op(node, parts, is_one and _has_known_order(facts, node, parts))
        elif is_layer(facts, node.func):
            layer = self._layer(node.func)
        elif is_pure_call(facts, node) and not any(tensors_of(parts)):
            return []
        else:
            what = "the helper" if only(facts.value(node.func), Function) else "the call of"
            raise Refusal(node, f"{what} {shown(node.func)}")
        step = self._step(node, parts, layer)
        step.is_one = _has_known_order(facts, node, parts)
        if not step.before:
            raise Refusal(node, f"{shown(node)}, which Keras evaluates once")
        step.inlined = inlining.is_inlined(facts, step)
        if kind and not step.inlined:
            raise Refusal(node, f"the function {shown(node.func)}, for which there is no exact expression")
        ranks = {tensor.rank for tensor in step.before}
        return Tensor(step, output_rank(layer, ranks.pop() if len(ranks) == 1 else None))

    def _layer(self, node: ast.expr) -> Layer:
        facts = self.facts
        if not (isinstance(node, ast.Call) or is_simple(node)) or isinstance(node, ast.Subscript):
            raise Refusal(node, f"the layer {shown(node)}")
        value = facts.value(node)
        sites = [kind.site for kind in only(value, SupportObject)]
        maker = sites[0] if len(sites) == len(value) == 1 and isinstance(sites[0], ast.Call) else None
        kind = keras_kind(facts, maker) if maker else ""
        layer = Layer(node, kind, arguments_by_name(facts, maker) if maker and kind else {})
        return self.named.setdefault(ast.unparse(node), layer) if layer.is_named else layer
