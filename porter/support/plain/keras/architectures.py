"""Models as JSON, in the forms of Keras 2 and Keras 3. No code is stored, and none is run from a config."""

from __future__ import annotations

import inspect
import operator
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from .. import nest
from ..graph.nodes import apply_operator
from .calls import as_shapes, map_leaves, parameters_of
from .identifiers import CUSTOM_OBJECTS, keras_name
from .layer import LayerLogic, Serialized
from .network import Network
from .symbolic import Call, KerasTensor

# What JSON cannot hold, such as a lambda, is saved as a key to this, and so loads in the same process only.
_KEPT: dict[str, Any] = {}
_OWN_MODULES = __name__.partition(".plain.")[0].removesuffix(".support") + "."
LAYER_TABLES: list[Mapping[str, Any]] = []  # searched for built-in classes while a config is read

_OPERATORS = {
    "add": "+",
    "subtract": "-",
    "multiply": "*",
    "truediv": "/",
    "divide": "/",
    "truedivide": "/",
    "pow": "**",
    "power": "**",
    "matmul": "@",
}
# Entries of Keras's configs that only repeat shapes, or choose a kernel.
_DERIVED = frozenset(
    {
        "query_shape",
        "key_shape",
        "value_shape",
        "time_major",
        "use_cudnn",
        "lora_alpha",
        "module",
        "input_shape",
    }
    | {"function_type", "output_shape_type", "output_shape_module", "input_length", "seed", "synchronized"}
)
_ADVICE = "build the model in code, and call load_weights on the file"


@contextmanager
def custom_object_scope(*objects: Mapping[str, Any]) -> Iterator[None]:
    before = dict(CUSTOM_OBJECTS)
    for table in objects:
        CUSTOM_OBJECTS.update(table)
    try:
        yield
    finally:
        if any(objects):
            CUSTOM_OBJECTS.clear()
            CUSTOM_OBJECTS.update(before)


def get_custom_objects() -> dict[str, Any]:
    return CUSTOM_OBJECTS


def register_keras_serializable(package: str = "Custom", name: str | None = None) -> Callable[[Any], Any]:
    def register(thing: Any) -> Any:
        key = f"{package}>{name or thing.__name__}"
        if CUSTOM_OBJECTS.get(thing.__name__) is CUSTOM_OBJECTS.get(key):  # it is new, or defined again
            CUSTOM_OBJECTS.pop(thing.__name__, None)
        CUSTOM_OBJECTS[key] = thing
        CUSTOM_OBJECTS.setdefault(thing.__name__, thing)
        return thing

    return register


def get_registered_name(obj: Any) -> str:
    return next((name for name, thing in CUSTOM_OBJECTS.items() if thing is obj), obj.__name__)


def get_registered_object(name: str, custom_objects: Mapping[str, Any] | None = None) -> Any:
    return {**(custom_objects or {}), **CUSTOM_OBJECTS}.get(name)


def _kept(value: Any) -> str:
    key = next((key for key, kept in _KEPT.items() if kept is value), None) or uuid.uuid4().hex
    _KEPT[key] = value
    return key


def serialize_keras_object(obj: Any) -> Any:
    """Describe a layer, or anything in a layer's config, in what JSON can hold."""
    if obj is None or isinstance(obj, (bool, str, float)):
        return obj
    if isinstance(obj, (int, np.generic)):
        return int(obj) if isinstance(obj, int) else obj.item()
    if isinstance(obj, np.ndarray):
        return {"class_name": "__numpy__", "config": {"value": obj.tolist(), "dtype": obj.dtype.name}}
    if isinstance(obj, slice):
        return {"class_name": "__slice__", "config": {"start": obj.start, "stop": obj.stop, "step": obj.step}}
    if obj is Ellipsis:
        return {"class_name": "__ellipsis__", "config": {}}
    if isinstance(obj, Mapping):
        items = {key: serialize_keras_object(value) for key, value in obj.items()}
        return items | _class_key(obj.kind) if isinstance(obj, Serialized) else items
    if isinstance(obj, (list, tuple)):
        return (tuple if isinstance(obj, tuple) else list)(map(serialize_keras_object, obj))
    if not hasattr(obj, "get_config") or isinstance(obj, type):
        return {
            "class_name": "function",
            "config": getattr(obj, "__name__", type(obj).__name__),
            "kept": _kept(obj),
        }
    described = {"class_name": keras_name(type(obj)), "config": serialize_keras_object(obj.get_config())}
    if isinstance(obj, LayerLogic):
        if "input_layers" in described["config"] and described["class_name"] == "Model":
            described["class_name"] = "Functional"
        if hasattr(obj, "get_layer") and (built := obj.get_build_config()):
            described["build_config"] = serialize_keras_object(built)
    return described | _class_key(type(obj))


