"""The original on real TensorFlow. Functions run eagerly, so that their values can be seen."""

from __future__ import annotations

import importlib
import importlib.util
import os
import re
import sys
from typing import Any

import numpy as np

from .framework import Framework, Gradient, wrap
from .instrument import Importer
from .watcher import Watcher

_WRITES = re.compile(r"Assign\w*VariableOp|Resource(Apply|SparseApply|Scatter|StridedSliceAssign)\w*")
_DRAWS = {
    **dict.fromkeys(("RandomUniform", "StatelessRandomUniformV2"), "uniform"),
    **dict.fromkeys(("RandomStandardNormal", "StatelessRandomNormalV2"), "normal"),
    **dict.fromkeys(("TruncatedNormal", "StatelessTruncatedNormalV2"), "truncated_normal"),
    **dict.fromkeys(("RandomUniformInt", "StatelessRandomUniformIntV2"), "integers"),
    **dict.fromkeys(("RandomShuffle", "StatelessShuffle"), "permutation"),
}


class TensorFlow(Framework):
    def __init__(self, job: dict[str, Any], importer: Importer) -> None:
        super().__init__(job, importer)
        legacy = job["dialect"]["keras"][0] < 3 and importlib.util.find_spec("tf_keras") is not None
        os.environ["TF_USE_LEGACY_KERAS"] = "1" if legacy else "0"
        self.tf: Any = importlib.import_module("tensorflow")
        if legacy:
            importlib.import_module("tf_keras")
            for name in [name for name in sys.modules if name.split(".")[0] == "tf_keras"]:
                sys.modules[name[len("tf_") :]] = sys.modules[name]
        self._by_handle: dict[int, Any] = {}
        self._in_graph: dict[int, np.ndarray] = {}  # the last value of each variable of a TensorFlow 1 graph

    def attach(self, watcher: Watcher) -> None:
        super().attach(watcher)
        tf = self.tf
        wrap(_internal("client.session").BaseSession, "run", self._run)
        for module in ("gen_random_ops", "gen_stateless_random_ops_v2"):
            for op, name in _DRAWS.items():
                function = re.sub(r"(?<!^)(?=[A-Z])", "_", op).lower()
                wrap(_internal(f"ops.{module}"), function, self._drawing(name))
        wrap(_internal("data.util.random_seed"), "get_seed", self._dataset_seeds)
        if not tf.executing_eagerly():
            return
        tf.config.experimental_run_functions_eagerly(True)
        wrap(type(tf.function(lambda: None)), "__call__", self._call_function)
        wrap(_internal("ops.resource_variable_ops").ResourceVariable, "__init__", self._create)
        wrap(_internal("pywrap_tfe"), "TFE_Py_FastPathExecute", self._execute_fast)
        wrap(_internal("eager.execute"), "execute", self._execute)
        wrap(tf.GradientTape, "gradient", self._gradient)
        wrap(tf.keras.layers.Layer, "__init__", self._make_layer)
        if self.job["examine"]:
            wrap(
                tf.GradientTape,
                "__init__",
                lambda init, tape, persistent=False, *args, **kwargs: init(tape, True, *args, **kwargs),
            )

    def unwrapped(self, value: Any) -> Any:
        is_keras_variable = type(value).__name__ == "Variable" and type(value).__module__.startswith("keras")
        return value._value if is_keras_variable else value

    def is_tensor(self, value: Any) -> bool:
        if isinstance(value, self.tf.IndexedSlices):
            return value.dense_shape is not None and self.is_tensor(value.values)
        if isinstance(value, self.tf.Variable):
            return id(value) in self._in_graph or self.tf.executing_eagerly()
        return type(value).__name__ == "EagerTensor"

    def is_variable(self, value: Any) -> bool:
        return isinstance(self.unwrapped(value), self.tf.Variable)

    def is_traced(self, value: Any) -> bool:
        return not self.tf.executing_eagerly() and self.tf.compat.v1.get_default_graph().building_function

    def to_array(self, tensor: Any) -> np.ndarray:
        if id(tensor) in self._in_graph:
            return self._in_graph[id(tensor)]
        with self.tf.init_scope():
            found = (tensor if hasattr(tensor, "numpy") else self.tf.convert_to_tensor(tensor)).numpy()
        return np.asarray(found, object if isinstance(found, bytes) else None)

    def _call_function(self, original: Any, function: Any, *args: Any, **kwargs: Any) -> Any:
        """Run eagerly, a function would no longer convert its numpy arguments."""

        def converted(value: Any) -> Any:
            return self.tf.constant(value) if isinstance(value, (np.ndarray, np.generic)) else value

        if any(isinstance(leaf, (np.ndarray, np.generic)) for leaf in self.tf.nest.flatten((args, kwargs))):
            args, kwargs = self.tf.nest.map_structure(converted, (args, kwargs))
        return original(function, *args, **kwargs)

    def _create(self, original: Any, variable: Any, *args: Any, **kwargs: Any) -> None:
        original(variable, *args, **kwargs)
        if type(variable.handle).__name__ == "EagerTensor":
            by_keras = any("keras" in type(maker).__module__ for maker in self.watcher.makers())
            if variable.dtype.is_floating or not by_keras:  # Keras keeps counters and seeds of its own
                self._by_handle[id(variable.handle)] = variable
                with self.tf.init_scope():
                    self.watcher.created(variable)

    def _make_layer(self, original: Any, layer: Any, *args: Any, **kwargs: Any) -> None:
        self.watcher.made_layer(layer)
        original(layer, *args, **kwargs)

    def _executed(self, op: str, inputs: Any) -> None:
        if _WRITES.match(op) and id(inputs[0]) in self._by_handle:
            self.watcher.written(self._by_handle[id(inputs[0])])

    def _execute_fast(self, original: Any, context: Any, op: str, name: Any, *inputs: Any) -> Any:
        result = original(context, op, name, *inputs)
        self._executed(op, inputs)
        return result

    def _execute(
        self, original: Any, op: Any, count: Any = None, inputs: Any = (), *args: Any, **kwargs: Any
    ) -> Any:
        result = original(op, kwargs.pop("num_outputs", count), inputs, *args, **kwargs)
        self._executed(op.decode() if isinstance(op, bytes) else op, inputs)
        return result

    def _drawing(self, name: str) -> Any:
        tf = self.tf

        def shared(own: np.ndarray, *given: np.ndarray) -> np.ndarray:
            if name == "permutation":
                return given[0][self.watcher.draw(name, own.shape[:1])]
            values = self.watcher.draw(name, own.shape, *(given or (0, 1)), standard=not given)
            return values.astype(own.dtype)

        def draw(original: Any, *args: Any, **kwargs: Any) -> Any:
            own = original(*args, **kwargs)
            named = {**dict(zip(_parameters(original), args)), **kwargs}
            given = [named[key] for key in ("value", "minval", "maxval") if key in named]
            if tf.executing_eagerly():
                return tf.constant(shared(own.numpy(), *map(np.asarray, given)), own.dtype)
            result = tf.compat.v1.py_func(shared, [own, *given], own.dtype)
            result.set_shape(own.shape)
            return tf.stop_gradient(result)

        return draw

    def _dataset_seeds(self, original: Any, seed: Any) -> Any:
        """An unseeded shuffle gets the two seeds that the port's draws."""
        if seed is not None:
            return original(seed)
        return [self.tf.constant(x, "int64") for x in self.watcher.draw("integers", [2], 0, 2**31 - 1)]

    def _gradient(
        self, original: Any, tape: Any, target: Any, sources: Any, *args: Any, **kwargs: Any
    ) -> Any:
        nest = self.tf.nest
        if not self.tf.executing_eagerly():
            return original(tape, target, sources, *args, **kwargs)
        results = []

        def compute() -> list[Any]:
            results.append(original(tape, target, sources, *args, **kwargs))
            return nest.flatten(results[0])

        def between(output: Any, source: Any, seed: Any) -> Any:
            return original(
                tape, output, source, None if seed is None else self.tf.constant(seed, output.dtype)
            )

        self.watcher.gradient(Gradient(nest.flatten(target), nest.flatten(sources), compute, between))
        return results[0]

    def _run(self, original: Any, session: Any, *args: Any, **kwargs: Any) -> Any:
        """A graph hides its inside, so all that can be seen is what a run did to the variables."""
        result = original(session, *args, **kwargs)
        variables = session.graph.get_collection("trainable_variables")
        try:
            values = original(session, variables)
        except self.tf.errors.FailedPreconditionError:  # not yet initialised
            return result
        for variable, value in zip(variables, values):
            before, self._in_graph[id(variable)] = self._in_graph.get(id(variable)), np.array(value)
            if before is None:
                self.watcher.created(variable)
            elif not np.array_equal(before, value):
                self.watcher.written(variable)
        return result


def _internal(name: str) -> Any:
    """One of TensorFlow's inner modules, or None in a version that lacks it."""
    return sys.modules.get(f"tensorflow.python.{name}")


def _parameters(function: Any) -> tuple[str, ...]:
    code = getattr(function, "__wrapped__", function).__code__
    return code.co_varnames[: code.co_argcount]
