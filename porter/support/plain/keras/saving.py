"""Saves and loads weights and whole models, in Keras's own files. A load changes every weight or none."""

from __future__ import annotations

import json
import os
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ..checkpoint_state import update_checkpoint_state
from ..damage import BadFileError
from ..files import local_path
from ..keras_files import KerasFile, is_keras_file, write_keras_archive, write_legacy_h5, write_weights_h5
from ..messages import parse_message
from . import architectures
from .architectures import decoded, serialize_keras_object
from .identifiers import CUSTOM_OBJECTS, keras_name
from .members import Members, assign_keras_value, is_metric, keras_shape, keras_value
from .settings import is_keras3, snake_case

_IN_FOLDER = "model.keras"  # what stands in a folder in place of a SavedModel
_TOP_LEVEL = "top_level_model_weights"
Pairs = list[tuple[Any, str]]  # each weight, with its path in the file


def _own(layer: Any) -> list[Any]:
    return layer._own_weights(True) + layer._own_weights(False)


def _owners(model: Any, keras3: bool) -> dict[str, list[Any]]:
    """Each layer's own weights, by the path of attributes at which that version of Keras first meets it."""
    found: dict[str, list[Any]] = {}
    seen: set[int] = set()

    def visit(value: Any, path: str) -> None:
        if isinstance(value, Members) and not is_metric(value):
            if id(value) not in seen:
                seen.add(id(value))
                found[path] = _own(value)
                held = dict(value._keras.attributes)
                if hasattr(value, "get_layer"):
                    held.pop("_layers" if getattr(value, "_lists_layers", False) else "", None)
                    held["layers"] = value._sublayers()
                for name in sorted(held, reverse=not keras3):
                    visit(held[name], f"{path}/{name}".lstrip("/"))
        elif isinstance(value, (list, tuple, dict)):
            counts: Counter[str] = Counter()
            for item in value.values() if isinstance(value, dict) else value:
                nested = isinstance(item, (list, tuple, dict))
                if keras3 or (id(item) not in seen and not nested):
                    kind = "container" if nested else _kind(item)
                    visit(item, f"{path}/{kind}_{counts[kind]}" if counts[kind] else f"{path}/{kind}")
                    counts[kind] += 1

    visit(model, "")
    return found


def _kind(layer: Any) -> str:
    name = keras_name(type(layer))
    return "functional" if name == "Model" else snake_case(name)


def _plain(path: str) -> str:
    """The versions differ in which attributes are private, and in their name for a model's layers."""
    path = path.replace("\\", "/").replace("_layer_checkpoint_dependencies", "layers")
    return "/".join(part.lstrip("_") for part in path.split("/"))


def _by_attribute(model: Any, file: KerasFile, lenient: bool) -> Pairs:
    stored = {_plain(owner): owner for path in file.shapes if (owner := _owner_of(path)) is not None}
    layouts = [{_plain(k): v for k, v in _owners(model, keras3).items() if v} for keras3 in (True, False)]
    owners = max(layouts, key=lambda layout: len(layout.keys() & stored.keys()))
    pairs: Pairs = []
    for owner, weights in owners.items():
        paths = file.variables_at(stored[owner]) if owner in stored else []
        pairs += _paired(model, file, owner or model.name, weights, paths, lenient)
    for owner in stored.keys() - owners.keys():
        if not lenient and not _is_training_state(model, stored[owner]):
            raise BadFileError(file.path, f"it has weights for {owner}, which the model lacks")
    return pairs


def _owner_of(path: str) -> str | None:
    owner, found, _ = f"/{path}".rpartition("/vars/")
    return owner.lstrip("/") if found else None


def _is_training_state(model: Any, owner: str) -> bool:
    if any(word in owner for word in ("optimizer", "metrics", "_tracker", "seed_generator")):
        return True
    held = getattr(model, owner.partition("/")[0], None)
    return is_metric(held) or hasattr(held, "apply_gradients")


