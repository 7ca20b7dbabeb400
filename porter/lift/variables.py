"""`get_variable` spelled as a plain `tf.Variable` call, and how code reaches a variable."""

from __future__ import annotations

import ast

from porter.lift import moves, names
from porter.lift.effects import has_effect
from porter.lift.errors import Refusal, shown
from porter.lift.index import Index
from porter.lift.known import known, known_text
from porter.lift.model import Graph, Value
from porter.lift.origins import origin, origins, returned
from porter.lift.sizes import moved

_FILLERS = {"keras.initializers.Zeros": "zeros", "keras.initializers.Ones": "ones"}


def names_matter(index: Index) -> bool:
    """Whether a variable may be found again by its name, or its name be seen."""
    if names.uses(index, "train.Saver", "get_variable_scope", "AUTO_REUSE"):
        return True
    for node in (*index.all(ast.keyword), *index.all(ast.Attribute)):
        parent = index.parents[node]
        if isinstance(node, ast.keyword):
            if node.arg in ("reuse", "template") and index.api(parent):
                return True
        elif (
            node.attr == "reuse_variables"  # type: ignore[attr-defined]
            or (node.attr == "name" and not (index.key(node) or index.imported(node)))  # type: ignore[attr-defined]
            or (
                isinstance(parent, ast.Call)
                and index.api(node) in names.LISTINGS
                and len(parent.args) + len(parent.keywords) > (index.api(node) == "get_collection")
            )
        ):
            return True
    return False


def spelling(graph: Graph, value: Value, place: ast.AST) -> str | None:
    """How code at `place`, or in the scope `place`, reaches a value that stays where it was made."""
    index = graph.index
    scope = place if isinstance(place, (ast.Module, ast.FunctionDef)) else index.scope(place)
    if value.derived:
        texts = [spelling(graph, base, place) for base in value.derived[1]]
        return value.derived[0].format(*texts) if all(texts) else None
    for key, suffix in [(value.key, "")] * (
        graph.values.get(value.key) is value or value.key in graph.objects
    ) + value.places:
        if isinstance(place, ast.ClassDef) and key[0] is place:
            return f"self.{key[1]}{suffix}"
        if text := index.spell(key, scope):
            return text + suffix
    return None


def spell(graph: Graph, value: Value, place: ast.AST) -> str:
    if text := spelling(graph, value, place):
        return text
    for base in value.derived[1] if value.derived else ():
        spell(graph, base, place)
    for key in (value.key, *(key for key, _ in value.places)):
        if graph.index.class_of(key[0]) and graph.index.stores(key):
            moves.promote(graph.index, graph.index.stores(key)[0], key)
    raise Refusal(place, f"`{value.label}`, which cannot be reached from here")


def variable_arguments(call: ast.Call) -> dict[str, ast.expr]:
    return names.arguments(call, "name shape dtype initializer regularizer trainable", "use_resource")


def inherited(graph: Graph, call: ast.Call, setting: str) -> tuple[ast.expr | None, str]:
    """The initializer or regularizer of a `get_variable` call or of its scope, and its code at the call."""
    index, own = graph.index, variable_arguments(call).get(setting)
    if own is not None and known(graph, own) is not None:
        return own, index.code(own)
    node = inherited_default(graph, setting)
    return node, code_at(index, node, call) if node else ""


def inherited_default(graph: Graph, setting: str) -> ast.expr | None:
    node = graph.built.names.scope.defaults.get(setting)
    return None if node is None or known(graph, node) is None else node


def code_at(index: Index, setting: ast.expr, place: ast.AST) -> str:
    """The code of a scope's setting, for a call inside the scope."""
    if has_effect(index, setting):
        moves.hoist(index, setting, "initializer")
    is_near = index.function(setting) is index.function(place) and setting.lineno < place.lineno  # type: ignore[attr-defined]
    if not (text := index.code(setting) if is_near else _far_code(index, setting, place)):
        raise Refusal(setting, f"a scope's {shown(setting)}, which cannot be reached where it is used")
    return text


def _far_code(index: Index, node: ast.expr, place: ast.AST) -> str | None:
    node = origin(index, node)  # type: ignore[assignment]
    if not (isinstance(node, ast.Call) and index.api(node)) or has_effect(index, node):
        return moved(index, node, place)
    parts = [node.func, *node.args, *(item.value for item in node.keywords)]
    changes = {part: moved(index, part, place) for part in parts}
    return index.source_of[node].code(node, changes) if all(changes.values()) else None  # type: ignore[arg-type]