def _class_key(kind: type) -> dict[str, str]:
    """Let this process find a class again with no table and no custom_objects."""
    if not kind.__module__.startswith(_OWN_MODULES):
        return {"kept": _kept(kind)}
    return {"built_in": _kept(kind)} if issubclass(kind, LayerLogic) else {}


def _custom(described: Mapping[str, Any], name: str) -> Any:
    for key in (described.get("registered_name"), name, name.rpartition(">")[2]):
        if key in CUSTOM_OBJECTS:
            return CUSTOM_OBJECTS[key]
    return _KEPT.get(described.get("kept", ""))


def _layer_class(described: Mapping[str, Any]) -> Any:
    name, remembered = described["class_name"], _KEPT.get(described.get("built_in", ""))
    return next((table[name] for table in LAYER_TABLES if name in table), remembered)


def decoded(host: Any, value: Any) -> Any:
    """Turn the descriptions in a config into objects. Those of built-in initializers and the like stay."""
    if isinstance(value, (list, tuple)):
        return type(value)(decoded(host, item) for item in value)
    if isinstance(value, Serialized) or not isinstance(value, Mapping):
        return value
    name, config = value.get("class_name"), value.get("config", value.get("items"))
    if name is None:
        return {key: decoded(host, item) for key, item in value.items()}
    if name == "__tuple__":
        return tuple(decoded(host, config["value"] if isinstance(config, Mapping) else config))
    if name in ("__numpy__", "__tensor__"):
        return np.array(config["value"], config["dtype"])
    if name == "__slice__":
        return slice(*(decoded(host, config[key]) for key in ("start", "stop", "step")))
    if name == "__ellipsis__":
        return Ellipsis
    if name == "TensorShape":
        return config and tuple(config)
    if name == "function":
        return _custom(value, config) or config
    if name == "__lambda__":
        raise ValueError(f"the model has a Lambda saved as bytecode, which is never run: {_ADVICE}")
    if name.endswith("Policy"):
        return config["name"]
    if _layer_class(value) or _custom(value, name):
        return deserialize(host, value)
    return {**value, "config": decoded(host, config)}


def _accepted(kind: type) -> set[str]:
    names: set[str] = set()
    for base in kind.__mro__:
        if inspect.isfunction(init := vars(base).get("__init__")):
            names |= set(parameters_of(init).defaults)
            if not parameters_of(init).takes_any:
                break
    return names


def _arguments(host: Any, kind: type, name: str, config: Mapping[str, Any]) -> dict[str, Any]:
    if name == "Lambda" and config.get("function_type") == "lambda":
        raise ValueError(f"the model has a Lambda saved as bytecode, which is never run: {_ADVICE}")
    arguments = {key: decoded(host, value) for key, value in config.items()}
    if name == "Lambda":
        arguments.pop("output_shape", None)
        if isinstance(function := arguments["function"], str):
            if function not in CUSTOM_OBJECTS:
                raise ValueError(f"a Lambda calls {function!r}: name it in custom_objects, or {_ADVICE}")
            arguments["function"] = CUSTOM_OBJECTS[function]
    if issubclass(kind, LayerLogic) and kind.__module__.startswith(host.package):
        for key in set(arguments) - _accepted(kind):
            if arguments.pop(key) and key not in _DERIVED:
                raise NotImplementedError(f"{name}({key}={config[key]!r}) is not ported")
    return arguments


def deserialize(host: Any, described: Mapping[str, Any]) -> Any:
    if isinstance(described, Serialized):
        return described.kind.from_config(described["config"])
    name, config = described["class_name"], described["config"]
    if (kind := _custom(described, name) or _layer_class(described)) is None:
        raise ValueError(f"the class {name!r} is unknown: name it in custom_objects, or {_ADVICE}")
    if hasattr(kind, "get_layer") and (isinstance(config, list) or "layers" in config):
        return kind.from_config(config)
    arguments = _arguments(host, kind, name, config)
    return kind.from_config(arguments) if hasattr(kind, "from_config") else kind(**arguments)


