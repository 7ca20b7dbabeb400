"""Argument scopes, and slim's ways to make, find and restore variables."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ...bundles import BundleReader
from ...graph.graphs import GraphKeys, get_default_graph
from ...graph.nodes import Node
from ...graph.savers import Saver
from ...graph.scopes import VariableScope, get_variable
from ...graph.variables import VariableNode
from ...logs import log_warning

_ARG_SCOPES: list[dict[Any, dict[str, Any]]] = [{}]


def add_arg_scope(func: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(func)
    def with_defaults(*args: Any, **kwargs: Any) -> Any:
        return func(*args, **(_ARG_SCOPES[-1].get(func, {}) | kwargs))

    vars(with_defaults)["scoped_function"] = func
    return with_defaults


def has_arg_scope(func: Any) -> bool:
    return hasattr(func, "scoped_function")


def current_arg_scope() -> dict[Any, dict[str, Any]]:
    return _ARG_SCOPES[-1]


@contextmanager
def arg_scope(list_ops_or_scope: Any, **kwargs: Any) -> Iterator[Any]:
    if isinstance(list_ops_or_scope, dict):
        if kwargs:
            raise ValueError("an arg_scope that is used again takes no keywords")
        scope = dict(list_ops_or_scope)
    else:
        scope = dict(_ARG_SCOPES[-1])
        for function in list_ops_or_scope:
            if not has_arg_scope(function):
                raise ValueError(f"{function} is not decorated with @add_arg_scope")
            scope[function.scoped_function] = scope.get(function.scoped_function, {}) | kwargs
    _ARG_SCOPES.append(scope)
    try:
        yield scope
    finally:
        _ARG_SCOPES.pop()


@add_arg_scope
def slim_variable(
    name: str,
    shape: Any = None,
    dtype: Any = None,
    initializer: Any = None,
    regularizer: Any = None,
    trainable: bool = True,
    collections: Any = None,
    caching_device: Any = None,
    device: Any = None,
    partitioner: None = None,
    custom_getter: Any = None,
    use_resource: bool | None = None,
) -> Node:
    keys = [GraphKeys.GLOBAL_VARIABLES] if collections is None else collections
    getter: Any = {"partitioner": partitioner, "custom_getter": custom_getter}
    return get_variable(name, shape, dtype, initializer, regularizer, trainable, keys, **getter)


@add_arg_scope
def model_variable(
    name: str,
    shape: Any = None,
    dtype: Any = "float32",
    initializer: Any = None,
    regularizer: Any = None,
    trainable: bool = True,
    collections: Any = None,
    **options: Any,
) -> Node:
    keys = [*(collections or ()), GraphKeys.GLOBAL_VARIABLES, GraphKeys.MODEL_VARIABLES]
    options.update(initializer=initializer, regularizer=regularizer, trainable=trainable, collections=keys)
    return slim_variable(name, shape=shape, dtype=dtype, **options)


def local_variable(initial_value: Any, validate_shape: bool = True, name: str | None = None) -> Node:
    return VariableNode(initial_value, False, [GraphKeys.LOCAL_VARIABLES], validate_shape, name=name)


def add_model_variable(var: Node) -> None:
    if var not in get_model_variables():
        get_default_graph().add_to_collection(GraphKeys.MODEL_VARIABLES, var)


def get_variables(
    scope: Any = None, suffix: str | None = None, collection: str = GraphKeys.GLOBAL_VARIABLES
) -> list[Node]:
    pattern = scope.name if isinstance(scope, VariableScope) else scope
    if suffix is not None:
        pattern = f"{pattern or ''}.*{suffix}{'' if ':' in suffix else ':'}"
    return get_default_graph().get_collection(collection, pattern)


def get_model_variables(scope: Any = None, suffix: str | None = None) -> list[Node]:
    return get_variables(scope, suffix, GraphKeys.MODEL_VARIABLES)


def get_local_variables(scope: Any = None, suffix: str | None = None) -> list[Node]:
    return get_variables(scope, suffix, GraphKeys.LOCAL_VARIABLES)


def get_trainable_variables(scope: Any = None, suffix: str | None = None) -> list[Node]:
    return get_variables(scope, suffix, GraphKeys.TRAINABLE_VARIABLES)


def get_variables_by_suffix(suffix: str, scope: Any = None) -> list[Node]:
    return get_variables(scope, suffix)


def get_variables_by_name(given_name: str, scope: Any = None) -> list[Node]:
    return get_variables(scope, f"/{given_name}:|^{given_name}:")


def get_unique_variable(var_op_name: str) -> Node:
    for variable in get_variables(var_op_name):
        if variable.op.name == var_op_name:
            return variable
    raise ValueError(f"there is no variable {var_op_name}")


def get_variables_to_restore(include: Any = None, exclude: Any = None) -> list[Node]:
    found = get_variables() if include is None else [v for scope in include for v in get_variables(scope)]
    excluded = {variable for scope in exclude or () for variable in get_variables(scope)}
    return [variable for variable in found if variable not in excluded]


def filter_variables(
    var_list: Any, include_patterns: Any = None, exclude_patterns: Any = None, reg_search: bool = True
) -> list[Node]:
    def matches(variable: Node, patterns: Any) -> bool:
        return any((re.search if reg_search else re.match)(pattern, variable.name) for pattern in patterns)

    kept = [v for v in var_list if include_patterns is None or matches(v, include_patterns)]
    return [variable for variable in kept if not matches(variable, exclude_patterns or ())]


def assign_from_checkpoint_fn(
    model_path: Any, var_list: Any, ignore_missing_vars: bool = False, reshape_variables: bool = False
) -> Any:
    if not var_list:
        raise ValueError("var_list cannot be empty")
    by_name = (
        var_list if isinstance(var_list, dict) else {variable.op.name: variable for variable in var_list}
    )
    if ignore_missing_vars:
        with BundleReader(model_path) as reader:
            for name in sorted(by_name.keys() - reader.shapes.keys()):
                log_warning("Variable %s missing in checkpoint %s", name, model_path)
            by_name = {name: variable for name, variable in by_name.items() if name in reader.shapes}
    return (
        functools.partial(Saver(by_name, reshape_variables).restore, save_path=model_path)
        if by_name
        else None
    )


def analyze_vars(variables: Any, print_info: bool = False) -> tuple[int, int]:
    lines = ["---------", "Variables: name (type shape) [size]", "---------"]
    total = total_bytes = 0
    for variable in variables:
        dtype, size = variable.backend.dtype_name(variable.dtype), variable.shape.num_elements() or 0
        length = size * max(int(re.sub(r"\D", "", dtype) or 8) // 8, 1)
        total, total_bytes = total + size, total_bytes + length
        shape = "x".join(map(str, variable.shape))
        lines.append(f"{variable.name} ({dtype}_ref {shape}) [{size}, bytes: {length}]")
    if print_info:
        print(
            *lines, f"Total size of variables: {total}", f"Total bytes of variables: {total_bytes}", sep="\n"
        )
    return total, total_bytes


def collect_named_outputs(collections: Any, alias: str, outputs: Node) -> Node:
    if collections:
        vars(outputs).setdefault("aliases", []).append(alias.removesuffix("/"))
        get_default_graph().add_to_collections(collections, outputs)
    return outputs


def convert_collection_to_dict(collection: str, clear_collection: bool = False) -> dict[str, Node]:
    graph = get_default_graph()
    outputs = graph.get_collection(collection)
    if clear_collection:
        graph.clear_collection(collection)
    return {alias: node for node in outputs for alias in vars(node).get("aliases") or [node.op.name]}


def last_dimension(shape: Any, min_rank: int = 1) -> int:
    if len(shape) < min_rank or shape[-1] is None:
        raise ValueError(f"the shape {shape} must have rank {min_rank} or more, and a known last size")
    return int(shape[-1])


def conv_output_length(
    input_length: Any, filter_size: int, padding: str, stride: int, dilation: int = 1
) -> Any:
    if input_length is None:
        return None
    reach = (filter_size - 1) * dilation
    return -(-(input_length + {"same": 0, "valid": -reach, "full": reach}[padding]) // stride)
