"""Learns from the support code's annotations what its functions return and pass to callbacks."""

from __future__ import annotations

import ast
import functools
from dataclasses import dataclass, field, replace

from porter.analysis import calls, classes, datasets, functions, keras_flow, keras_layers, result_dtypes
from porter.analysis.dtypes import natural_dtypes
from porter.analysis.frame import Arguments, Frame, kept
from porter.analysis.kinds import (
    BOOL,
    FLOAT,
    FOREIGN,
    INT,
    NONE,
    NOTHING,
    STR,
    UNKNOWN,
    Array,
    DType,
    Function,
    Instance,
    Kind,
    Op,
    Returning,
    Shape,
    SupportMethod,
    SupportObject,
    Tensor,
    Tuple,
    Value,
    has,
    is_all,
    one,
    only,
    union,
)
from porter.analysis.scopes import FUNCTIONS, parameters
from porter.bundle.catalog import Definition, SupportModule
from porter.tables import Signature

_SIMPLE = {
    **{"int": INT, "float": FLOAT, "bool": BOOL, "str": STR, "bytes": STR, "StringTensor": FOREIGN},
    **{
        "ndarray": one(Array()),
        "Array": one(Array()),
        "DType": one(DType()),
        "TensorShape": one(Shape(True)),
    },
}
_SEQUENCES = {"list", "Sequence", "set", "tuple", "deque"}
_ITERATORS = {"Iterator", "Iterable", "Generator"}


@dataclass
class Reading:
    """Turns annotations into values, for one use of a support definition."""

    frame: Frame
    site: ast.AST
    module: SupportModule | None = None
    receiver: Kind | None = None
    inputs: list[Value] = field(default_factory=list)
    history: bool = False
    gradient: bool = True

    def tensor(self, nest: bool = False, node: bool = False) -> Value:
        return self.frame.derive(
            [""], self.inputs, history=self.history, nest=nest, node=node, gradient=self.gradient
        )

    def value(self, annotation: ast.expr | None) -> Value:
        match annotation:
            case ast.Constant(None):
                return NONE
            case ast.Constant(str(text)):
                return self.value(ast.parse(text, mode="eval").body)
            case ast.BinOp(left, ast.BitOr(), right):
                return self.value(left) | self.value(right)
            case ast.Name(name) | ast.Attribute(_, name):
                return self._named(name, annotation)
            case ast.Subscript(ast.Name(name) | ast.Attribute(_, name), inner):
                return self._generic(
                    name, annotation, inner.elts if isinstance(inner, ast.Tuple) else [inner]
                )
        return UNKNOWN

    def _named(self, name: str, annotation: ast.expr) -> Value:
        if name in _SIMPLE:
            return _SIMPLE[name]
        if name in ("Tensor", "Tensors"):
            return self.tensor(nest=name == "Tensors")
        if name == "TensorFunction":
            return one(Returning(replace(self, history=True).tensor(nest=True)))
        if name == "Self" and self.receiver:
            return self._instance(self.receiver)
        found = self.module.find(name) if self.module and isinstance(annotation, ast.Name) else None
        found = found and found.followed()
        if name == "Node" or (found and found.inherits("Node")):
            return self.tensor(nest=True, node=True)
        if name == "Variable":
            graph = self.frame.facts.dialect.graph
            weight = graph and self.module is not None and ".keras." in self.module.name
            return one(Tensor(variable=True, frozen=True, node=graph, weight=weight))
        return one(SupportObject(found)) if found and isinstance(found.node, ast.ClassDef) else UNKNOWN

    def _instance(self, kind: Kind) -> Value:
        if isinstance(kind, Op) and (definition := self.frame.facts.support(kind.row)):
            return one(SupportObject(definition, exact=True))
        return one(Instance(kind.scope)) if hasattr(kind, "scope") else one(kind)

    def _generic(self, name: str, annotation: ast.expr, parts: list[ast.expr]) -> Value:
        heap, site = self.frame.heap, (self.site, annotation)
        if name == "tuple" and not any(isinstance(p, ast.Constant) and p.value is ... for p in parts):
            return heap.tuple(site, [self.value(part) for part in parts])
        if name in _SEQUENCES | _ITERATORS:
            return heap.container(site, self.value(parts[0]), "list" if name in _SEQUENCES else "iterator")
        if name in ("dict", "Mapping"):
            return heap.container(site, self.value(parts[1]), "dict", self.value(parts[0]))
        if name == "Callable":
            return one(Returning(self.value(parts[-1])))
        return self.value(parts[0]) if name in ("ClassVar", "Final") else UNKNOWN


