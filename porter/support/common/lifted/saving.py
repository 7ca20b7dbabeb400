"""Writes and reads parameters in TensorFlow's checkpoint format, and sets them back to their first values."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from typing import Any, Self

from ...plain.errors import InvalidArgumentError
from ...plain.saver_files import SaverFiles, open_checkpoint, read_entry
from ..native import Variable, to_array
from ..variables import assign


class ParameterSaver(SaverFiles):
    def __init__(
        self,
        variables: dict[str, Variable],
        max_to_keep: int | None = 5,
        keep_checkpoint_every_n_hours: float = 10000.0,
        pad_step_number: bool = False,
    ) -> None:
        super().__init__(max_to_keep, keep_checkpoint_every_n_hours, pad_step_number)
        self._variables = dict(variables)

    def with_state(
        self, optimizer: Any, params: Iterable[Variable], scope: str = "", op_scope: str = ""
    ) -> Self:
        """Also keep an optimizer's state for `params`. The scopes are those in which TensorFlow made it."""
        names = {id(variable): name for name, variable in self._variables.items()}
        optimizer.build(params := list(params))
        for name, scalar in optimizer.scalars.items():
            self._add(op_scope + name, scalar)
        for variable in params:
            for slot in optimizer._slots[id(variable)].values():
                self._add(f"{scope}{names[id(variable)]}/{optimizer.name}", slot)
        return self

    def _add(self, name: str, state: Variable) -> None:
        if not any(state is other for other in self._variables.values()):
            numbered = itertools.chain([name], (f"{name}_{number}" for number in itertools.count(1)))
            self._variables[next(free for free in numbered if free not in self._variables)] = state

    def save(
        self,
        save_path: Any,
        global_step: Any = None,
        latest_filename: str | None = None,
        meta_graph_suffix: str = "meta",
        write_meta_graph: bool = True,
        write_state: bool = True,
    ) -> str:
        """There is no graph, so no meta graph is written."""
        arrays = {name: to_array(variable) for name, variable in self._variables.items()}
        return self._write(arrays, save_path, global_step, latest_filename, write_state)

    def restore(self, save_path: Any) -> None:
        with open_checkpoint(save_path) as reader:
            arrays = {name: read_entry(reader, name) for name in self._variables}
        for name, variable in self._variables.items():
            if (found := arrays[name].shape) != (wanted := tuple(variable.shape)):
                raise InvalidArgumentError(f"{name} has shape {found} in the checkpoint, not {wanted}")
        for name, variable in self._variables.items():
            assign(variable, arrays[name])


class FirstValues:
    """Remembers variables as they are now, and optimizers as new."""

    def __init__(self, variables: Iterable[Variable]) -> None:
        self._values = [(variable, variable.detach().clone()) for variable in variables]

    def with_state(self, optimizer: Any, params: Iterable[Variable]) -> Self:
        optimizer.build(list(params))
        self._values += FirstValues(optimizer.variables)._values
        return self

    def restore(self) -> None:
        for variable, value in self._values:
            assign(variable, value)
