"""TensorFlow's names: which row an expression spells, and what a call of it gives."""

from __future__ import annotations

import ast
from dataclasses import dataclass, replace

from porter.analysis import calls, containers, functions, keras_results, result_dtypes, support_code
from porter.analysis.dtypes import as_floating, named_dtypes, shared_dtypes
from porter.analysis.facts import Reference
from porter.analysis.frame import Arguments, Frame, kept
from porter.analysis.kinds import (
    DTYPES,
    FOREIGN,
    INT,
    NONE,
    NOTHING,
    UNKNOWN,
    Api,
    Array,
    Container,
    DType,
    Function,
    Op,
    Python,
    Returning,
    SupportObject,
    Tape,
    Tensor,
    Tuple,
    Unknown,
    Value,
    has,
    is_all,
    one,
    only,
    union,
)
from porter.tables import Row, Signature
from porter.tables.rows import TENSOR_DTYPES
from porter.tables.twins import for_mode

SHARING_ROLES = ("tensor", "operand", "tensors")
_ELEMENTWISE = {
    "add",
    "subtract",
    "multiply",
    "divide",
    "negative",
    "square",
    "sqrt",
    "abs",
    "exp",
    "log",
    "add_n",
}
_REAL_PARTS = {"complex64": "float32", "complex128": "float64"}


def find_reference(frame: Frame, name: str) -> Reference:
    table, dialect, known = frame.facts.table, frame.facts.dialect, frame.facts.spellings
    if name not in known:
        meant = for_mode(name, dialect.graph)
        row = table.find(meant, dialect.keras3)
        known[name] = Reference(meant, row, row is None and table.is_namespace(meant))
    return known[name]


def resolve(frame: Frame, node: ast.expr, value: Value) -> Value:
    """Note which TensorFlow name `node` spells, if any, and return what the port holds there."""
    if not has(value, Api):
        return value
    names = sorted(kind.name for kind in value if isinstance(kind, Api))
    rest = frozenset(kind for kind in value if not isinstance(kind, Api)) - NONE
    found = [find_reference(frame, name) for name in names]
    reference = max(found, key=lambda r: (r.row is not None, r.is_namespace))
    if rest and reference.row is None:  # the name is also bound to something of the user's
        frame.facts.references.pop(node, None)
        return value if reference.is_namespace else rest
    frame.facts.references[node] = reference
    if reference.row is None:
        return frozenset(Api(r.name) for r in found if r.is_namespace) or UNKNOWN
    return _held(frame, node, reference.row)


def longer_name(frame: Frame, node: ast.Attribute) -> Value:
    """Extend a name past a row, as in tf.data.Dataset.range, or past one that porter does not know."""
    inner = frame.facts.references.get(node.value)
    if inner is None or inner.is_namespace:
        return NOTHING
    stems = (inner.name, inner.row.name) if inner.row else ()
    for name in (f"{stem}.{node.attr}" for stem in stems):
        if frame.facts.table.find(name, frame.facts.dialect.keras3):
            return one(Api(name))
    return one(Api(f"{inner.name}.{node.attr}")) if inner.row is None or inner.row.unsupported else NOTHING


def _held(frame: Frame, node: ast.expr, row: Row) -> Value:
    if row.unsupported:
        return UNKNOWN
    support = frame.facts.support(row)
    is_constant = (
        support is not None and isinstance(support.node, (ast.Assign, ast.AnnAssign)) and not row.signature
    )
    if row.returns is not None and (is_constant or (row.value and not row.signature)):
        dtype = ast.unparse(next(iter(row.value.values()))).rpartition(".")[2] if row.value else ""
        if ast.unparse(row.returns) == "DType":
            return one(DType(dtype if dtype in DTYPES else ""))
        return _Result(frame, node, row, {}, []).value(row.returns)
    if row.value and not row.signature:
        code = next(iter(row.value.values()))
        if isinstance(code, ast.Constant):
            return NONE if code.value is None else one(Python(type(code.value).__name__))
        return FOREIGN
    if is_constant and support:
        annotation = getattr(support.node, "annotation", None)
        return support_code.Reading(frame, node, support.module).value(annotation) if annotation else FOREIGN
    return one(Op(row))


