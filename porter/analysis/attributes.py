"""Reads and stores attributes."""

from __future__ import annotations

import ast

from porter.analysis import classes, libraries, support_code
from porter.analysis.frame import Arguments, Frame
from porter.analysis.kinds import (
    BOOL,
    FLOAT,
    FOREIGN,
    INT,
    NOTHING,
    SETTING,
    STR,
    UNKNOWN,
    Api,
    Array,
    Class,
    Container,
    DType,
    Foreign,
    Function,
    Instance,
    Kind,
    Method,
    Module,
    Op,
    Python,
    Shape,
    Super,
    SupportObject,
    Tape,
    Tensor,
    Tuple,
    Value,
    one,
    union,
)
from porter.analysis.names import module_member

_OF_DTYPE = {"name": STR, "size": INT, "max": FLOAT, "min": FLOAT}
_OF_TENSOR = {"ndim": INT, "name": STR, "device": STR, "trainable": BOOL}
_OF_SHAPE = {"rank": INT, "ndims": INT}
TENSOR_METHODS = {
    *("numpy", "get_shape", "set_shape", "read_value", "value", "eval", "ref"),
    *("assign", "assign_add", "assign_sub", "sparse_read", "initialized_value", "load", "run"),
    *(f"scatter_{how}" for how in ("add", "sub", "update", "mul", "div", "min", "max")),
    *(f"scatter_nd_{how}" for how in ("add", "sub", "update", "min", "max")),
}


def load(frame: Frame, site: ast.AST, holder: Value, name: str) -> Value:
    return union(*(_load(frame, site, kind, name) for kind in holder))


def imported_member(frame: Frame, source: Value, name: str) -> Value:
    """What `from source import name` binds."""
    (kind,) = source
    if isinstance(kind, Foreign) and name in ("tensorflow", "keras", "tfkeras"):
        return one(Api(f"{kind.name}.{name}"))
    return _load(frame, ast.Pass(), kind, name)


def _load(frame: Frame, site: ast.AST, kind: Kind, name: str) -> Value:
    match kind:
        case Api():
            return one(Api(frame.facts.table.canonical(f"{kind.name}.{name}")))
        case Module():
            return module_member(frame, kind.path, name)
        case Instance() | Class():
            return _of_user_object(frame, site, kind, name)
        case Super(after, Instance() | Class() as receiver):
            if (member := classes.class_member(frame, receiver.scope, name, after)) is not None:
                return classes.bound(frame, site, member, receiver)
            return _inherited(frame, site, receiver, name) or FOREIGN
        case SupportObject():
            stored = frame.heap.read(("stored", kind, name))
            stored = stored and stored | frame.heap.peek(("stored", kind, "*"))
            return support_code.member_value(frame, site, kind.definition, name, kind) or stored or UNKNOWN
        case Op():
            definition = frame.facts.support(kind.row)
            found = definition and support_code.member_value(frame, site, definition, name, kind)
            return found or (STR if name == "__name__" else UNKNOWN)
        case Tensor():
            return _of_tensor(frame, site, kind, name)
        case Shape():
            return one(kind) if name == "dims" else _OF_SHAPE.get(name) or one(Method(kind, name))
        case DType():
            named = {"base_dtype": one(kind), "as_numpy_dtype": one(DType(kind.name, native=False))}
            return (_OF_DTYPE | named).get(name) or (BOOL if name.startswith("is_") else FOREIGN)
        case Array():
            return libraries.array_attribute(kind, name)
        case Tuple() if name in kind.fields:
            return frame.heap.read(("item", kind, kind.fields.index(name)))
        case Python("none"):
            return NOTHING
        case Python("setting"):
            return SETTING
        case Python("int") if name == "value":
            return INT
        case Container() | Tuple() | Tape() | Python():
            return one(Method(kind, name))
        case Foreign():
            return libraries.foreign_attribute(kind, name) | frame.heap.read(("stored", None, name))
        case Function():
            return STR if name in ("__name__", "__doc__") else FOREIGN
    return (
        one(Shape(static=frame.facts.dialect.graph))
        if name == "shape"
        else UNKNOWN | _methods_named(frame, name)
    )


def _methods_named(frame: Frame, name: str) -> Value:
    """An object of unknown kind may belong to any of the user's classes."""
    if name.startswith("__"):
        return NOTHING
    return frozenset(Function(s, Instance(s.parent)) for s in frame.facts.methods.get(name, ()) if s.parent)


def _of_user_object(frame: Frame, site: ast.AST, kind: Instance | Class, name: str) -> Value:
    facts, heap = frame.facts, frame.heap
    if name in ("__class__", "__name__", "__dict__"):
        return {"__class__": one(Class(kind.scope)), "__name__": STR}.get(name, UNKNOWN)
    entries = classes.lineage(facts, kind.scope)
    stored = union(*(heap.read(("stored", Class(entry), name)) for entry in entries))
    stored |= heap.read(("stored", None, name)) | heap.read(("stored", kind, "*"))
    if (member := classes.class_member(frame, kind.scope, name)) is not None:
        return classes.bound(frame, site, member, kind) | stored | heap.peek(("attribute", kind.scope, name))
    if inherited := _inherited(frame, site, kind, name):
        own = heap.peek(("attribute", kind.scope, name))
        return own if own and inherited == UNKNOWN else inherited | own
    if stored:
        return stored | heap.peek(("attribute", kind.scope, name))
    if classes.foreign_base(facts, kind.scope) and not any(name in e.assigned_attributes for e in entries):
        return FOREIGN | heap.peek(("attribute", kind.scope, name))
    return heap.read(("attribute", kind.scope, name))


def _inherited(frame: Frame, site: ast.AST, kind: Instance | Class, name: str) -> Value:
    base = classes.support_base(frame.facts, kind.scope)
    return support_code.member_value(frame, site, base, name, kind) if base else NOTHING


def _of_tensor(frame: Frame, site: ast.AST, kind: Tensor, name: str) -> Value:
    if name == "shape":
        return one(Shape(static=kind.node, of_tensor=True))
    if name == "dtype":
        return one(DType(kind.dtype))
    if name in TENSOR_METHODS or frame.facts.call_of(site):
        return one(Method(kind, name))
    if name in _OF_TENSOR:
        return _OF_TENSOR[name]
    return (
        frame.derive([""], [one(kind)], nest=True)
        if (kind.nest or kind.gradient) and not kind.node
        else UNKNOWN
    )


def store(frame: Frame, holder: Value, site: ast.AST, value: Value, name: str = "") -> None:
    name = name or getattr(site, "attr", "*")
    for kind in holder:
        if isinstance(kind, Instance) and name != "*":
            frame.heap.write(("attribute", kind.scope, name), value)
            for member in classes.class_member(frame, kind.scope, name) or ():
                if isinstance(member, Function) and "setter" in member.scope.decorators:
                    from porter.analysis.functions import call

                    call(frame, site, Function(member.scope, kind), Arguments([value]))
        elif isinstance(kind, (Instance, Class, SupportObject)):
            frame.heap.write(("stored", kind, name), value)
        elif isinstance(kind, Module) and (module := frame.facts.modules.get(kind.path)):
            frame.heap.write(("name", module, name), value)
        elif name != "*" and not isinstance(kind, (Python, Tensor, Array)):
            frame.heap.write(("stored", None, name), value)
