"""Notes the sizes that reach each Keras layer, by the expression that made it."""

from __future__ import annotations

import numbers
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from porter.support.plain.keras.layer import LayerLogic


@dataclass
class _Made:
    layer: Any  # kept, so that its id is not used again
    place: int
    parameters: dict[str, int]  # of the function that made it
    sizes: set[int] = field(default_factory=set)


class LayerWatch:
    def __init__(self) -> None:
        self._made: dict[int, _Made] = {}

    def install(self) -> None:
        call = LayerLogic.__call__

        def watched(layer: Any, *args: Any, **kwargs: Any) -> Any:
            if made := self._made.get(id(layer)):
                self._note_input(made, args[0] if args else kwargs.get("inputs"))
            return call(layer, *args, **kwargs)

        LayerLogic.__call__ = watched  # type: ignore[method-assign, assignment]

    def note_making(self, place: int, value: Any, frame: FrameType) -> None:
        """The first expression to give a layer is the one that made it."""
        if isinstance(value, LayerLogic) and id(value) not in self._made:
            code = frame.f_code
            given = {name: frame.f_locals.get(name) for name in code.co_varnames[: code.co_argcount]}
            whole = {k: int(v) for k, v in given.items() if isinstance(v, numbers.Integral) and v is not True}
            self._made[id(value)] = _Made(value, place, whole)

    @staticmethod
    def _note_input(made: _Made, value: Any) -> None:
        shape = getattr(value, "shape", None)
        if shape is not None and len(shape) and shape[-1] is not None:
            made.sizes.add(int(shape[-1]))

    def summaries(self) -> dict[int, tuple[list[int], list[str]]]:
        """The sizes and matching parameters of each place all of whose layers were called."""
        by_place: dict[int, list[_Made]] = {}
        for made in self._made.values():
            by_place.setdefault(made.place, []).append(made)
        return {
            place: (
                sorted({size for made in group for size in made.sizes}),
                [
                    name
                    for name in group[0].parameters
                    if all(made.sizes == {made.parameters.get(name)} for made in group)
                ],
            )
            for place, group in by_place.items()
            if all(made.sizes for made in group)
        }
