"""What Keras does to a layer's input, for a module of the target that stands in the layer's place."""

from __future__ import annotations

from typing import Any

from ...plain import nest
from ..dtypes import is_floating
from ..kinds import Tensors
from ..native import convert, xp
from ..tensors import tensor


def layer_input(value: Any, numbers: bool = True) -> Tensors:
    """Make tensors of a nest's arrays, and with `numbers` of its numbers. Floats become float32."""

    def converted(leaf: Any) -> Any:
        if isinstance(leaf, xp.Tensor) or (hasattr(leaf, "__array__") and (numbers or leaf.ndim)):
            leaf = tensor(leaf)
        elif numbers and isinstance(leaf, (int, float)):
            return tensor(leaf)
        else:
            return leaf
        return convert(leaf, xp.float32) if is_floating(leaf.dtype) else leaf

    return nest.replace_leaves(converted, value)
