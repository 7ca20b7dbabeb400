"""The original on porter's numpy reference."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np

from .framework import Framework, Gradient, wrap
from .instrument import Importer
from .watcher import Watcher


class Reference(Framework):
    core: Any

    def __init__(self, job: dict[str, Any], importer: Importer) -> None:
        super().__init__(job, importer)
        sys.path.append(job["porter"])

    def attach(self, watcher: Watcher) -> None:
        super().attach(watcher)
        when_imported = self.importer.when_imported
        when_imported(
            "porter.reference.core.backward", lambda module: wrap(module, "gradients", self._gradients)
        )
        when_imported("porter.reference.draws", self.share_draws)

        from porter import reference
        from porter.reference import core
        from porter.support.plain import dialect

        self.core = core
        versions = self.job["dialect"]
        dialect.TENSORFLOW, dialect.KERAS = tuple(versions["tensorflow"]), tuple(versions["keras"])
        wrap(core.Variable, "__init__", self._create)
        wrap(core.Variable, "store", self._store)
        v1 = dialect.TENSORFLOW < (2, 0)
        reference.install(v1, dialect.KERAS >= (3, 0), v1 and versions["graph"])

    def _create(self, original: Any, variable: Any, *args: Any, **kwargs: Any) -> None:
        original(variable, *args, **kwargs)
        self.watcher.created(variable)

    def _store(self, original: Any, variable: Any, value: Any) -> None:
        original(variable, value)
        self.watcher.written(variable)

    def _gradients(self, original: Any, tape: Any, targets: Any, sources: Any, seeds: Any = None) -> Any:
        def between(output: Any, source: Any, seed: Any) -> Any:
            with self.core.paused():
                return original(tape, [output], [source], [seed])[0]

        call = Gradient(targets, sources, lambda: original(tape, targets, sources, seeds), between)
        return self.watcher.gradient(call)

    def is_tensor(self, value: Any) -> bool:
        return isinstance(value, (self.core.Tensor, self.core.Variable)) or (
            isinstance(value, self.core.IndexedSlices) and value.dense_shape is not None
        )

    def is_variable(self, value: Any) -> bool:
        return isinstance(value, self.core.Variable)

    def to_array(self, tensor: Any) -> np.ndarray:
        if isinstance(tensor, self.core.IndexedSlices):
            dense = np.zeros(tuple(tensor.shape), tensor.values.array.dtype)
            np.add.at(dense, tensor.indices.array, tensor.values.array)
            return dense
        return tensor.array

    def from_array(self, array: np.ndarray, dtype: Any) -> Any:
        return self.core.Tensor(array.astype(self.core.as_dtype(dtype).numpy))

    def lacks(self, error: BaseException) -> bool:
        from porter.reference import MissingAPI

        innermost: Any = error.__traceback__
        while innermost.tb_next:
            innermost = innermost.tb_next
        refused = isinstance(error, NotImplementedError) and not self.watcher.is_users(innermost.tb_frame)
        return refused or isinstance(error, MissingAPI)