def _listed(layer: Any) -> list[Any]:
    return layer.trainable_weights + layer.non_trainable_weights


def _by_layer(model: Any, file: KerasFile, lenient: bool, by_name: bool) -> Pairs:
    stored = {name: paths for name, paths in file.layer_weights().items() if paths}
    own = stored.pop(_TOP_LEVEL, [])
    layers = [layer for layer in model.layers if _listed(layer)]
    if by_name:
        matches = [(layer, stored[layer.name]) for layer in layers if layer.name in stored]
    elif len(layers) == len(stored):
        matches = list(zip(layers, stored.values()))
    else:
        names = [layer.name for layer in layers]
        raise BadFileError(
            file.path, f"it has weights for the layers {list(stored)}, but the model has {names}"
        )
    pairs = _paired(model, file, model.name, _own(model), own, lenient) if own or not by_name else []
    for layer, paths in matches:
        pairs += _paired(model, file, layer.name, _listed(layer), paths, lenient)
    return pairs


def _paired(
    model: Any, file: KerasFile, owner: str, weights: list[Any], paths: list[str], lenient: bool
) -> Pairs:
    faults, pairs = [], []
    if len(weights) != len(paths):
        faults.append(f"it has {len(paths)} weights for {owner}, which needs {len(weights)}")
    else:
        for weight, path in zip(weights, paths):
            if keras_shape(weight) == file.shapes[path]:
                pairs.append((weight, path))
            else:
                wanted = f"{model._host.name_of(weight)} of {owner} has {keras_shape(weight)}"
                faults.append(f"{path} has shape {file.shapes[path]}, but {wanted}")
    if faults and not lenient:
        raise BadFileError(file.path, faults[0], "build the model as it was when it was saved")
    for fault in faults:
        warnings.warn(f"{file.path}: {fault}, so it is skipped", stacklevel=2)
    return pairs


def _optimizer_variables(model: Any) -> list[Any]:
    variables = getattr(model.optimizer, "variables", [])
    return list(variables if isinstance(variables, (list, tuple)) else variables())


def _optimizer_pairs(model: Any, file: KerasFile) -> Pairs:
    paths = file.optimizer_weights() if file.legacy else file.variables_at("optimizer")
    if model.optimizer is None or not paths:
        return []
    variables = _optimizer_variables(model)
    if [tuple(variable.shape) for variable in variables] == [file.shapes[path] for path in paths]:
        return list(zip(variables, paths))
    if len(paths) > 2:
        counts = f"{len(paths)} variables, and the model's has {len(variables)}"
        warnings.warn(
            f"{file.path}: the optimizer starts afresh, as the saved one has {counts}", stacklevel=2
        )
    return []


def _restore(model: Any, file: KerasFile, pairs: Pairs) -> None:
    values = [file.read(path) for _, path in pairs]
    for (weight, _), value in zip(pairs, values):
        assign_keras_value(model._host, weight, value)
    for layer in model._all_layers():
        if hasattr(layer, "finalize_state"):
            layer.finalize_state()


def _require_built(model: Any) -> None:
    if not model.built and not model.weights:
        raise ValueError(f"the model {model.name!r} has no weights yet: call it, or its build(), first")


def load_weights(model: Any, filepath: Any, skip_mismatch: bool, by_name: bool) -> Any:
    path = local_path(filepath)
    if os.path.isdir(path) and not os.path.exists(f"{path}.index"):
        inside = os.path.join(path, _IN_FOLDER)
        path = inside if os.path.exists(inside) else os.path.join(path, "variables", "variables")
    if not is_keras_file(path):
        if path.endswith((".h5", ".hdf5", ".keras")) and not os.path.exists(f"{path}.index"):
            raise FileNotFoundError(f"there is no file {path}")
        if by_name or skip_mismatch:
            raise ValueError(f"{path}: by_name and skip_mismatch need a file of Keras's own")
        return model._host.checkpoint(model).read(path).assert_nontrivial_match()
    _require_built(model)
    with KerasFile(path) as file:
        if file.legacy:
            _restore(model, file, _by_layer(model, file, skip_mismatch, by_name))
        else:
            _restore(model, file, _by_attribute(model, file, skip_mismatch) + _optimizer_pairs(model, file))
    return None


