"""The autograd and its tensors: everything that the rest of the reference builds on."""

from porter.support.plain.errors import InvalidArgumentError

from . import dtypes, primitives
from .backward import gradients
from .deferral import DEFERRERS, Call, dispatch
from .dtypes import DType, as_dtype
from .recording import Tape, paused, record
from .rules import primitive, unbroadcast
from .slices import IndexedSlices, gather_rows
from .tensor import Operators, Tensor, array, int_list, ints, is_tensor, tensor, tensors
from .variable import Variable

__all__ = [
    "DEFERRERS",
    "Call",
    "DType",
    "IndexedSlices",
    "InvalidArgumentError",
    "Operators",
    "Tape",
    "Tensor",
    "Variable",
    "array",
    "as_dtype",
    "dispatch",
    "dtypes",
    "gather_rows",
    "gradients",
    "int_list",
    "ints",
    "is_tensor",
    "paused",
    "primitive",
    "primitives",
    "record",
    "tensor",
    "tensors",
    "unbroadcast",
]
