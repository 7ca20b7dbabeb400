"""What a watcher needs of a framework, and the hooks into porter's own graph, layers and draws."""

from __future__ import annotations

import functools
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .instrument import Importer

if TYPE_CHECKING:
    from .watcher import Watcher


class Gradient(NamedTuple):
    """One gradient call of the program."""

    targets: Sequence[Any]
    sources: Sequence[Any]
    compute: Callable[[], Sequence[Any]]  # the call itself: a gradient or None for each source
    between: Callable[[Any, Any, Any], Any]  # (output, source, seed): another gradient, keeping the graph


def wrap(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    """Make calls of `owner.name` go to `wrapper(original, ...)`. A port may lack what it does not use."""
    original = getattr(owner, name, None)
    if original is not None:

        @functools.wraps(original)
        def wrapped(*args: Any, **kwargs: Any) -> Any:
            return wrapper(original, *args, **kwargs)

        setattr(owner, name, wrapped)


def storable(array: np.ndarray) -> np.ndarray | None:
    if array.dtype.name == "bfloat16":
        return array.astype(np.float32)
    if (
        array.dtype.kind in "OU"
        and array.size <= 10_000
        and all(isinstance(x, (str, bytes)) for x in array.flat)
    ):
        texts = [x if isinstance(x, bytes) else x.encode("utf-8", "replace") for x in array.flat]
        return np.array([text[:200] for text in texts], "S200").reshape(array.shape)
    return array if array.dtype.kind in "biufc" else None


class Framework:
    watcher: Any

    def __init__(self, job: dict[str, Any], importer: Importer) -> None:
        self.job, self.importer = job, importer
        self._graph: Any = None
        self._keras: Any = None
        self._layers: dict[int, Any] = {}  # the place of each
        self._layer_names: dict[int, str] = {}
        self._namesakes: Counter[Any] = Counter()
        self.optimizers: list[tuple[Any, Any]] = []

    def attach(self, watcher: Watcher) -> None:
        self.watcher = watcher
        hooks = {
            "plain.graph.state": self._follow_graph,
            "plain.keras.calls": lambda module: setattr(self, "_keras", module),
            "plain.keras.layer": self._follow_layers,
            "plain.training.optimizer": lambda module: self.follow_optimizers(module.OptimizerLogic),
        }
        for name, hook in hooks.items():
            self.importer.when_imported(name, hook)

    def is_tensor(self, value: Any) -> bool:
        raise NotImplementedError

    def is_variable(self, value: Any) -> bool:
        raise NotImplementedError

    def is_trainable(self, variable: Any) -> bool:
        return bool(variable.trainable)

    def unwrapped(self, value: Any) -> Any:
        """The variable that a wrapper stands for, or else the value itself."""
        return value

    def to_array(self, tensor: Any) -> np.ndarray:
        raise NotImplementedError

    def from_array(self, array: np.ndarray, dtype: Any) -> Any:
        raise NotImplementedError

    def array(self, value: Any) -> Any:
        """The numbers in a value of any kind, or None if it holds none."""
        if self.is_tensor(value):
            return storable(self.to_array(value))
        if isinstance(value, (np.ndarray, np.generic, bool, int, float, list)):
            if isinstance(value, list) and not (value and isinstance(value[0], (int, float, np.generic))):
                return None
            return storable(np.asarray(value))
        return None

    def lacks(self, error: BaseException) -> bool:
        """Whether the error says that this framework cannot run the program, which may be sound."""
        return False

    def is_traced(self, value: Any) -> bool:
        return False

    def is_probing(self) -> bool:
        """Whether code runs on made-up values, only to learn shapes."""
        return self._is_probing_graph() or (self._keras is not None and self._keras.CONTEXT.saved is not None)

    def _is_probing_graph(self) -> bool:
        return self._graph is not None and self._graph.LOCAL.probing

    def is_made_up(self) -> bool:
        """Whether a draw or a variable is only for show. The weights that a probed layer builds are real."""
        if not self._is_probing_graph():
            return False
        return all(
            frame.f_code.co_name not in ("build", "add_weight") for frame, _ in traceback.walk_stack(None)
        )

    def node_number(self, value: Any) -> int | None:
        is_node = self._graph is not None and hasattr(type(value), "is_placeholder")
        return value.serial if is_node and not value.is_variable else None

    def site_of_running_node(self, frame: Any) -> Any:
        if self._graph is not None and ".plain.graph." in frame.f_globals.get("__name__", ""):
            node = frame.f_locals.get("node")
            return getattr(node, "site", None) if hasattr(type(node), "is_placeholder") else None
        return None

    def _follow_graph(self, state: Any) -> None:
        self._graph = state
        state.Shared.observer = staticmethod(lambda node, value: self.watcher.computed(node.serial, value))

    def _follow_layers(self, module: Any) -> None:
        """Observe each layer that the user makes, since a Sequential model assigns nothing."""

        def construct(original: Any, layer: Any, *args: Any, **kwargs: Any) -> None:
            frame = sys._getframe(2)
            while frame.f_locals.get("self") is layer or frame.f_locals.get("layer") is layer:
                frame = frame.f_back  # type: ignore[assignment]
            if self.watcher.is_users(frame) and id(layer) not in self._layers:
                place = (frame.f_code.co_filename, frame.f_lineno)
                self._layers[id(layer)] = place
                self.watcher.made_layer(layer)
                self.watcher.origins[id(layer)] = (layer, place)
            original(layer, *args, **kwargs)

        def call(original: Any, layer: Any, *args: Any, **kwargs: Any) -> Any:
            result = original(layer, *args, **kwargs)
            if id(layer) in self._layers:
                name = self.name_layer(layer, type(layer).__name__)
                self.watcher.report(("layer", name), result, self._layers[id(layer)])
            return result

        for kind in list(vars(module).values()):
            if isinstance(kind, type) and "_call_eagerly" in vars(kind):
                wrap(kind, "__init__", construct)
                wrap(kind, "_call_eagerly", call)

    def name_layer(self, layer: Any, kind: str) -> str:
        """The same on both sides, even if one has other layers: by statement, kind and first call."""
        if id(layer) not in self._layer_names:
            key = (self.watcher.layers[id(layer)][1], kind)
            self._namesakes[key] += 1
            self._layer_names[id(layer)] = f"{key[0]} {kind} {self._namesakes[key]}"
        return self._layer_names[id(layer)]

    def follow_optimizers(self, kind: Any) -> None:
        def construct(original: Any, optimizer: Any, *args: Any, **kwargs: Any) -> None:
            if not any(optimizer is known for known, _ in self.optimizers):
                self.optimizers.append((optimizer, self.watcher.place(origins=False)))
            original(optimizer, *args, **kwargs)

        wrap(kind, "__init__", construct)

    def settings_of(self, optimizer: Any) -> dict[str, float]:
        """An optimizer's numeric settings under Keras's names, with those of its schedule."""
        try:
            config = dict(optimizer.get_config())
        except (AttributeError, NotImplementedError, TypeError):
            config = dict(vars(optimizer))
        for nested in [
            value["config"] for value in config.values() if isinstance(value, dict) and "config" in value
        ]:
            config.update(nested)
        return {
            key.lstrip("_"): float(x) for key, x in config.items() if isinstance(x, (int, float, np.number))
        }

    def share_draws(self, module: Any) -> None:
        """Replace the functions of a `draws` module, which the reference and a port both have."""

        def drawing(name: str) -> Callable[..., Any]:
            def draw(original: Any, *args: Any, **kwargs: Any) -> Any:
                if self.is_made_up():
                    return original(*args, **kwargs)
                code = original.__code__
                args = (*args, *(kwargs[key] for key in code.co_varnames[len(args) : code.co_argcount]))
                if name == "permutation":
                    return self.watcher.draw(name, args).tolist()
                shape, rest, dtype = (
                    (args[0], args[1:], "bool") if name == "keep_mask" else (args[0], args[1:-1], args[-1])
                )
                parameters = [self.array(x) if self.is_tensor(x) else x for x in rest]
                return self.from_array(self.watcher.draw(name, shape, *parameters), dtype)

            return draw

        for name in ("uniform", "normal", "truncated_normal", "integers", "keep_mask", "permutation"):
            wrap(module, f"draw_{name}", drawing(name))