def call(frame: Frame, site: ast.AST, row: Row, arguments: Arguments) -> Value:
    facts = frame.facts
    if facts.row(site) is not row:
        facts.held_calls.setdefault(row, set()).add((len(arguments.positional), *arguments.keywords))
        if arguments.keywords or not all(is_all(v, Tensor) for v in arguments.every()):
            facts.loosely_called.add(row)
    if not all(arguments.every()):
        return NOTHING
    signature = facts.signature(row) or Signature({})
    given = dict(zip(signature.positional, arguments.positional))
    given |= {row.renamed.get(name, name): value for name, value in arguments.keywords.items()}
    if signature.rest:
        rest = arguments.positional[len(signature.positional) :]
        given[signature.rest.name] = union(*rest, arguments.starred or NOTHING)
    result_dtypes.note_array(frame, row.name, given)
    if special := _SPECIAL.get(row.name):
        return special(frame, site, given, arguments)
    result = _result(frame, site, row, signature, given, arguments)
    if arguments.starred or arguments.double_starred or not row.name.startswith("tf.keras."):
        return result
    return keras_results.refine(
        frame, row.name, {n: given.get(n, NONE) for n in signature.parameters}, result
    )


def _result(
    frame: Frame, site: ast.AST, row: Row, signature: Signature, given: dict[str, Value], arguments: Arguments
) -> Value:
    facts = frame.facts
    support, result = facts.support(row), UNKNOWN
    if support:
        ordered = arguments
        if row.signature and not row.signature.rest:
            ordered = replace(arguments, positional=[], keywords=given)
        result = support_code.call_support(frame, site, support, ordered, row.gradient)
    if has(result, Returning):  # a wrapper passes on whatever it is given
        facts.loosely_called |= {kind.row for kind in only(union(*arguments.every()), Op)}
    if row.returns is None:
        return result
    unpacked = arguments.starred or arguments.double_starred
    if unpacked:
        given = dict.fromkeys(signature.parameters, unpacked | NONE) | given
    result = _Result(frame, site, row, given, arguments.every(), signature).value(row.returns)
    return result_dtypes.of_fold(row.name, given, result)