def _is_module(frame: Frame, kind: Kind | None) -> bool:
    return kind is not None and classes.forward_name(frame.facts, kind) is not None


def member_value(frame: Frame, site: ast.AST, definition: Definition, name: str, receiver: Kind) -> Value:
    """Read a member of a support class. Return nothing if it has no such member."""
    if isinstance(receiver, SupportObject) and (held := keras_layers.weight(frame, site, definition, name)):
        return held
    if (state := keras_layers.training_state(frame, site, definition, name)) is not None:
        return state
    members = definition.members()
    member = members.get(name) or (members.get("forward") if name == "call" else None)
    if member is None:
        return NOTHING
    reading = Reading(frame, site, member.owner.module, receiver, history=_is_module(frame, receiver))
    node = member.node
    if isinstance(node, ast.FunctionDef):
        if any(ast.unparse(d).endswith("property") for d in node.decorator_list):
            return reading.value(node.returns)
        return one(SupportMethod(member, receiver))
    if isinstance(node, ast.AnnAssign):
        return reading.value(node.annotation)
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant) and node.value.value is not None:
        return _SIMPLE.get(type(node.value.value).__name__, UNKNOWN)
    return UNKNOWN


def method_signature(method: SupportMethod) -> Signature:
    node = method.member.node
    assert isinstance(node, ast.FunctionDef)
    return _signature_of(node)


@functools.cache
def _signature_of(node: ast.FunctionDef) -> Signature:
    return Signature.of(
        node.args, skip=not any(ast.unparse(d) == "staticmethod" for d in node.decorator_list)
    )


def call_method(frame: Frame, site: ast.AST, method: SupportMethod, arguments: Arguments) -> Value:
    node, module = method.member.node, method.member.owner.module
    assert isinstance(node, ast.FunctionDef)
    receiver, owner = method.receiver, method.member.owner
    if owner.inherits("Pipeline", "BaseDataset") and (made := _definition_of(frame, receiver)):
        if (found := datasets.call_method(frame, site, made, receiver, node.name, arguments)) is not None:
            return found
        receiver = datasets.result_of(receiver, node.name)
    is_layer = owner.inherits("LayerLogic")
    if not (is_layer and keras_flow.call_method(frame, site, receiver, node.name, arguments)):
        keras_flow.let_go(frame, arguments)
    compiled = receiver if is_layer and node.name == "compile" else None
    _run_callbacks(frame, site, module, method_signature(method), arguments, compiled)
    if is_layer and node.name in ("predict", "predict_on_batch"):
        return _predicted(frame, site, receiver)
    reading = Reading(frame, site, module, receiver, arguments.every(), _is_module(frame, receiver))
    result = result_dtypes.of_method(frame, owner.name, node.name, reading.value(node.returns))
    if node.name == "result" and owner.inherits("Metric") and getattr(receiver, "exact", False):
        dtype = keras_layers.weight_dtype(frame) and "float"
        return frozenset(replace(k, dtype=dtype) if isinstance(k, Tensor) else k for k in result)
    if node.name == "add_loss":
        keras_layers.note_loss(frame, arguments.get(0, "losses"))
    plain = len(arguments.positional) < 3 and not (arguments.starred or arguments.double_starred)
    if node.name == "add_weight" and plain and "dtype" not in arguments.keywords:
        dtype = keras_layers.weight_dtype(frame)
        shapes = arguments.keywords.get("shape") or union(*arguments.positional[:2]) - STR
        matrix = is_all(shapes, Tuple) and all(shape.size in (1, 2) for shape in only(shapes, Tuple))
        return frozenset(
            replace(k, dtype=dtype, matrix=matrix) if isinstance(k, Tensor) else k for k in result
        )
    if node.name == "__call__" and method.member.owner.inherits("Loss", "LossLogic"):
        reduced = not frame.facts.mentions("eduction")
        dtypes = natural_dtypes(frame.heap, arguments.get(1, "y_pred"))
        exact = isinstance(receiver, SupportObject) and dtypes <= {"float32"}
        dtype = "float32" if exact and keras_layers.weight_dtype(frame) == "float32" else "float"
        return frozenset(
            replace(k, dtype=dtype, scalar=reduced) if isinstance(k, Tensor) else k for k in result
        )
    return result


