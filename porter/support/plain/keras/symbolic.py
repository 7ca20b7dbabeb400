"""The symbolic tensors of the functional API, and the layer that makes the first ones."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from .. import nest
from ..graph.backend import Backend
from ..graph.nodes import Node
from ..graph.statics import declared
from ..shapes import TensorShape
from .calls import leaves, map_leaves, mask_of
from .host import Host
from .layer import LayerLogic
from .probes import Probe, probe_call
from .settings import floatx, get_uid, is_keras3


@dataclass(eq=False)
class Call:
    """One use of a layer, or of an op, on symbolic tensors."""

    function: Any
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    outputs: Any = None
    stand_in: Any = None  # Keras 2 lists an op among a model's layers

    @property
    def kind(self) -> str:
        return getattr(getattr(self.function, "func", self.function), "__name__", "op").strip("_")

    @property
    def layer(self) -> Any:
        return self.function if isinstance(self.function, LayerLogic) else None

    def inputs(self) -> list[KerasTensor]:
        if isinstance(self.function, InputLayerLogic):
            return []
        named = self.kwargs if is_keras3() else list(self.kwargs.values())  # by the alphabet, or as written
        found = leaves(nest.flatten((self.args, named)))
        return [value for value in found if isinstance(value, KerasTensor)]


def _part(result: Any, place: int) -> Any:
    return list(leaves(result))[place]


class KerasTensor(Node):
    symbolic = True
    host: Host
    origin: Call
    probe: Probe | None = None

    def described(self, host: Host, origin: Call, probe: Probe) -> KerasTensor:
        self.host, self.origin, self.probe = host, origin, probe
        self.static = declared(probe.shape, host.dtype(probe.dtype))
        self._name = origin.layer.name if origin.layer else f"tf.{origin.kind}"
        return self

    def defer(self, function: Callable[..., Any], args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        # A constant of a TensorFlow 1 file is a node too, and has its value already.
        args, kwargs = map_leaves(
            lambda x: x.as_tensor() if isinstance(x, Node) and not x.symbolic else x, (tuple(args), kwargs)
        )
        probes = map_leaves(lambda x: x.probe if isinstance(x, KerasTensor) else x, (args, kwargs))
        result = probe_call(self.host, function, *probes)
        call = Call(function, tuple(args), kwargs)
        whole = KerasTensor(self.backend, function, args, kwargs)
        places = iter(range(len(list(leaves(result)))))

        def output(probe: Any) -> Any:
            place = next(places)
            if not isinstance(probe, Probe):
                return probe
            node = whole if probe is result else KerasTensor(self.backend, _part, (whole, place))
            return node.described(self.host, call, probe)

        call.outputs = map_leaves(output, result)
        if call.layer:
            call.layer._keras.calls.append(call)
        return call.outputs

    def set_shape(self, shape: Any) -> None:
        assert self.probe is not None
        if (merged := self.shape.merge_with(shape)) != self.shape:
            self.described(self.host, self.origin, Probe.of_shape(merged, self.probe.dtype))

    @property
    def _keras_mask(self) -> Any:
        return self.defer(mask_of, (self,), {}) if self.probe and self.probe.mask else None

    @property
    def _keras_shape(self) -> tuple[int | None, ...]:
        return tuple(self.shape.as_list())

    @property
    def _keras_history(self) -> tuple[Any, int, int]:
        call = self.origin
        place = [id(output) for output in nest.flatten(call.outputs)].index(id(self))
        return call.layer, call.layer._keras.calls.index(call) if call.layer else 0, place

    def __repr__(self) -> str:
        return f"<KerasTensor {self._describe()}>"


def _unfed() -> Any:
    raise ValueError("the outputs depend on an Input that is not among the model's inputs")


class InputLayerLogic(LayerLogic):
    """Comes before the host's Layer among the bases of its InputLayer."""

    _backend: Backend

    def __init__(
        self,
        input_shape: Any = None,
        batch_size: int | None = None,
        dtype: Any = None,
        input_tensor: Any = None,
        sparse: bool | None = None,
        name: str | None = None,
        ragged: bool | None = None,
        *,
        shape: Any = None,
        batch_shape: Any = None,
        batch_input_shape: Any = None,
        optional: bool = False,
    ) -> None:
        name = name or (None if is_keras3() else f"input_{get_uid('input')}")
        super().__init__(name=name, dtype=floatx() if dtype is None else dtype)
        tensor, batch_shape = input_tensor, batch_shape or batch_input_shape
        shape = input_shape if shape is None else shape
        if sparse or ragged or (tensor is not None and not isinstance(tensor, KerasTensor)):
            raise NotImplementedError("an Input that is sparse, ragged or wraps a tensor is not ported")
        if tensor is not None:
            batch_shape, self.dtype_policy = tensor.shape, tensor.dtype
        elif batch_shape is None:
            if shape is None:
                raise ValueError("an Input needs a shape")
            batch_shape = (batch_size, *TensorShape(shape))
        state = self._keras
        state.batch_input_shape, self.built = TensorShape(batch_shape), True
        call = Call(self, (), {})
        probe = Probe.of_shape(state.batch_input_shape, self.dtype)
        call.outputs = KerasTensor(self._backend, _unfed, kind="Input").described(self._host, call, probe)
        call.args = (call.outputs,)
        state.calls.append(call)

    @property
    def batch_shape(self) -> tuple[int | None, ...]:
        return self.output._keras_shape

    def get_output_shape_at(self, node_index: int) -> Any:
        return [self.batch_shape]

    get_input_shape_at = get_output_shape_at

    def get_config(self) -> dict[str, Any]:
        key = "batch_shape" if is_keras3() else "batch_input_shape"
        return {key: self.batch_shape, "dtype": self.dtype, "sparse": False, "name": self.name}
