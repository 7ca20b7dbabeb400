"""Which dtypes flow through Keras's layers and models, and reach the user's code that Keras calls.

A user's `call`, or a Lambda's function, is *fed* with what the program is seen to give its layer. Once
code that the analysis does not follow may call the layer, it is fed with anything.
"""

from __future__ import annotations

import ast
import functools
from dataclasses import replace

from porter.analysis import classes, keras_layers
from porter.analysis.dtypes import natural_dtypes
from porter.analysis.frame import Arguments, Frame
from porter.analysis.kinds import (
    NONE,
    NOTHING,
    Array,
    Class,
    Function,
    Instance,
    Kind,
    SupportObject,
    Tensor,
    Tuple,
    Value,
    has,
    one,
    only,
    union,
)
from porter.analysis.scopes import FUNCTIONS, Scope, parameters
from porter.sources import syntax

ANYTHING = one(Tensor(nest=True))
RUNS_THE_MODEL = {
    *("fit", "evaluate", "predict", "train_on_batch", "test_on_batch", "predict_on_batch"),
    *("fit_generator", "evaluate_generator", "predict_generator", "predict_classes", "predict_proba"),
}
# Other methods of a layer that may call it.
_MAY_RUN = {"__call__", "call", "compute_output_shape", "train_step", "test_step", "predict_step", "export"}
_SHAPE_KEYWORDS = {"input_shape", "input_dim", "batch_input_shape"}


def describe(frame: Frame, value: Value) -> Value:
    """The tensor that Keras makes of a value: its dtype, and whether it may be a nest instead."""
    value -= NONE
    if not value:
        return NOTHING
    plain = all(isinstance(k, Array) or (isinstance(k, Tensor) and not k.nest) for k in value)
    dtypes = union(*(natural_dtypes(frame.heap, one(k)) for k in frame.heap.leaves(value) - NONE))  # type: ignore[arg-type]
    if len(dtypes) > 1:
        dtypes = {"float" if all("float" in dtype for dtype in dtypes) else ""}  # type: ignore[assignment, operator]
    return frozenset(Tensor(dtype, nest=not plain) for dtype in dtypes)  # type: ignore[arg-type]


def as_input(frame: Frame, value: Value) -> Value:
    """The same, inside a layer: that casts floats to its own width."""
    width = keras_layers.weight_dtype(frame) or "float"
    tensors = only(describe(frame, value), Tensor)
    return frozenset(replace(t, dtype=width) if "float" in t.dtype else t for t in tensors)


def awaits_input(frame: Frame, function: Function) -> bool:
    """Note that Keras calls this function with a layer's input. Say whether the analysis can follow that."""
    node = function.scope.node
    assert isinstance(node, FUNCTIONS)
    names = [parameter.arg for parameter in node.args.posonlyargs + node.args.args][bool(function.receiver) :]
    if not names or frame.facts.dialect.graph or _loads_layers(frame):
        return False
    frame.facts.awaiting[function.scope] = names[0]
    _feed(frame, function.scope, frame.heap.read(("fed", None)))
    return True


def _loads_layers(frame: Frame) -> bool:
    return frame.facts.mentions("load_model|from_config|from_json|clone_model|deserialize")


def _feed(frame: Frame, scope: Scope, inputs: Value) -> None:
    if (name := frame.facts.awaiting.get(scope)) is not None:
        tracked = frozenset(replace(t, history=True) for t in only(inputs, Tensor))
        frame.heap.write(("parameter", scope, name), tracked)


def _functions(frame: Frame, layer: Kind) -> list[Scope] | None:
    """The user's code that a layer runs on its input, if that is all it does."""
    if isinstance(layer, (Instance, Class)) and classes.forward_name(frame.facts, layer) == "call":
        member = classes.class_member(frame, layer.scope, "call")
    elif isinstance(layer, SupportObject) and layer.site and layer.definition.name == "Lambda":
        member = frame.heap.read(("lambda", layer.site))
    else:
        return None
    return [function.scope for function in only(member, Function)] if member else None