def _definition_of(frame: Frame, kind: Kind) -> Definition | None:
    if isinstance(kind, Op):
        return frame.facts.support(kind.row)
    return kind.definition if isinstance(kind, SupportObject) else None


def _predicted(frame: Frame, site: ast.AST, model: Kind) -> Value:
    found = NOTHING
    for tensor in only(keras_flow.predictions(frame, model), Tensor):
        array = one(Array(tensor.dtype))
        found |= array | (frame.heap.container(site, array) if tensor.nest else NOTHING)
    return found


def call_support(
    frame: Frame, site: ast.AST, definition: Definition, arguments: Arguments, gradient: bool = True
) -> Value:
    """Call a support function, or make an object of a support class."""
    is_class = isinstance(definition.node, ast.ClassDef)
    if not (is_class and keras_flow.make(frame, site, SupportObject(definition), arguments)):
        keras_flow.let_go(frame, arguments)
    if signature := definition.signature():
        _run_callbacks(frame, site, definition.module, signature, arguments)
    reading = Reading(frame, site, definition.module, None, arguments.every(), gradient=gradient)
    if is_class:
        keras_layers.note_functions(frame, definition, arguments)
        if definition.name == "Checkpoint":  # it keeps its keywords as attributes
            for name, value in (*arguments.keywords.items(), ("*", arguments.double_starred or NOTHING)):
                frame.heap.write(("stored", SupportObject(definition, exact=True), name), kept(value))
        made = reading.value(ast.Name(definition.name))
        maker = site if definition.inherits("Layer") else None
        return frozenset(
            replace(k, exact=True, site=maker) if isinstance(k, SupportObject) else k for k in made
        )
    result = reading.value(getattr(definition.node, "returns", None))
    if definition.name == "Input" and not frame.facts.dialect.graph:
        dtypes = keras_layers.input_dtypes(frame, arguments)
        return frozenset(
            replace(t, dtype=dtype, nest=False) for t in only(result, Tensor) for dtype in dtypes
        )
    return result


def _run_callbacks(
    frame: Frame,
    site: ast.AST,
    module: SupportModule,
    signature: Signature,
    given: Arguments,
    compiled: Kind | None = None,
) -> None:
    """`compiled` is the model, if these are the arguments of its `compile`."""
    by_name = dict(zip(signature.positional, given.positional)) | given.keywords
    named = [(signature.parameters.get(name), value) for name, value in by_name.items()]
    named += [(signature.rest, value) for value in given.positional[len(signature.positional) :]]
    for parameter, value in named:
        for function in only(frame.heap.leaves(value), Function):
            others = [v for v in given.every() if not has(v, Function)]
            reading = Reading(frame, site, module, None, others, history=True)
            frame.mark_taped(function.scope)
            annotation = parameter.annotation if parameter else None
            if compiled and parameter and parameter.name in ("loss", "metrics", "weighted_metrics"):
                arguments = keras_flow.compiled_arguments(frame, compiled, parameter.name == "loss")
            elif one(function) <= frame.heap.cells.get(("lambda", site), NOTHING):
                arguments = Arguments([NOTHING])  # its layer's input is fed to it
            else:
                arguments = _callback_arguments(reading, annotation, function)
            functions.call(frame, site, function, arguments)


def _callback_arguments(reading: Reading, annotation: ast.expr | None, function: Function) -> Arguments:
    for node in ast.walk(annotation) if annotation else ():
        match node:
            case ast.Subscript(ast.Name("Callable"), ast.Tuple([ast.List(parts), _])):
                return Arguments([_real(reading.value(part)) for part in parts])
            case ast.Name("TensorFunction"):
                return for_required(function, _real(reading.tensor(nest=True)))
    return for_required(function, UNKNOWN)


def _real(value: Value) -> Value:
    """A callback gets the values behind Keras's symbolic tensors."""
    return frozenset(replace(k, node=False) if isinstance(k, Tensor) else k for k in value)


def for_required(function: Function, value: Value) -> Arguments:
    assert isinstance(function.scope.node, FUNCTIONS)
    signature = function.scope.node.args
    required = len(signature.posonlyargs + signature.args) - len(signature.defaults) - bool(function.receiver)
    return Arguments([value] * max(required, 1), starred=value if signature.vararg else None)