@dataclass
class _Result:
    """Evaluates a row's `returns`."""

    frame: Frame
    site: ast.AST
    row: Row
    given: dict[str, Value]
    inputs: list[Value]
    signature: Signature | None = None

    def value(self, node: ast.expr) -> Value:
        heap = self.frame.heap
        match node:
            case ast.Tuple(parts):
                return heap.tuple((self.site, node), [self.value(part) for part in parts])
            case ast.Subscript(ast.Name("list"), inner):
                return heap.container((self.site, node), self.value(inner))
            case ast.Call(ast.Name("same"), [ast.Name(name)]):
                return self.given.get(name) or UNKNOWN
            case ast.Name(name) if name not in TENSOR_DTYPES and name != "Tensor":
                pass
            case ast.Call() | ast.Name():
                return self._tensor(node)
        return support_code.Reading(
            self.frame, self.site, inputs=self.inputs, gradient=self.row.gradient
        ).value(node)

    def _tensor(self, node: ast.expr) -> Value:
        viewed = [
            n.args[0] for n in ast.walk(node) if isinstance(n, ast.Call) and ast.unparse(n.func) == "view"
        ]
        sources = union(*(self.given.get(ast.unparse(name), NOTHING) for name in viewed))
        view = any(t.variable or t.view for t in only(sources, Tensor))
        return self.frame.derive(
            result_dtypes.of_call(self.frame, self.row.name, self.given) or self._dtypes(node),
            self.inputs,
            view=view,
            gradient=self.row.gradient,
            scalar=self._has_rank_0(),
        )

    def _has_rank_0(self) -> bool:
        name = self.row.name.rpartition(".")[2]
        if name.startswith("reduce_") or name in ("l2_loss", "norm", "global_norm"):
            return self.given.get("axis", NONE) == NONE and "keepdims" not in self.given
        leaves = self.frame.heap.leaves(union(*self.inputs))
        return name in _ELEMENTWISE and all(
            isinstance(k, Python) or getattr(k, "scalar", False) for k in leaves
        )

    def _dtypes(self, node: ast.expr) -> set[str]:
        match node:
            case ast.Name(name) if name in TENSOR_DTYPES:
                return {"bool" if name == "boolean" else name}
            case ast.Call(ast.Name("typed"), [ast.Name(name), *otherwise]):
                value = self.given.get(name, NONE)
                if not value & NONE:
                    return named_dtypes(value)
                return named_dtypes(value) | (
                    self._dtypes(otherwise[0]) if otherwise else self._default(name)
                )
            case ast.Call(ast.Name(how), [ast.Name(name)]):
                found = shared_dtypes(self.frame.heap, self._sharing(name)) or {""}
                if self.given.get(name) == INT and self.row.name.endswith((".concat", ".split")):
                    return {""}  # before 1.0, the axis came first
                if how == "real":
                    return {_REAL_PARTS.get(dtype, dtype) for dtype in found}
                return as_floating(found) if how == "floating" else found
        return {""}

    def _default(self, name: str) -> set[str]:
        parameter = self.signature.parameters.get(name) if self.signature else None
        text = (
            ast.unparse(parameter.default).strip("'").rpartition(".")[2]
            if parameter and parameter.default
            else ""
        )
        return {text if text in DTYPES else ""}

    def _sharing(self, name: str) -> list[Value]:
        parameters = self.signature.parameters if self.signature else {}
        names = [name]
        if name in parameters and parameters[name].role in SHARING_ROLES:
            names += [p.name for p in parameters.values() if p.role in SHARING_ROLES and p.name != name]
        found = [self.given[n] for n in names if self.given.get(n, NONE) != NONE]
        is_list = name in parameters and parameters[name].role == "tensors" and len(found) == 1
        return (self._written_items(found[0]) if is_list else None) or found

    def _written_items(self, value: Value) -> list[Value] | None:
        """The items of a list that is written in the call, which share a dtype too."""
        facts = self.frame.facts
        match [*value]:
            case [Container(ast.List(items) as written)] if facts.parents[written] is self.site:
                starred = any(isinstance(item, ast.Starred) for item in items)
                return None if starred else [facts.values[item] for item in items]
        return None


def _variable(frame: Frame, site: ast.AST, given: dict[str, Value], arguments: Arguments) -> Value:
    initial = given.get("initial_value", UNKNOWN)
    makers = frozenset(only(initial, Function))
    initial = initial - makers | calls.call(frame, site, makers, Arguments())
    dtype = given.get("dtype", NONE)
    dtypes = named_dtypes(dtype) | (shared_dtypes(frame.heap, [initial]) if dtype & NONE else set())
    made = Tensor(variable=True, node=frame.facts.dialect.graph)
    return frozenset(replace(made, dtype=d, frozen="trainable" in given or "float" not in d) for d in dtypes)


def _get_variable(frame: Frame, site: ast.AST, given: dict[str, Value], arguments: Arguments) -> Value:
    initializer = given.get("initializer", NONE)
    makers = frozenset(k for k in initializer if isinstance(k, (Function, SupportObject, Op)) or k in NONE)
    for function in only(makers, Function):
        functions.call(frame, site, function, support_code.for_required(function, UNKNOWN))
    for function in only(given.get("regularizer", NONE), Function):
        functions.call(frame, site, function, support_code.for_required(function, frame.derive([""])))
    made = frame.derive(["float"]) if makers else NOTHING
    return _variable(frame, site, given | {"initial_value": initializer - makers | made}, arguments)


def _function(frame: Frame, site: ast.AST, given: dict[str, Value], arguments: Arguments) -> Value:
    if "func" not in given:
        return one(Op(frame.facts.table.find("tf.function")))  # type: ignore[arg-type]
    frame.facts.traced |= {function.scope for function in only(given["func"], Function)}
    return given["func"]


