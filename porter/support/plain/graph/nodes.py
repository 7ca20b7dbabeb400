"""Nodes, with the interface of TensorFlow's symbolic tensors."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from .. import nest
from ..errors import InvalidArgumentError
from ..shapes import TensorShape
from .backend import Backend
from .declarations import DECLARED_KINDS, declaration
from .plans import Plan
from .records import Record, call_named, fill, records_in, upstream
from .state import LOCAL, current_backend, is_eager, running
from .statics import Blank, Static, declared, narrowed, sample_of, static_of

_NO_GRADIENT = re.compile(
    r"detach|stop_gradient|arg(max|min|sort)|shape(_n)?|size|rank|numel|(zeros|ones)_like|one_hot|in_top_k"
    r"|eq|ne|[lg][te]|(not_)?equal|(less|greater)(_equal|_than)?|[<>]=?|[=!]=|sequence_mask|floor|ceil|round"
)
_UPDATES = re.compile(r"assign(_add|_sub)?|scatter_(nd_)?(update|add|sub|mul|div|min|max)|count_up_to")
_CONSTANTS = frozenset({"tensor", "to_tensor", "as_tensor", "constant", "convert_to_tensor", "zeros", "ones"})
_FIELDS = frozenset({"values", "indices", "dense_shape"})


def _operator(symbol: str, reflected: bool = False) -> Callable[[Node, Any], Any]:
    def method(self: Node, other: Any) -> Any:
        return apply_operator(other, symbol, self) if reflected else apply_operator(self, symbol, other)

    return method


class Node(Record):
    """A value that a later run computes."""

    __array_ufunc__ = None  # an array on the left leaves the operator to the node
    __array_priority__ = 100
    is_operation = False  # is run for its effect, and fetched as None
    _name: str | None = None

    @property
    def shape(self) -> TensorShape:
        return self.backend.shape_class(static_of(self).shape)

    @property
    def ndim(self) -> int | None:
        return self.shape.rank

    @property
    def dtype(self) -> Any:
        return static_of(self).dtype

    def get_shape(self) -> TensorShape:
        return self.shape

    def set_shape(self, shape: Any) -> None:
        self.static = narrowed(static_of(self), shape)

    @property
    def name(self) -> str:
        if self._name is None:
            self.take_name(self.kind if self.kind.isidentifier() else "op")
        return str(self._name).removesuffix(":0" if self.is_operation else "")

    def take_name(self, name: str) -> None:
        full = name.removesuffix("/") if name.endswith("/") else self.graph.claim(self.scope + name)
        self._name = f"{full}:0"
        self.graph.named[self._name] = self

    @property
    def op(self) -> Operation:
        return vars(self).setdefault("_op", Operation(self))

    @property
    def device(self) -> str:
        return ""

    def as_node(self) -> Node:
        return self

    def defer(self, function: Callable[..., Any], args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        """Record a call that has this node among its arguments. A subclass may take over all of them."""
        if self.backend.call_layer and hasattr(function, "trainable_weights"):
            return self.backend.call_layer(function, args, kwargs)
        return unpack(defer(self.backend, function, args, kwargs), strict=True)

    def eval(self, feed_dict: Any = None, session: Any = None) -> Any:
        if session is None and not LOCAL.sessions:
            raise ValueError("there is no default session: use `with sess.as_default()`, or pass session=")
        return (session or LOCAL.sessions[-1]).run(self, feed_dict)

    def run(self, feed_dict: Any = None, session: Any = None) -> None:
        Node.eval(self, feed_dict, session)

    def as_tensor(self) -> Any:
        """The value, for code that needs it now. Only a node that waits for no feed has one."""
        if self.symbolic:
            raise TypeError("a symbolic Keras tensor has no value: use it inside a layer")
        if LOCAL.session is not None and not LOCAL.probing:
            return LOCAL.session.value_of(self)
        if any(item.is_variable or item.is_placeholder for item in upstream([self])):
            if LOCAL.probing:
                return sample_of(self)
            raise TypeError(f"{self!r} has no value until a session runs it")
        with running():
            return Plan([], [self])([])[0]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or "backend" not in vars(self):
            raise AttributeError(name)
        member = getattr(self.backend.tensor_class, name, None)
        if name in _FIELDS or (member is not None and not callable(member)):
            return defer(self.backend, getattr, (self, name), kind=name)
        if member is None and self.holds_object():
            member = getattr(sample_of(self), name, None)
        if member is None or name in ("numpy", "item", "tolist"):
            raise AttributeError(f"a symbolic tensor has no attribute {name!r}")
        return partial(self.call_method, name)

    def holds_object(self) -> bool:
        """Whether the value is no tensor, but a tensor array or the like."""
        if self.symbolic:
            return False
        sample = static_of(self).samples[0]
        return bool(sample.make) if isinstance(sample, Blank) else not self.backend.is_tensor(sample)

    def call_method(self, method: str, /, *args: Any, **kwargs: Any) -> Any:
        kwargs.pop("name", None)
        node = defer(self.backend, call_named, (self, method, *args), kwargs, method)
        return unpack(node) if method in ("split", "chunk", "unbind", "topk") else node

    def __getitem__(self, index: Any) -> Any:
        return defer(self.backend, self.backend.getitem, (self, index), kind="getitem")

    def __iter__(self) -> Iterator[Any]:
        if (parts := unpack(self)) is not self:
            return iter(parts)
        if not self.shape or not len(self.shape) or self.shape[0] is None:
            raise TypeError(f"cannot iterate over {self!r}") from static_of(self).error
        return (self[place] for place in range(self.shape[0]))

    def __bool__(self) -> bool:
        if self.kind in ("==", "!="):  # from `node in nodes`
            return (self.inputs[0] is self.inputs[-1] and len(self.inputs) == 2) == (self.kind == "==")
        raise TypeError("a symbolic tensor cannot be used as a Python bool")

    def __array__(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError(f"{self!r} is symbolic, and cannot become an array")

    def __eq__(self, other: Any) -> Any:
        return self is other if self._by_identity(other) else apply_operator(self, "==", other)

    def __ne__(self, other: Any) -> Any:
        return self is not other if self._by_identity(other) else apply_operator(self, "!=", other)

    def _by_identity(self, other: Any) -> bool:
        return not self.symbolic or other is None or isinstance(other, str)

    __hash__ = object.__hash__
    __add__, __radd__ = _operator("+"), _operator("+", True)
    __sub__, __rsub__ = _operator("-"), _operator("-", True)
    __mul__, __rmul__ = _operator("*"), _operator("*", True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", True)
    __floordiv__, __rfloordiv__ = _operator("//"), _operator("//", True)
    __mod__, __rmod__ = _operator("%"), _operator("%", True)
    __pow__, __rpow__ = _operator("**"), _operator("**", True)
    __matmul__, __rmatmul__ = _operator("@"), _operator("@", True)
    __and__, __rand__ = _operator("&"), _operator("&", True)
    __or__, __ror__ = _operator("|"), _operator("|", True)
    __xor__, __rxor__ = _operator("^"), _operator("^", True)
    __lt__, __le__, __gt__, __ge__ = _operator("<"), _operator("<="), _operator(">"), _operator(">=")

    def __neg__(self) -> Any:
        return defer(self.backend, operator.neg, (self,))

    def __abs__(self) -> Any:
        return defer(self.backend, operator.abs, (self,))

    def __invert__(self) -> Any:
        return defer(self.backend, operator.invert, (self,))

    def __deepcopy__(self, memo: Any) -> Node:
        return self

    def _describe(self) -> str:
        dtype = self.dtype and self.backend.dtype_name(self.dtype)
        return f"'{self.name}' shape={self.shape} dtype={dtype}"

    def __repr__(self) -> str:
        return f"<tf.Tensor {self._describe()}>"


class Operation:
    """A node, as something to run for its effect."""

    def __init__(self, node: Node) -> None:
        self.outputs = [node]
        self.graph = node.graph

    @property
    def name(self) -> str:
        return self.outputs[0].name.partition(":")[0]

    @property
    def inputs(self) -> list[Node]:
        return self.outputs[0].inputs

    @property
    def op(self) -> Operation:
        return self

    def values(self) -> tuple[Node, ...]:
        return tuple(self.outputs)

    def as_node(self) -> Node:
        return self.outputs[0]

    def run(self, feed_dict: Any = None, session: Any = None) -> None:
        self.outputs[0].run(feed_dict, session)


def defer(
    backend: Backend,
    function: Callable[..., Any],
    args: Sequence[Any] = (),
    kwargs: dict[str, Any] | None = None,
    kind: str | None = None,
) -> Any:
    """Record a call. In a callback of a running graph it is made at once, as nothing would run it later."""
    for given in records_in((tuple(args), kwargs)):
        if type(given).defer is not Node.defer:
            return given.defer(function, tuple(args), kwargs or {})
    node = Node(backend, function, args, kwargs, kind)
    if (LOCAL.running or is_eager()) and not node.symbolic:
        return node.call([item.as_tensor() for item in node.inputs])
    kind = node.kind.removesuffix("_v1")
    if _NO_GRADIENT.fullmatch(kind):
        node.differentiable = False
    elif kind in _CONSTANTS and not node.inputs:
        node.is_constant = True
    elif kind in DECLARED_KINDS and (statics := declaration(node, kind)) is not None:
        node.differentiable = kind == "py_function"
        return _as_declared(node, statics)
    elif _UPDATES.fullmatch(kind) and node.inputs and node.inputs[0].is_variable:
        return node.inputs[0].updated_by(function, args, kwargs or {}, kind)
    return node


def _as_declared(node: Node, statics: Any) -> Any:
    if isinstance(statics, Static) or not statics:
        node.static, node.is_operation = statics or declared(None, None), not statics
        return node
    parts = [part_of(node, place, static) for place, static in enumerate(nest.flatten(statics))]
    return nest.pack_sequence_as(statics, parts)


def record(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """`defer`, for graph-building code that serves any backend."""
    return defer(current_backend(), function, args, kwargs)


def as_node(value: Any, dtype: Any = None) -> Any:
    """`tf.convert_to_tensor`."""
    if hasattr(value, "as_node"):
        return value.as_node()
    return defer(current_backend(), current_backend().tensor, (value, dtype), kind="tensor")


def apply_operator(x: Any, symbol: str, y: Any) -> Any:
    backend = records_in((x, y))[0].backend
    return defer(backend, partial(_binary, backend), (x, symbol, y), kind=symbol)


def _binary(backend: Backend, x: Any, symbol: str, y: Any) -> Any:
    if isinstance(x, (int, float, list, tuple)) and isinstance(y, (int, float, list, tuple)):
        # A node is a tensor, even where the target's call gave a number or a list.
        x = backend.tensor(x, None)
    return backend.binary(x, symbol, y)


def _leaf(value: Any, place: int) -> Any:
    return nest.flatten(value)[place]


def part_of(node: Node, place: int, static: Static | None = None, flat: bool = False) -> Node:
    """One leaf of a node whose value is a nest. A `flat` sequence is quicker to take from."""
    part = Node(node.backend, operator.getitem if flat else _leaf, (node, place), kind=f"{node.kind}_output")
    part.static = static
    return part


def unpack(node: Any, strict: bool = False) -> Any:
    """Turn a node whose value is a nest into a nest of nodes. `strict` raises if the call cannot work."""
    if not isinstance(node, Node) or type(node).defer is not Node.defer:
        return node
    static = static_of(node)
    if strict and static.error:
        raise static.error
    if not static.is_nest:
        return node
    leaves, structure = static.leaves(), static.samples[0]
    flat = isinstance(structure, (list, tuple)) and not any(map(nest.is_nested, structure))
    parts = [
        None if leaf.samples[0] is None else part_of(node, n, leaf, flat) for n, leaf in enumerate(leaves)
    ]
    return nest.pack_sequence_as(structure, parts)


def _unfed(node: Node) -> Any:
    raise InvalidArgumentError(f"you must feed a value for the placeholder {node!r}")


def input_node(
    backend: Backend, shape: Any, dtype: Any, name: str | None = None, symbolic: bool = False
) -> Node:
    """A node whose value is given to each run."""
    node: Node = Node(backend, lambda: _unfed(node), kind="Placeholder")
    node.static = declared(shape, backend.as_dtype(dtype))
    node.is_placeholder, node.symbolic = True, symbolic
    node.wait_for(())
    if symbolic:
        node._name = name
    else:
        node.take_name(name or "Placeholder")
    return node


def arguments_of(node: Node) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """The arguments of a node's call, with nodes where they were given."""
    return fill(node.args, node.inputs), fill(node.kwargs, node.inputs)


def static_value(value: Any) -> Any:
    """The numpy value of a node that follows from constants and known sizes, else None."""
    if not isinstance(value, Node):
        return value
    first, second = static_of(value).samples
    if isinstance(first, Blank) or isinstance(second, Blank):
        return value.backend.to_numpy(value.as_tensor()) if value.is_constant else None
    first, second = value.backend.to_numpy(first), value.backend.to_numpy(second)
    return first if repr(first) == repr(second) else None