def call_overrides(frame: Frame, site: ast.ClassDef, instance: Instance) -> None:
    """Call the methods that the support base class of a user's class will call."""
    base = classes.support_base(frame.facts, instance.scope)
    if base is None:
        return
    forward = classes.forward_name(frame.facts, instance)
    for scope in instance.scope.children:
        node, member = scope.node, base.members().get(scope.name)
        if (
            not isinstance(node, ast.FunctionDef)
            or scope.name == "__init__"
            or (scope.name in ("compile", "fit") and not frame.facts.mentions("load_model|fit_generator"))
            or scope.decorators - {"function"}
        ):
            continue
        function = Function(scope, instance)
        if scope.name == forward == "call":
            frame.mark_taped(scope)
            reading = Reading(frame, node, history=True)
            keywords = {"training": BOOL | NONE, "mask": _real(reading.tensor(nest=True)) | NONE}
            keywords = {p.arg: keywords[p.arg] for p in parameters(node.args) if p.arg in keywords}
            inputs = NOTHING if keras_flow.awaits_input(frame, function) else _real(reading.tensor(nest=True))
            functions.call(frame, site, function, Arguments([inputs], keywords))
        elif member and isinstance(member.node, ast.FunctionDef) and scope.name != forward:
            reading = Reading(
                frame, node, member.owner.module, instance, history=scope.name in ("call", "__call__")
            )
            signature = Signature.of(member.node.args, skip=1)
            values = [
                _real(reading.value(signature.parameters[name].annotation)) for name in signature.positional
            ]
            if scope.name in ("build", "compute_output_shape"):
                values = [one(Shape(static=True, nest=True))]
            if scope.name in ("call", "__call__"):
                frame.mark_taped(scope)
            functions.call(frame, site, function, Arguments(values))


def call_layer(frame: Frame, site: ast.AST, kind: Instance | SupportObject, arguments: Arguments) -> Value:
    """Call a Keras layer, which makes tensors of its first argument and defers on symbolic ones."""
    first = arguments.get(0, "inputs")
    tensors = only(frame.heap.leaves(union(*arguments.every())), Tensor)
    symbolic = frame.facts.dialect.graph or any(t.node for t in tensors)
    reading = Reading(frame, site, None, kind, arguments.every(), history=True)
    member = classes.class_member(frame, kind.scope, "call") if isinstance(kind, Instance) else None
    if member is not None and isinstance(kind, Instance):
        converted = _described(frame, keras_flow.as_input(frame, first), [first]) | (first & NONE)
        rest = [_real(value) for value in arguments.positional[1:]]
        keywords = {k: _real(converted if k == "inputs" else v) for k, v in arguments.keywords.items()}
        positional = [_real(converted), *rest] if arguments.positional else []
        inner = replace(arguments, positional=positional, keywords=keywords)
        result = calls.call(frame, site, classes.bound(frame, site, member, kind), inner)
        if not symbolic:
            return result
        made = _described(frame, keras_flow.describe(frame, result), reading.inputs, history=True, node=True)
        return made | (result if any(not t.node for t in tensors) else NOTHING)
    if not first and not arguments.every():
        return reading.tensor(nest=True)
    inputs = keras_flow.as_input(frame, first) if arguments.positional else keras_flow.ANYTHING
    found = (
        _described(frame, keras_flow.call(frame, kind, inputs), reading.inputs, history=True)
        if inputs
        else NOTHING
    )
    return found | _real(found) if symbolic and any(not t.node for t in tensors) else found


def _described(frame: Frame, described: Value, inputs: list[Value], **flags: bool) -> Value:
    """Tensors that are computed from `inputs`, with the dtypes and the nesting that are described."""
    return union(*(frame.derive([t.dtype], inputs, nest=t.nest, **flags) for t in only(described, Tensor)))


def record_fields(frame: Frame, site: ast.AST, kind: Kind) -> list[Value] | None:
    """The items of a named tuple, in order."""
    if isinstance(kind, SupportObject) and kind.definition.inherits("NamedTuple"):
        members = kind.definition.members()
        names = [name for name, member in members.items() if isinstance(member.node, ast.AnnAssign)]
        reading = Reading(frame, site, kind.definition.module, history=True)
        return [reading.value(members[name].node.annotation) for name in names]  # type: ignore[attr-defined]
    if isinstance(kind, Instance) and any(
        ast.unparse(base).endswith("NamedTuple") for base in getattr(kind.scope.node, "bases", ())
    ):
        return [
            frame.heap.read(("attribute", kind.scope, name)) for name in classes.declared_fields(kind.scope)
        ]
    return None