def _custom_gradient(frame: Frame, site: ast.AST, given: dict[str, Value], arguments: Arguments) -> Value:
    anything = frame.derive([""], history=True)
    for function in only(arguments.get(0, "f"), Function):
        frame.mark_taped(function.scope)
        result = functions.call(frame, site, function, support_code.for_required(function, anything))
        for backward in only(frame.heap.leaves(result), Function):
            upstream = support_code.for_required(backward, frame.derive(["float"]))
            functions.call(frame, site, backward, upstream)
    return one(Returning(frame.derive([""], history=True, nest=True)))


def _flatten(frame: Frame, site: ast.AST, given: dict[str, Value], arguments: Arguments) -> Value:
    return frame.heap.container(site, kept(frame.heap.leaves(arguments.get(0, "structure"))))


def _map_structure(frame: Frame, site: ast.AST, given: dict[str, Value], arguments: Arguments) -> Value:
    leaves = [frame.heap.leaves(value) for value in arguments.positional[1:]]
    results = calls.call(frame, site, arguments.get(0, "func"), Arguments(leaves, starred=arguments.starred))
    nested = frozenset(replace(k, nest=True) if isinstance(k, Tensor) else k for k in results)
    return (
        nested if is_all(results, Tensor) and not any(t.variable for t in only(results, Tensor)) else UNKNOWN
    )


def _while_loop(frame: Frame, site: ast.AST, given: dict[str, Value], arguments: Arguments) -> Value:
    """The loop variables are tensors, or objects such as a TensorArray, that the body passes on to itself."""
    heap, start = frame.heap, given.get("loop_vars", UNKNOWN)
    sizes = {kind.size for kind in only(start, Tuple)} if is_all(start, Tuple) else set()
    if len(sizes) != 1 or 1 in sizes or frame.facts.dialect.graph:
        elements = heap.leaves(start)
        objects = frozenset(k for k in elements if not isinstance(k, (Python, Array, Tensor)))
        anything = frame.derive([""], [start], history=True, nest=True) | objects
        calls.escape(frame, site, arguments, anything)
        return heap.container(site, anything)
    state = Tuple(site, sizes.pop())
    pattern = ast.Tuple([ast.Name("item")] * state.size)

    def enter(values: Value) -> None:
        for place, item in enumerate(containers.unpack(frame, pattern, values)):
            plain = frozenset(k for k in item if isinstance(k, (Python, Array)))
            made = frame.derive(shared_dtypes(heap, [plain])) if plain else NOTHING
            heap.write(("item", state, place), kept(item - plain) | made)

    enter(start)
    calls.call(frame, site, given.get("cond", NOTHING), Arguments(heap.items(state)))
    enter(calls.call(frame, site, given.get("body", NOTHING), Arguments(heap.items(state))))
    return one(state)


def _cast(frame: Frame, site: ast.AST, given: dict[str, Value], arguments: Arguments) -> Value:
    """A cast to the dtype that a variable has gives the variable itself, in TensorFlow and on the targets."""
    source, dtypes = given.get("x", UNKNOWN), named_dtypes(given.get("dtype", UNKNOWN)) or {""}
    same = [t for t in only(source, Tensor) if any(t.dtype in d or d in t.dtype for d in dtypes)]
    made = frame.derive(dtypes, [source], view=any(t.view for t in same))
    return made | {replace(t, dtype=d) for t in same if t.variable and not t.node for d in dtypes}


def _images(frame: Frame, site: ast.AST, given: dict[str, Value], arguments: Arguments) -> Value:
    """The pixels and the labels of these data sets are bytes."""
    part = frame.heap.tuple((site, "part"), [one(Array("uint8"))] * 2)
    return frame.heap.tuple(site, [part, part])


def _floatx(frame: Frame, site: ast.AST, given: dict[str, Value], arguments: Arguments) -> Value:
    return one(Python("str", "" if frame.facts.mentions("set_floatx") else "float32"))


def _get_value(frame: Frame, site: ast.AST, given: dict[str, Value], arguments: Arguments) -> Value:
    value = given.get("x", UNKNOWN)
    if not is_all(value, Tensor):
        return one(Array())
    return frozenset(Array(t.dtype, source=site) for t in only(value, Tensor))