def build_as_saved(host: Any, model: Any, described: Mapping[str, Any]) -> None:
    shape = decoded(host, described.get("build_config") or {}).get("input_shape")
    if shape is not None and not model.built:
        model.compute_output_shape(as_shapes(shape))


def _operation(call: Call) -> tuple[dict[str, Any], tuple[Any, ...]]:
    if call.kind == "binary":
        return {"class_name": "Operator", "config": {}}, call.args[-3:]
    if call.kind == "getitem":
        return {"class_name": "GetItem", "module": "keras.src.ops", "config": {}}, call.args
    return {
        "class_name": "Operation",
        "config": {"function": serialize_keras_object(call.function)},
    }, call.args


def network_config(network: Network) -> dict[str, Any]:
    entries: dict[int, dict[str, Any]] = {}
    places: dict[int, list[Any]] = {}
    for number, call in enumerate(network.steps):
        described = serialize_keras_object(call.layer) if call.layer else _operation(call)[0]
        name = call.layer.name if call.layer else f"{call.kind}:{number}"
        entries[id(call.layer or call)] = {**described, "name": name, "inbound_nodes": []}

    def encoded(value: Any) -> Any:
        if not isinstance(value, KerasTensor):
            return serialize_keras_object(value)
        if id(value) not in places:
            raise NotImplementedError(
                "a model that starts in the middle of another one cannot be saved whole"
            )
        return {"class_name": "__keras_tensor__", "config": {"keras_history": places[id(value)]}}

    for call in network.calls:
        entry = entries[id(call.layer or call)]
        for place, output in enumerate(nest.flatten(call.outputs)):
            places[id(output)] = [entry["name"], len(entry["inbound_nodes"]), place]
        if call.inputs():
            args = call.args if call.layer else _operation(call)[1]
            entry["inbound_nodes"].append(_encode_nest(encoded, {"args": list(args), "kwargs": call.kwargs}))
    ends = nest.map_structure(lambda value: places[id(value)], {"in": network.input, "out": network.output})
    config = {"layers": list(entries.values()), "input_layers": ends["in"], "output_layers": ends["out"]}
    extras = [{"value": places[id(value)], "metric": name} for value, name in network.extras]
    return {**config, "extras": extras} if extras else config


