"""Calls a value of any kind."""

from __future__ import annotations

import ast

from porter.analysis import (
    api,
    builtins,
    classes,
    containers,
    expressions,
    functions,
    keras_flow,
    libraries,
    support_code,
)
from porter.analysis.frame import Arguments, Frame, kept
from porter.analysis.kinds import (
    BOOL,
    FOREIGN,
    INT,
    NONE,
    NOTHING,
    SETTING,
    STR,
    UNKNOWN,
    Array,
    Class,
    Container,
    DType,
    Foreign,
    Function,
    Instance,
    Kind,
    Method,
    Op,
    Python,
    Returning,
    Shape,
    SupportMethod,
    SupportObject,
    Tape,
    Tensor,
    Tuple,
    TupleClass,
    Value,
    has,
    one,
    only,
    union,
)


def evaluate_call(frame: Frame, node: ast.Call) -> Value:
    callee, arguments = expressions.evaluate(frame, node.func), Arguments()
    for argument in node.args:
        value = expressions.evaluate(frame, argument)
        spread = frame.facts.values[argument.value] if isinstance(argument, ast.Starred) else None
        if spread and len(spread) == 1 and arguments.starred is None and (fixed := only(spread, Tuple)):
            arguments.positional += frame.heap.items(fixed[0])
        elif spread is not None or arguments.starred is not None:
            arguments.starred = (arguments.starred or NOTHING) | value
        else:
            arguments.positional.append(value)
    for keyword in node.keywords:
        value = expressions.evaluate(frame, keyword.value)
        if keyword.arg:
            arguments.keywords[keyword.arg] = value
        else:
            arguments.double_starred = (arguments.double_starred or NOTHING) | containers.dict_values(
                frame, value
            )
    return call(frame, node, callee, arguments)


def call(frame: Frame, site: ast.AST, callee: Value, arguments: Arguments) -> Value:
    return union(*(_call(frame, site, kind, arguments) for kind in callee))


def _call(frame: Frame, site: ast.AST, kind: Kind, arguments: Arguments) -> Value:
    if isinstance(kind, Op):
        return api.call(frame, site, kind.row, arguments)
    arguments = arguments.kept()
    match kind:
        case Function():
            return functions.call(frame, site, kind, arguments)
        case Class():
            return classes.instantiate(frame, site, kind.scope, arguments)
        case Instance() | SupportObject():
            own = (
                isinstance(kind, Instance) and classes.class_member(frame, kind.scope, "__call__") is not None
            )
            some_layer = isinstance(kind, SupportObject) and kind.definition.inherits("LayerLogic")
            if some_layer or (not own and classes.forward_name(frame.facts, kind) == "call"):
                return support_code.call_layer(frame, site, kind, arguments)
            found = classes.call_special(frame, site, kind, "__call__", arguments)
            return _call_unknown(frame, site, arguments) if found is None else found
        case SupportMethod():
            return support_code.call_method(frame, site, kind, arguments)
        case Method():
            return _call_method(frame, site, kind, arguments)
        case TupleClass(made):
            items = [
                arguments.get(i, name) | (arguments.double_starred or NOTHING)
                for i, name in enumerate(made.fields)
            ]
            return frame.heap.tuple(made.site, items, made.fields)
        case Foreign() if kind.package == "builtins":
            return builtins.call(frame, site, kind.name.removeprefix("builtins."), arguments)
        case Foreign():
            return libraries.call(frame, site, kind, arguments)
        case DType():
            return one(Array(kind.name))
        case Returning():
            return kind.result
        case Python("setting"):
            return SETTING
        case Python() | Container(ast.List()):  # the program cannot get here with this kind
            return NOTHING
    return _call_unknown(frame, site, arguments)


def _call_unknown(frame: Frame, site: ast.AST, arguments: Arguments) -> Value:
    escape(frame, site, arguments, UNKNOWN)
    keras_flow.call_unknown(frame, site, arguments)
    method = getattr(getattr(site, "func", None), "attr", "")
    if method == "numpy":
        return one(Array())
    if method == "as_list":
        return frame.heap.container(site, INT)
    if method == "get_shape":
        return one(Shape(static=frame.facts.dialect.graph, of_tensor=True))
    # What an unknown model makes of Keras's symbolic tensors is symbolic.
    symbolic = [t for t in only(frame.heap.leaves(union(*arguments.every())), Tensor) if t.node]
    if symbolic and not frame.facts.dialect.graph:
        return UNKNOWN | frame.derive([""], arguments.every(), nest=True)
    return UNKNOWN


def escape(frame: Frame, site: ast.AST, arguments: Arguments, given: Value) -> None:
    """Code that the analysis cannot see may call any function that it is handed."""
    keras_flow.let_go(frame, arguments)
    for function in only(frame.heap.leaves(union(*arguments.every())), Function):
        functions.call(frame, site, function, support_code.for_required(function, given))


def _call_method(frame: Frame, site: ast.AST, method: Method, arguments: Arguments) -> Value:
    receiver, name = method.receiver, method.name
    match receiver:
        case Container() | Tuple():
            return containers.call_method(frame, site, receiver, name, arguments)
        case Tensor():
            return _call_tensor_method(frame, site, receiver, name, arguments)
        case Array():
            return libraries.call_array_method(frame, site, receiver, name, arguments)
        case Tape():
            return api.call_tape(frame, site, receiver, name, arguments)
        case Shape():
            if name == "as_list":
                return frame.heap.container(site, INT)
            return (
                BOOL
                if name.startswith("is_")
                else INT
                if name in ("num_elements", "index")
                else one(Shape(True))
            )
        case Python("str"):
            if name in ("split", "rsplit", "splitlines", "partition", "rpartition"):
                return frame.heap.container(site, STR)
            return (
                BOOL
                if name.endswith("with") or name.startswith("is")
                else INT
                if name in ("find", "index", "count")
                else STR
            )
    return FOREIGN


def _call_tensor_method(
    frame: Frame, site: ast.AST, tensor: Tensor, name: str, arguments: Arguments
) -> Value:
    if name in ("numpy", "eval"):
        return one(Array(tensor.dtype, source=site))
    if name == "get_shape":
        return one(Shape(static=tensor.node, of_tensor=True))
    if name in ("set_shape", "run", "load"):
        return NONE
    if name.startswith(("assign", "scatter_")):
        return frame.derive([tensor.dtype], [one(tensor)], view=tensor.variable)
    if name in ("read_value", "value", "sparse_read", "initialized_value"):
        return frame.derive([tensor.dtype], [one(tensor), *arguments.every()])
    if not tensor.nest:
        return UNKNOWN
    element = kept(frame.derive([""], [one(tensor)], nest=True))
    if name in ("items", "keys", "values"):
        (held,) = frame.heap.container(site, element, "dict", STR)
        return containers.call_method(frame, site, held, name, arguments)  # type: ignore[arg-type]
    return (
        element if name in ("get", "pop") and not has(union(*arguments.positional[1:]), Python) else UNKNOWN
    )