def _tensor_spec(frame: Frame, site: ast.AST, given: dict[str, Value], arguments: Arguments) -> Value:
    unpacked = arguments.starred or arguments.double_starred
    frame.heap.write(("spec", site), given.get("dtype", UNKNOWN if unpacked else one(DType("float32"))))
    definition = frame.facts.support(frame.facts.table.find("tf.TensorSpec"))  # type: ignore[arg-type]
    return one(SupportObject(definition, True, site)) if definition else UNKNOWN


def _shape(frame: Frame, site: ast.AST, given: dict[str, Value], arguments: Arguments) -> Value:
    dtypes = named_dtypes(given.get("out_type", NONE)) or {"int32"}
    return frame.derive(dtypes, arguments.every(), gradient=False)


def shape_entry(frame: Frame, node: ast.Subscript) -> Value:
    """`tf.shape(x)[i]` of an eager tensor is the Python int `x.shape[i]` in the port."""
    call = node.value
    row = frame.facts.row(call) if isinstance(call, ast.Call) else None
    if row is None or row.name != "tf.shape" or len(call.args) != 1 or call.keywords:  # type: ignore[attr-defined]
        return NOTHING
    subject = frame.facts.values.get(call.args[0], NOTHING)  # type: ignore[attr-defined]
    eager = is_all(subject, Tensor, Array) and not any(t.node for t in only(subject, Tensor))
    whole = isinstance(node.slice, (ast.Constant, ast.UnaryOp))
    return INT if eager and whole and not frame.facts.dialect.graph else NOTHING


def call_tape(frame: Frame, site: ast.AST, tape: Tape, name: str, arguments: Arguments) -> Value:
    if name not in ("gradient", "jacobian", "batch_jacobian"):
        return (
            frame.heap.container(site, one(Tensor(variable=True, frozen=True)))
            if name == "watched_variables"
            else FOREIGN
        )
    sources = arguments.get(1, "sources") or arguments.get(1, "source")
    return _like_sources(frame, site, sources, arguments.get(0, "target"), ())


def _like_sources(
    frame: Frame, site: ast.AST, sources: Value, target: Value, path: tuple[object, ...]
) -> Value:
    found, heap = NOTHING, frame.heap
    for kind in sources:
        place = (site, len(path))
        if kind in path or len(path) > 3:
            continue
        if isinstance(kind, Tuple):
            items = [_like_sources(frame, site, item, target, (*path, kind)) for item in heap.items(kind)]
            found |= heap.tuple(place, items, kind.fields)
        elif isinstance(kind, Container):
            elements = _like_sources(frame, site, heap.contents(kind), target, (*path, kind))
            found |= heap.container(place, elements, kind.type, heap.peek(("keys", kind)))
        elif isinstance(kind, (Tensor, Unknown)):
            dtypes = as_floating({getattr(kind, "dtype", "")})
            nest = getattr(kind, "nest", True)
            # A gradient has a history only if another tape records its computation.
            made = frame.derive(dtypes, [target] if frame.is_taped else [], nest=nest)
            found |= frozenset(replace(k, gradient=True) for k in only(made, Tensor))
    return found if found or not sources or has(sources, Container, Tuple) else UNKNOWN


_SPECIAL = {
    "tf.Variable": _variable,
    "tf.compat.v1.Variable": _variable,
    "tf.compat.v1.get_variable": _get_variable,
    "tf.function": _function,
    "tf.custom_gradient": _custom_gradient,
    "tf.GradientTape": lambda frame, site, given, arguments: one(Tape(site)),
    "tf.nest.flatten": _flatten,
    "tf.nest.map_structure": _map_structure,
    "tf.shape": _shape,
    "tf.cast": _cast,
    "tf.TensorSpec": _tensor_spec,
    **{f"tf.keras.datasets.{name}.load_data": _images for name in ("mnist", "fashion_mnist", "cifar10")},
    "tf.keras.backend.floatx": _floatx,
    "tf.keras.backend.get_value": _get_value,
    "tf.while_loop": _while_loop,
}
