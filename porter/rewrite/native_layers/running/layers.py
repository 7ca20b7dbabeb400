"""The shapes that Keras's own layers, its datasets and tf.data give."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from porter.rewrite.native_layers.running.operations import ABSENT, broadcast, concatenated, reshaped
from porter.rewrite.native_layers.running.values import (
    NARROW,
    Constant,
    Data,
    Items,
    Layer,
    Symbol,
    as_data,
    as_size,
    computed,
    folded,
    listed,
    number,
    plain,
)

_KEEP_ALL = re.compile(r"(Spatial|Gaussian|Alpha)?Dropout(\dD)?|GaussianNoise|Identity")
_KEEP_SHAPE = re.compile(r"\w*Normalization|Activation|\w*ReLU|ELU|Softmax|Rescaling|Masking")
_WINDOWED = re.compile(r"(Conv|SeparableConv|MaxPooling|AveragePooling)(\d)D")
_IMAGE_SIZES = {"mnist": (28, 28), "fashion_mnist": (28, 28), "cifar10": (32, 32, 3), "cifar100": (32, 32, 3)}


def mapped(function: Callable[[Data], Data], value: Any, depth: int = 4) -> Any:
    """Apply a function to the tensors of a nest."""
    if not (isinstance(value, Items) and depth):
        return function(value) if isinstance(value, Data) else None
    known = (
        None if value.known is None else {k: mapped(function, x, depth - 1) for k, x in value.known.items()}
    )
    return Items(known, [mapped(function, item, depth - 1) for item in value.rest], value.is_dict)


def as_input(data: Data) -> Data:
    """A layer makes a tensor of its input, and float32 of any float."""
    return replace(data, dtype="float32" if "float" in data.dtype else data.dtype or NARROW, is_array=False)


def declared_input(arguments: dict[str, Any], is_input: bool = False) -> Data | None:
    """What an `Input`, or the first layer of a Sequential, says that it takes."""
    sizes = listed(arguments.get("shape") or arguments.get("input_shape"))
    if sizes is None and "input_dim" in arguments and "output_dim" not in arguments:
        sizes = [arguments["input_dim"]]
    if sizes is None and not is_input:
        return None
    dtype = plain(arguments.get("dtype", ABSENT), "")
    return Data("float32" if dtype is None else dtype).shaped([None, *(sizes or ())], sizes is None)


def output_of(layer: Layer, inputs: Any) -> Any:
    kind, given, data = layer.kind, layer.arguments, as_input(as_data(inputs))
    floats = replace(data, dtype="float32")
    if plain(given.get("data_format", ABSENT), "") not in (None, "channels_last"):
        return Data("float32")
    if kind == "Dense":
        return floats.with_last(given.get("units"))
    if kind == "Embedding":
        return floats.shaped((*data.shape, given.get("output_dim")), data.open)
    if _KEEP_ALL.fullmatch(kind) or _KEEP_SHAPE.fullmatch(kind):
        return floats if kind.endswith("Normalization") or kind == "Rescaling" else data
    if kind == "Flatten":
        return data.shaped((None, None) if data.open else (*data.shape[:1], folded("*", data.shape[1:])))
    if kind == "Reshape" and (sizes := listed(given.get("target_shape"))):
        return data.shaped((None, *reshaped(data.shaped(data.shape[1:], data.open), Items.of(sizes)).shape))
    if kind.startswith("Global") and not plain(given.get("keepdims", ABSENT), True):
        return data.shaped((None, data.last))
    if window := _WINDOWED.fullmatch(kind):
        return _windowed(floats if "Conv" in kind else data, given, int(window[2]), "Conv" in kind)
    if kind.endswith("Transpose"):
        return floats.shaped([None] * (int(kind[4]) + 1) + [given.get("filters")])
    if kind.startswith(("UpSampling", "ZeroPadding", "Cropping")):
        return data.shaped([None] * (int(kind[-2]) + 1) + [data.last])
    if kind in ("LSTM", "GRU", "SimpleRNN"):
        return _recurrent(given, given.get("units"))
    if kind == "Bidirectional" and isinstance(inner := given.get("layer"), Layer) and len(given) == 1:
        alone = not plain(inner.arguments.get("return_state", ABSENT), True)
        return (
            _recurrent(inner.arguments, computed("*", number(2), inner.arguments.get("units")))
            if alone
            else None
        )
    if kind == "MultiHeadAttention":
        return Data("float32") if "output_shape" in given else floats
    if kind in ("Add", "Subtract", "Multiply", "Average", "Maximum", "Minimum") and listed(inputs):
        return as_input(broadcast(*inputs.values()))
    if kind == "Concatenate":
        return as_input(concatenated(inputs, given.get("axis", number(-1))))
    return None


def _per_axis(value: Any, rank: int) -> list[Any]:
    return [plain(item) for item in listed(value) or [value] * rank]


def _windowed(data: Data, given: dict[str, Any], rank: int, convolves: bool) -> Data:
    window = given.get("kernel_size") if convolves else given.get("pool_size", number(2))
    strides = given.get("strides", ABSENT)
    strides = (number(1) if convolves else window) if strides == ABSENT else strides
    settings = [_per_axis(value, rank) for value in (window, strides, given.get("dilation_rate", number(1)))]
    padding = str(plain(given.get("padding", Constant("valid")))).lower()
    sizes: list[Symbol | None] = [None] * rank
    for axis, (size, width, stride, gap) in enumerate(zip(map(plain, data.shape[1:]), *settings)):
        if (
            not data.open
            and axis < rank
            and all(isinstance(x, int) and x > 0 for x in (size, width, stride, gap))
        ):
            reach = {"valid": size - (width - 1) * gap, "same": size, "causal": size}.get(padding)
            sizes[axis] = None if reach is None else number(-(-reach // stride))
    last = given.get("filters") if convolves else data.last
    return data.shaped([None, *sizes, last])


def _recurrent(given: dict[str, Any], units: Any) -> Any:
    sequences, states = (plain(given.get(name, ABSENT), "") for name in ("return_sequences", "return_state"))
    output = Data("float32").shaped([None] * (1 + bool(sequences)) + [units], sequences == "")
    if states == "":
        return None
    return Items(None, [Data("float32", (None, as_size(units)))]) if states else output


def loaded_dataset(name: str) -> Items | None:
    """What `keras.datasets.NAME.load_data()` gives."""
    if name not in _IMAGE_SIZES:
        return None
    images = Data("uint8", is_array=True).shaped([None, *map(number, _IMAGE_SIZES[name])])
    return Items.of(Items.of([images, None]) for _ in range(2))


def sliced(data: Data) -> Data:
    return replace(data, shape=data.shape[1:] if data.shape else (), is_array=False)


def batched(data: Data) -> Data:
    return data if data.open else data.shaped((None, *data.shape))