def feed(frame: Frame, layer: Kind, inputs: Value) -> None:
    """Note that Keras calls `layer` on `inputs`, which `as_input` describes."""
    for scope in _functions(frame, layer) or ():
        _feed(frame, scope, inputs)


def feed_every_layer(frame: Frame, inputs: Value) -> None:
    """Something that may be any layer is called."""
    frame.heap.write(("fed", None), as_input(frame, inputs))


def let_go(frame: Frame, arguments: Arguments) -> None:
    """Whatever is handed to code that the analysis does not follow may be called on anything."""
    if frame.facts.awaiting:
        for kind in frame.heap.leaves(union(*arguments.every())):
            feed(frame, kind, ANYTHING)


def call_unknown(frame: Frame, site: ast.AST, arguments: Arguments) -> None:
    name = getattr(getattr(site, "func", None), "attr", None)
    first = arguments.get(0, "inputs") or arguments.get(0, "x") or arguments.double_starred or NOTHING
    if name == "add" and has(first, Instance, SupportObject):
        frame.heap.write(("gives", None), ANYTHING)
    if name in RUNS_THE_MODEL:
        feed_every_layer(frame, _batches(frame, arguments))
    elif name in _MAY_RUN or name == "build":
        feed_every_layer(frame, ANYTHING)
    elif name is None or any(name in module.assigned_attributes for module in frame.facts.modules.values()):
        feed_every_layer(frame, first)


def outputs(frame: Frame, layer: Kind, inputs: Value) -> Value:
    """Describe what a layer gives for `inputs`, which it has been fed with."""
    heap = frame.heap
    if (scopes := _functions(frame, layer)) is not None:
        followed = scopes and all(scope in frame.facts.awaiting for scope in scopes)
        return describe(frame, union(*(heap.read(("result", s)) for s in scopes))) if followed else ANYTHING
    if isinstance(layer, SupportObject) and layer.site and layer.definition.inherits("SequentialLogic"):
        stages = _stages(frame, layer.site)
        return _after(frame, layer.site, stages, len(stages))
    if isinstance(layer, SupportObject) and layer.site and layer.definition.inherits("ModelLogic"):
        return heap.read(("gives", layer.site))
    if isinstance(layer, Instance):
        definition = classes.support_base(frame.facts, layer.scope)
    else:
        definition = layer.definition if isinstance(layer, SupportObject) else None
    forward = definition.members().get("forward") if definition else None
    single = getattr(getattr(forward and forward.node, "returns", None), "id", "") == "Tensor"
    return one(Tensor(keras_layers.output_dtype(frame, layer, inputs), nest=not single))


def make(frame: Frame, site: ast.AST, made: SupportObject, arguments: Arguments) -> bool:
    """Note what a new layer or model is made of. Say whether that is all it does with its arguments."""
    heap, definition = frame.heap, made.definition
    own = frame.facts.row(site) is not None and not (arguments.starred or arguments.double_starred)
    if definition.name == "Lambda":
        function = arguments.get(0, "function")
        plain = own and len(arguments.positional) < 3 and "arguments" not in arguments.keywords
        functions = only(function, Function)
        plain = plain and len(functions) == len(function) and all(map(_takes_one, functions))
        if plain and all(awaits_input(frame, each) for each in functions):
            heap.write(("lambda", site), function)
    elif definition.inherits("SequentialLogic"):
        listed = _listed(site) if own else None
        for node in listed or ():
            _run_stage(frame, site, node, frame.facts.values.get(node, NOTHING))
        if listed is None:
            heap.write(("added", site), ANYTHING)
        return listed is not None
    elif definition.inherits("ModelLogic"):
        given = arguments.get(1, "outputs") or arguments.keywords.get("output", NOTHING)
        heap.write(("gives", site), describe(frame, given) if own else ANYTHING)
    return definition.name.startswith("Checkpoint")


def _takes_one(function: Function) -> bool:
    assert isinstance(function.scope.node, FUNCTIONS)
    return len(parameters(function.scope.node.args)) == 1 + bool(function.receiver)