def _encode_nest(encoded: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _encode_nest(encoded, item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        items = [_encode_nest(encoded, item) for item in value]
        return items if isinstance(value, list) else {"class_name": "__tuple__", "config": {"value": items}}
    return encoded(value)


def _is_reference(value: Any) -> bool:
    return (
        isinstance(value, (list, tuple))
        and len(value) in (3, 4)
        and isinstance(value[0], str)
        and isinstance(value[1], int)
    )


def _map_references(function: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, Mapping):
        if value.get("class_name") == "__keras_tensor__":
            return function(value["config"]["keras_history"])
        return {key: _map_references(function, item) for key, item in value.items()}
    if _is_reference(value):
        return function(value)
    return [_map_references(function, item) for item in value] if isinstance(value, (list, tuple)) else value


def _references(value: Any) -> list[Any]:
    found: list[Any] = []
    _map_references(found.append, value)
    return found


def _as_call(node: Any) -> dict[str, Any]:
    """Bring a call in Keras 2's form, where each input carries the keywords, to Keras 3's."""
    if isinstance(node, Mapping) and "args" in node:
        return dict(node)
    keywords: Any = next((each[3] for each in _references(node) if len(each) == 4), {})
    inputs = _map_references(lambda each: list(each[:3]), node)
    single = isinstance(inputs, list) and len(inputs) == 1
    return {"args": inputs if single else [inputs], "kwargs": keywords}


def _function_of(host: Any, entry: Mapping[str, Any]) -> Any:
    name, config = entry["class_name"], entry["config"]
    if name == "Operator":
        return apply_operator
    if name == "Operation":
        if isinstance(function := decoded(host, config["function"]), str):
            raise ValueError(f"the model applies {function!r} outside a layer, which is not saved: {_ADVICE}")
        return lambda *args, **kwargs: Call(None, args, kwargs).inputs()[0].defer(function, args, kwargs)
    if name not in ("TFOpLambda", "SlicingOpLambda") and ".ops" not in (entry.get("module") or ""):
        return deserialize(host, entry)
    operation = config.get("function", name).rpartition(".")[2].lower()
    if operation == "getitem":
        return lambda x, key=None, slice_spec=None: operator.getitem(
            x, _index(key if slice_spec is None else slice_spec)
        )
    if operation not in _OPERATORS:
        raise ValueError(f"the model applies {config.get('function', name)!r} outside a layer: {_ADVICE}")
    return lambda x, y, name=None: apply_operator(x, _OPERATORS[operation], y)


def _index(key: Any) -> Any:
    if isinstance(key, (list, tuple)):
        return tuple(map(_index, key))
    return slice(key["start"], key["stop"], key["step"]) if isinstance(key, Mapping) else key


def connect(host: Any, config: Mapping[str, Any]) -> list[Any]:
    """Make and call the layers of a functional model. Return its inputs, outputs and extras."""
    functions = {
        entry.get("name") or entry["config"]["name"]: _function_of(host, entry) for entry in config["layers"]
    }
    calls = {
        name: list(map(_as_call, entry["inbound_nodes"])) for name, entry in zip(functions, config["layers"])
    }
    results: dict[str, list[Any]] = {name: [] if calls[name] else [functions[name].output] for name in calls}
    ends = [config["input_layers"], config["output_layers"], config.get("extras", [])]
    # Keras counts a nested model's own graph as its first call.
    mentions = _references([list(calls.values()), ends])
    first = {name: min((each[1] for each in mentions if each[0] == name), default=0) for name in calls}

    def value(reference: Any) -> Any:
        name, call, place = reference[:3]
        if name == "_CONSTANT_VALUE":
            return place
        return nest.flatten(results[name][call - first[name]])[place]

    def ready(call: Any) -> bool:
        return all(
            name not in calls or number - first[name] < len(results[name])
            for name, number, *_ in _references(call)
        )

    while any(calls.values()):
        names = [name for name, waiting in calls.items() if waiting and ready(waiting[0])]
        if not names:
            raise ValueError("the layers of the saved model depend on each other in a circle")
        for name in names:
            call = decoded(host, _map_references(value, calls[name].pop(0)))
            results[name].append(functions[name](*call["args"], **call["kwargs"]))
    return decoded(host, _map_references(value, ends))


def clone_model(
    model: Any, input_tensors: Any = None, clone_function: Callable[[Any], Any] | None = None
) -> Any:
    """The same architecture, with new layers and new weights."""
    if hasattr(model, "pop"):
        entry = [model._entry] if model._entry is not None else []
        entry = nest.flatten(input_tensors) if input_tensors is not None else [_new_input(x) for x in entry]
        layers = [(clone_function or _cloned)(layer) for layer in model.layers]
        return _built_in(model)([*entry, *layers], name=model.name)
    if (network := model._layer_graph) is None:
        return type(model).from_config(model.get_config())
    inputs = list(map(_new_input, network.inputs)) if input_tensors is None else nest.flatten(input_tensors)
    values = {id(old): new for old, new in zip(network.inputs, inputs)}
    twins = {
        id(call.layer): (clone_function or _cloned)(call.layer)
        for call in network.steps
        if call.layer and call.inputs()
    }
    for call in network.calls:
        if sources := call.inputs():
            args, kwargs = map_leaves(lambda x: values.get(id(x), x), (call.args, call.kwargs))
            if call.layer:
                outputs = twins[id(call.layer)](*args, **kwargs)
            else:
                outputs = values[id(sources[0])].defer(call.function, args, kwargs)
            values.update(zip(map(id, nest.flatten(call.outputs)), nest.flatten(outputs)))
    ends = nest.map_structure(lambda x: values[id(x)], (network.input, network.output))
    twin = _built_in(model)(*ends, name=model.name)
    for value, name in network.extras:
        twin._add_symbolic(values[id(value)], name)
    return twin


def _built_in(model: Any) -> Any:
    return next(kind for kind in type(model).__mro__ if kind.__module__.startswith(model._host.package))


def _new_input(value: KerasTensor) -> KerasTensor:
    layer = value.origin.layer
    return type(layer)(batch_shape=value.shape, dtype=value.dtype, name=layer.name).output


def _cloned(layer: Any) -> Any:
    is_graph = getattr(layer, "_layer_graph", None) is not None or hasattr(layer, "pop")
    return clone_model(layer) if is_graph else type(layer).from_config(layer.get_config())
