"""tf.train.Saver, which reads and writes TensorFlow's own checkpoints."""

from __future__ import annotations

from typing import Any

from ..bundles import BundleReader
from ..checkpoint_state import checkpoint_prefix
from ..errors import InvalidArgumentError
from ..saver_files import SaverFiles, open_checkpoint, read_entry
from .graphs import get_default_graph
from .scopes import get_variable_scope
from .variables import global_variables


class SaverDef:
    """Both versions are read. The second is written."""

    V1, V2 = 1, 2


def _read(reader: BundleReader, name: str, variable: Any, reshape: bool = False) -> Any:
    value = read_entry(reader, name)
    if reshape:
        value = value.reshape(variable.shape)
    if not variable.shape.is_compatible_with(value.shape):
        raise InvalidArgumentError(f"{name} has shape {value.shape} in the checkpoint, not {variable.shape}")
    return value


class Saver(SaverFiles):
    def __init__(
        self,
        var_list: Any = None,
        reshape: bool = False,
        sharded: bool = False,
        max_to_keep: int | None = 5,
        keep_checkpoint_every_n_hours: float = 10000.0,
        name: str | None = None,
        restore_sequentially: bool = False,
        saver_def: None = None,
        builder: None = None,
        defer_build: bool = False,
        allow_empty: bool = False,
        write_version: int = 2,
        pad_step_number: bool = False,
        save_relative_paths: bool = False,
        filename: str | None = None,
    ) -> None:
        self._var_list, self._allow_empty, self._reshape = var_list, allow_empty, reshape
        super().__init__(max_to_keep, keep_checkpoint_every_n_hours, pad_step_number)
        if not defer_build:
            self.build()

    def build(self) -> None:
        graph, given = get_default_graph(), global_variables() if self._var_list is None else self._var_list
        if not isinstance(given, dict):
            given = {graph.as_graph_element(variable).op.name: variable for variable in given}
        if not given and not self._allow_empty:
            raise ValueError("No variables to save")
        self._variables = {name: graph.as_graph_element(variable) for name, variable in given.items()}

    def save(
        self,
        sess: Any,
        save_path: Any,
        global_step: Any = None,
        latest_filename: str | None = None,
        meta_graph_suffix: str = "meta",
        write_meta_graph: bool = True,
        write_state: bool = True,
        strip_default_attrs: bool = False,
    ) -> str:
        step = sess.run(global_step) if hasattr(global_step, "as_node") else global_step
        return self._write(sess.run(self._variables), save_path, step, latest_filename, write_state)

    def restore(self, sess: Any, save_path: Any) -> None:
        with open_checkpoint(save_path) as reader:
            sess.load({v: _read(reader, name, v, self._reshape) for name, v in self._variables.items()})


def init_from_checkpoint(ckpt_dir_or_file: Any, assignment_map: dict[str, Any]) -> None:
    """Make the variables' initializers take their values from a checkpoint."""
    by_name, pairs = {variable.op.name: variable for variable in global_variables()}, []
    for stored, target in assignment_map.items():
        if not isinstance(target, str):
            pairs.append((stored, target))
        elif (name := get_variable_scope().full_name(target)) in by_name:
            pairs.append((stored, by_name[name]))
        elif not stored.endswith("/"):
            raise ValueError(f"there is no variable {target!r}; to map a scope, end both names in a slash")
        else:
            scope = target[: target.rfind("/") + 1].lstrip("/")
            inside = [(name, v) for name, v in by_name.items() if name.startswith(scope)]
            pairs += [(stored.lstrip("/") + name.removeprefix(scope), v) for name, v in inside]
    with BundleReader(checkpoint_prefix(ckpt_dir_or_file)) as reader:
        for stored, variable in pairs:
            variable.start_from(_read(reader, stored, variable))