def _listed(site: ast.AST) -> list[ast.expr] | None:
    """The layers that the call of a Sequential lists, if they are written out."""
    assert isinstance(site, ast.Call)
    given = [*site.args[:1], *(keyword.value for keyword in site.keywords if keyword.arg == "layers")]
    if not given:
        return []
    elements = given[0].elts if isinstance(given[0], (ast.List, ast.Tuple)) else None
    return None if elements is None or any(isinstance(e, ast.Starred) for e in elements) else elements


def _stages(frame: Frame, site: ast.AST) -> list[ast.AST]:
    """The written layers of a Sequential, then the statements that add more, in order."""
    facts = frame.facts
    if not facts.row(site) or (listed := _listed(site)) is None:
        return []
    statement = facts.parents[site]
    return [*listed, *_adding_statements(statement, facts.parents[statement])]


@functools.lru_cache(maxsize=256)
def _adding_statements(making: ast.AST, holder: ast.AST) -> list[ast.AST]:
    """The statements after `model = Sequential()` that add layers, up to the model's first other use."""
    if not isinstance(making, ast.Assign) or len(making.targets) != 1:
        return []
    name, found = ast.unparse(making.targets[0]), []
    block = next(b for _, b in ast.iter_fields(holder) if isinstance(b, list) and making in b)
    for statement in block[block.index(making) + 1 :]:
        nodes = list(syntax.walk(statement))
        uses = [n for n in nodes if isinstance(n, type(making.targets[0])) and ast.unparse(n) == name]
        adders = [n.value for n in nodes if isinstance(n, ast.Attribute) and n.attr == "add"]
        leaves = (ast.Return, ast.Break, ast.Continue, ast.ClassDef, *FUNCTIONS[:2])
        if any(use not in adders for use in uses) or any(isinstance(n, leaves) for n in nodes):
            break
        found += [statement] if uses else []
    return found  # type: ignore[return-value]


def _after(frame: Frame, site: ast.AST, stages: list[ast.AST], count: int) -> Value:
    """Describe the output of a Sequential's first `count` stages."""
    heap = frame.heap
    found = heap.peek(("added", site)) | heap.peek(("gives", None))
    for stage in reversed(stages[:count]):
        if isinstance(stage, (ast.expr, ast.Expr)):
            return found | heap.read(("gives", stage))
        found |= heap.peek(("gives", stage))  # a loop or a branch, which may add nothing
    return found | ANYTHING


def _run_stage(frame: Frame, site: ast.AST, node: ast.AST, layers: Value) -> None:
    stages = _stages(frame, site)
    stage = next((n for n in (node, *frame.facts.ancestors(node)) if n in stages), None)
    if stage is None:
        inputs = ANYTHING
    elif stage is stages[0] and isinstance(stage, (ast.expr, ast.Expr)) and _declares_shape(node):
        inputs = one(Tensor(keras_layers.weight_dtype(frame)))
    else:
        inputs = _after(
            frame, site, stages, stages.index(stage) + (not isinstance(stage, (ast.expr, ast.Expr)))
        )
    inputs = as_input(frame, inputs)
    for layer in layers - NONE if inputs else ():
        found = describe(frame, one(layer)) if isinstance(layer, Tensor) else call(frame, layer, inputs)
        frame.heap.write(("gives", stage) if stage else ("added", site), found)


def _declares_shape(node: ast.AST) -> bool:
    """Whether a first layer's own call describes the model's input, which is then cast to floats."""
    if getattr(getattr(node, "func", None), "attr", "") == "add":
        node = next(iter(node.args), node)  # type: ignore[attr-defined]
    return any(keyword.arg in _SHAPE_KEYWORDS for keyword in getattr(node, "keywords", ()))


def call(frame: Frame, layer: Kind, inputs: Value) -> Value:
    """Feed a layer of any kind, and describe its output."""
    if not (isinstance(layer, Instance) or (isinstance(layer, SupportObject) and layer.exact)):
        feed_every_layer(frame, inputs)
    elif isinstance(layer, Instance) and classes.class_member(frame, layer.scope, "__call__") is not None:
        feed(frame, layer, ANYTHING)
        return ANYTHING
    feed(frame, layer, inputs)
    return outputs(frame, layer, inputs)