def _arrays(model: Any, with_optimizer: bool) -> dict[str, Any]:
    owners = _owners(model, is_keras3())
    if with_optimizer and model.optimizer is not None:
        owners["optimizer"] = _optimizer_variables(model)
    arrays: dict[str, Any] = {}
    for owner, weights in owners.items():
        folder = f"{owner}/vars".lstrip("/")
        if is_keras3():
            folder = folder.replace("attention/_", "attention/")
        arrays[folder] = None
        arrays.update(
            {f"{folder}/{place}": keras_value(model._host, weight) for place, weight in enumerate(weights)}
        )
    return arrays


def _named(model: Any, weights: list[Any]) -> list[tuple[str, Any]]:
    return [(model._host.name_of(weight), keras_value(model._host, weight)) for weight in weights]


def _layer_arrays(model: Any) -> dict[str, Any]:
    arrays = {layer.name: _named(model, _listed(layer)) for layer in model.layers}
    return {**arrays, _TOP_LEVEL: _named(model, _own(model))}


def _writable(filepath: Any, overwrite: bool) -> str:
    path = local_path(filepath)
    if not overwrite and os.path.exists(path):
        raise FileExistsError(f"{path} exists: pass overwrite=True to replace it")
    return path


def save_weights(model: Any, filepath: Any, overwrite: bool, save_format: str | None) -> None:
    path = _writable(filepath, overwrite)
    _require_built(model)
    if path.endswith(".weights.h5"):
        write_weights_h5(path, _arrays(model, True))
    elif save_format in ("h5", "hdf5") or (path.endswith((".h5", ".hdf5", ".keras")) and save_format != "tf"):
        write_legacy_h5(path, _layer_arrays(model))
    else:
        model._host.checkpoint(model).write(path)
        update_checkpoint_state(os.path.dirname(path), path, [path])


def _compile_config(model: Any) -> Any:
    if (compilation := model._compilation) is None or model.optimizer is None:
        return None
    loss, metrics = compilation.loss, compilation.metrics
    given = {"loss": loss.given, "loss_weights": loss.given_weights}
    given |= {"metrics": metrics.given, "weighted_metrics": metrics.given_weighted}
    return serialize_keras_object({"optimizer": model.optimizer, **given})


def save_model(
    model: Any,
    filepath: Any,
    overwrite: bool = True,
    include_optimizer: bool = True,
    save_format: str | None = None,
) -> None:
    path, config = _writable(filepath, overwrite), serialize_keras_object(model)
    training = _compile_config(model) if include_optimizer else None
    if save_format in ("h5", "hdf5") or (path.endswith((".h5", ".hdf5")) and save_format is None):
        state = _named(model, _optimizer_variables(model)) if training else []
        if training:
            training["optimizer_config"] = training.pop("optimizer")
        write_legacy_h5(path, _layer_arrays(model), config, training, state)
        return
    if not path.endswith(".keras") and save_format != "keras":
        os.makedirs(path, exist_ok=True)
        path = os.path.join(path, _IN_FOLDER)
    write_keras_archive(path, {**config, "compile_config": training or {}}, _arrays(model, bool(training)))


@contextmanager
def _knowing(classes: Mapping[str, Any], custom_objects: Mapping[str, Any] | None) -> Iterator[None]:
    architectures.LAYER_TABLES.append(classes)
    try:
        with architectures.custom_object_scope(custom_objects or {}):
            yield
    finally:
        architectures.LAYER_TABLES.pop()


