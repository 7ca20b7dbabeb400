"""The rank of what a Keras layer gives, and whether the layer would refuse an input of another rank."""

from __future__ import annotations

import ast
import re

from porter.functional.model import Layer
from porter.rewrite.code import literal

_ELEMENTWISE = r"Activation|(Leaky|P|Thresholded)?ReLU|ELU|(Alpha|Gaussian)?Dropout|GaussianNoise|Rescaling"
_SPATIAL = r"(\w*Conv|(Max|Average)Pooling|UpSampling|ZeroPadding|Cropping|SpatialDropout)\dD(Transpose)?"
_SAME_RANK = r"Dense|\w*Normalization|Softmax|Masking|Permute|Add|Subtract|Multiply|Concatenate|Average"
_RECURRENT = r"LSTM|GRU|SimpleRNN"


def output_rank(layer: Layer, rank: int | None) -> int | None:
    kind, given = layer.kind, layer.arguments
    if re.fullmatch(f"{_ELEMENTWISE}|{_SPATIAL}|{_SAME_RANK}", kind):
        return rank
    if kind == "Flatten" or (kind.startswith("Global") and "keepdims" not in given):
        return 2
    if kind == "Embedding":
        return rank and rank + 1
    if kind == "Reshape" and isinstance(shape := given.get("target_shape"), (ast.Tuple, ast.List)):
        return None if any(isinstance(size, ast.Starred) for size in shape.elts) else 1 + len(shape.elts)
    if re.fullmatch(_RECURRENT, kind) and "return_state" not in given:
        sequences = literal(given.get("return_sequences", ast.Constant(False)))
        return 2 + sequences if isinstance(sequences, bool) else None
    return None


def passes_axes_on(layer: Layer) -> bool:
    """Whether an extra axis in the input would still be there in the output."""
    return bool(re.fullmatch(f"{_ELEMENTWISE}|Embedding|Masking|Concatenate", layer.kind))


def refuses_extra_axis(layer: Layer, is_last: bool) -> bool:
    """Whether an extra axis of size 1 makes the layer raise, or changes nothing."""
    strict = f"{_SPATIAL}|{_RECURRENT}|Bidirectional|BatchNormalization|Global.*|Flatten|Reshape|Model"
    if layer.kind == "Dense" or "Conv" in layer.kind:  # these take more axes, but not another last size
        return is_last
    return bool(re.fullmatch(strict, layer.kind))