def plain_variable(graph: Graph, call: ast.Call, name: str | None) -> str:
    """The `tf.Variable` call that makes what a `get_variable` call does."""
    index, given = graph.index, variable_arguments(call)
    tf, code = index.tf(call), {parameter: index.code(value) for parameter, value in given.items()}
    initializer, first = inherited(graph, call, "initializer")
    is_single = "dtype" not in given or index.api(origin(index, given["dtype"])) == "float32"
    is_single = is_single or known_text(graph, given["dtype"]) in ("float", "float32")
    if any(has_effect(index, value) for value in given.values() if value is not initializer):
        raise Refusal(call, "`get_variable` with arguments that have an effect")
    if "shape" not in given:
        if initializer is None or _is_initializer(index, initializer):
            raise Refusal(call, "`get_variable` with no shape")
        value = first
    else:
        shape = f"[{code['shape']}]" if type(known(graph, given["shape"])) is int else code["shape"]
        dtype = "" if is_single else f", dtype={code['dtype']}"
        if initializer:
            value = _first_value(graph, initializer, first, shape, dtype)
        elif is_single:
            value = f"{tf}.lifted.glorot_uniform({shape})"
        elif index.api(given["dtype"]) == "float64":
            value = f"{tf}.glorot_uniform_initializer()({shape}{dtype})"
        else:
            raise Refusal(call, "a variable of another dtype with no initializer")
    is_trained = "trainable" not in given or moves.constant(given["trainable"]) is True
    rest = ([] if is_trained else [f"trainable={code['trainable']}"]) + (
        [f"full_name={name!r}"] if name else []
    )
    return f"{tf}.Variable({', '.join([value, *rest])})"


def _first_value(graph: Graph, initializer: ast.expr, text: str, shape: str, dtype: str) -> str:
    index = graph.index
    name, tf = index.api(initializer), index.tf(initializer)
    if text == f"{tf}.glorot_uniform_initializer()" and not dtype:
        return f"{tf}.lifted.glorot_uniform({shape})"
    if name in _FILLERS:
        return f"{tf}.{_FILLERS[name]}({shape}{dtype})"
    if (
        name == "constant_initializer"
        and isinstance(initializer, ast.Call)
        and text == index.code(initializer)
    ):
        value = names.arguments(initializer, "value", "dtype").get("value", ast.Constant(0))
        if (fill := moves.constant(value)) in (0, 1):
            return f"{tf}.{'ones' if fill else 'zeros'}({shape}{dtype})"
        if isinstance(fill, float) and not dtype:
            return f"{tf}.fill({shape}, {fill!r})"
        return f"{tf}.lifted.first_value({index.code(value)}, {shape}{dtype})"
    if name and not isinstance(initializer, ast.Call):
        return f"{text}()({shape}{dtype})"
    own = _own_function(index, initializer)
    if isinstance(own, (ast.FunctionDef, ast.Lambda)) and (
        own.args.kwarg or "dtype" in [p.arg for p in own.args.args]
    ):
        more = ", partition_info=None" * (
            "partition_info" in [p.arg for p in own.args.args][: -len(own.args.defaults) or None]
        )
        dtype = dtype or f", dtype={tf}.float32"
        return f"{tf}.cast({moves.as_operand(initializer, text)}({shape}{dtype}{more}){dtype})"
    if not _is_initializer(index, initializer):
        raise Refusal(initializer, f"the initializer {shown(initializer)}, which may be of any kind")
    return f"{text}({shape}{dtype or (f', dtype={tf}.float32' if 'dtype' in text else '')})"


def _own_function(index: Index, node: ast.AST) -> ast.AST:
    """The definition that an expression stands for, also as the one result of a factory."""
    made = origin(index, node)
    if (factory := index.callee(made)) and len(results := returned(index, factory)) == 1:
        is_sure = not factory.decorator_list and isinstance(factory.body[-1], ast.Return)
        made = results[0] if is_sure else made
    return index.definitions.get(index.key(made)) or made


def _is_initializer(index: Index, node: ast.AST, depth: int = 0) -> bool:
    if depth > 6:
        return False
    function = index.callee(node) or (isinstance(node, ast.Call) and origin(index, node.func))
    if isinstance(function, (ast.FunctionDef, ast.Lambda)):
        given: list[ast.expr] | None = returned(index, function)
    elif isinstance(node, ast.IfExp):
        given = [node.body, node.orelse]
    elif not (given := origins(index, node)):
        return isinstance(node, ast.Call) and "nitializer" in index.api(node)
    return bool(given) and all(_is_initializer(index, value, depth + 1) for value in given or ())


def penalty(graph: Graph, regularizer: ast.expr, text: str, variable: str) -> str:
    """The code of a regularizer's loss."""
    index, made = graph.index, origin(graph.index, regularizer)
    if index.api(made) == "keras.regularizers.L2" and isinstance(made, ast.Call) and len(made.args) == 1:
        scale, is_halved = made.args[0], False
        if (
            isinstance(scale, ast.BinOp)
            and isinstance(scale.op, ast.Mult)
            and moves.constant(scale.left) == 0.5
        ):
            scale, is_halved = scale.right, True
        if is_halved and made is regularizer and text == index.code(made):
            return f"{moves.as_operand(scale, index.code(scale))} * {index.tf(made)}.nn.l2_loss({variable})"
    if text == index.code(regularizer) and (loss := moves.applied(index, regularizer, variable)):
        return loss
    return f"{moves.as_operand(regularizer, text)}({variable})"