def from_description(
    classes: Mapping[str, Any], described: Any, custom_objects: Mapping[str, Any] | None
) -> Any:
    """Make the layer or model of a config, or of its JSON text. `classes` has the built-in ones by name."""
    described = json.loads(described) if isinstance(described, (str, bytes)) else described
    host = classes["Model"]._host
    with _knowing(classes, custom_objects):
        made = architectures.deserialize(host, described)
        if hasattr(made, "get_layer"):
            architectures.build_as_saved(host, made, described)
    return made


def _compile_as_saved(model: Any, config: Mapping[str, Any]) -> None:
    given = decoded(model._host, dict(config))
    optimizer = given.get("optimizer") or given["optimizer_config"]
    options = {
        key: _with_custom(given.get(key)) for key in ("loss", "metrics", "loss_weights", "weighted_metrics")
    }
    model.compile(optimizer=optimizer, **options)


def _with_custom(value: Any) -> Any:
    """Put the user's functions in place of their names, and functions in place of Keras's wrappers."""
    if isinstance(value, (list, tuple)):
        return [_with_custom(item) for item in value]
    if isinstance(value, Mapping) and value.get("class_name") == "MeanMetricWrapper":
        function, name = value["config"]["fn"], value["config"]["name"]
        return CUSTOM_OBJECTS.get(function, name) if isinstance(function, str) else function
    if isinstance(value, Mapping) and "class_name" not in value:
        return {key: _with_custom(item) for key, item in value.items()}
    return CUSTOM_OBJECTS.get(value, value) if isinstance(value, str) else value


def _rebuilt(classes: Mapping[str, Any], config: Any, path: str) -> Any:
    try:
        return from_description(classes, config, None)
    except (ValueError, LookupError, TypeError) as error:
        raise BadFileError(path, f"its model cannot be rebuilt: {error}") from error


def _load_saved_model(classes: Mapping[str, Any], folder: str, compile: bool) -> Any:
    """Keras 2 puts the model's config beside TensorFlow's graphs, which are not needed."""
    path, cure = os.path.join(folder, "keras_metadata.pb"), "build the model in code, and call load_weights"
    if not os.path.exists(path):
        raise BadFileError(folder, "it is not a model that Keras saved", cure)
    with open(path, "rb") as file:
        nodes = parse_message("KerasMetadata", file.read(), path).nodes
    described: Any = next((json.loads(node.metadata) for node in nodes if node.node_path == "root"), {})
    if "layers" not in described.get("config", {}):
        raise BadFileError(folder, "its model is a subclass, whose code is not in it", cure)
    model = _rebuilt(classes, described, folder)
    if compile and described.get("training_config"):
        _compile_as_saved(model, described["training_config"])
    status = model._host.checkpoint(model).read(os.path.join(folder, "variables", "variables"))
    status.assert_nontrivial_match().expect_partial()
    return model


def load_model(
    classes: Mapping[str, Any], filepath: Any, custom_objects: Mapping[str, Any] | None, compile: bool
) -> Any:
    path = local_path(filepath)
    if os.path.isdir(path):
        if not os.path.exists(os.path.join(path, _IN_FOLDER)):
            with _knowing(classes, custom_objects):
                return _load_saved_model(classes, path, compile)
        path = os.path.join(path, _IN_FOLDER)
    with KerasFile(path) as file, _knowing(classes, custom_objects):
        if file.config is None:
            raise BadFileError(
                path, "it holds weights only", "build the model in code, and call load_weights"
            )
        model = _rebuilt(classes, file.config, path)
        pairs = _by_layer(model, file, False, False) if file.legacy else _by_attribute(model, file, False)
        if compile and file.training_config:
            _compile_as_saved(model, file.training_config)
            if len(file.optimizer_weights() if file.legacy else file.variables_at("optimizer")) > 2:
                model.optimizer.build(model.trainable_weights)
            pairs += _optimizer_pairs(model, file)
        _restore(model, file, pairs)
    return model