def call_method(frame: Frame, site: ast.AST, model: Kind, name: str, arguments: Arguments) -> bool:
    """Note a call of a layer's method. Say whether that is all it does with its arguments."""
    made_at = model.site if isinstance(model, SupportObject) else None
    if name in RUNS_THE_MODEL:
        call(frame, model, as_input(frame, _batches(frame, arguments)))
    elif name in _MAY_RUN or (name == "build" and _is_model(frame, model)):
        if not _is_inherited(site):
            call(frame, model, ANYTHING)
        elif name not in ("call", "compute_output_shape", "build"):
            feed(frame, model, ANYTHING)
        elif name == "build":
            feed(frame, model, one(Tensor("float", nest=True)))
    elif name == "add" and made_at:
        _run_stage(frame, made_at, site, arguments.get(0, "layer"))
        return True
    elif name in ("add", "pop"):
        frame.heap.write(("added", made_at) if made_at else ("gives", None), ANYTHING)
    return False


def _is_inherited(site: ast.AST) -> bool:
    holder = getattr(getattr(site, "func", None), "value", None)
    return getattr(getattr(holder, "func", None), "id", "") == "super"


def _is_model(frame: Frame, kind: Kind) -> bool:
    base = classes.support_base(frame.facts, kind.scope) if isinstance(kind, Instance) else None
    definition = kind.definition if isinstance(kind, SupportObject) else base
    return definition is not None and definition.inherits("ModelLogic")


def _batches(frame: Frame, arguments: Arguments) -> Value:
    """The model's input in what `fit` is given. Only floats are sure to stay what they are."""
    late = len(arguments.positional) > 4 or arguments.starred or arguments.double_starred
    if late or not (arguments.positional or "x" in arguments.keywords):
        return ANYTHING  # any of those arguments may be the data for validation
    found = NOTHING
    for kind in arguments.get(0, "x") | _firsts(frame, arguments.keywords.get("validation_data", NOTHING)):
        items = one(kind)
        if isinstance(kind, SupportObject) and kind.site and kind.definition.inherits("BaseDataset"):
            items = _firsts(frame, frame.heap.read(("element", kind.site)))
        elif getattr(kind, "type", "") == "iterator":
            items = ANYTHING
        tensors = only(describe(frame, items), Tensor)
        found |= {Tensor("float" if "float" in t.dtype else "", nest=t.nest) for t in tensors}
    return found


def _firsts(frame: Frame, pairs: Value) -> Value:
    return union(*(frame.heap.items(k)[0] if isinstance(k, Tuple) and k.size else one(k) for k in pairs))


def predictions(frame: Frame, model: Kind) -> Value:
    """Describe what `predict` gets from a model, and what its losses and metrics do."""
    overrides = isinstance(model, Instance) and any(
        classes.class_member(frame, model.scope, name) is not None for name in ("predict_step", "__call__")
    )
    return ANYTHING if overrides else outputs(frame, model, ANYTHING)


def compiled_arguments(frame: Frame, model: Kind, is_loss: bool) -> Arguments:
    """The labels and the predictions that a function given to `compile` gets."""
    if is_loss == frame.facts.dialect.keras3:  # Keras 3 casts for a loss, and Keras 2 for a metric
        labels = predicted = one(Tensor("float", history=True))
    elif frame.facts.mentions(r"compiled_loss|compiled_metrics|\.compute_loss|\.compute_metrics"):
        labels = predicted = one(Tensor(history=True))  # the program's own step may give them anything
    else:
        labels = one(Tensor(history=True))
        predicted = frozenset(Tensor(t.dtype, history=True) for t in only(predictions(frame, model), Tensor))
    return Arguments([labels, predicted])


def feed_the_rest(frame: Frame) -> bool:
    """A layer that the program is not seen to call may get anything. The outermost are fed first."""
    facts = frame.facts
    hungry = [s for s, name in facts.awaiting.items() if ("parameter", s, name) not in facts.heap.cells]
    inner = {callee for scope in hungry for node in scope.nodes for callee in facts.callees.get(node, ())}
    for scope in [scope for scope in hungry if scope not in inner] or hungry:
        _feed(frame, scope, ANYTHING)
    return bool(hungry)
