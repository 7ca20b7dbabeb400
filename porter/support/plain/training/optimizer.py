"""An optimizer's options, state and order of work. The arithmetic is left to a subclass."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar, Self

from .. import dialect, nest
from ..keras.host import Tensor, Variable
from ..keras.identifiers import serialize_object
from ..keras.settings import floatx
from ..replicas import summed_gradients
from ..tracking import restore_deferred
from .schedule import LearningRateSchedule

_OLD_HOOKS = (
    "get_updates",
    "_resource_apply_dense",
    "_resource_apply_sparse",
    "_apply_dense",
    "_create_slots",
)
_OPTIONS = ("weight_decay", "clipnorm", "global_clipnorm", "clipvalue")
_AVERAGING = ("use_ema", "ema_momentum", "ema_overwrite_frequency")


class CallableList(list):
    """`variables` was a method before Keras 2.11, and is a property since."""

    def __call__(self) -> list[Variable]:
        return self


def default_generation(has_decay: bool) -> str:
    if dialect.KERAS >= (3,):
        return "keras3"
    # Later optimizers refuse `decay`, so code that passes it was written for the earlier ones.
    return "legacy" if dialect.KERAS < (2, 11) or has_decay else "keras2"


class OptimizerLogic:
    """`generation` says whose rules apply: "v1", "legacy" (Keras before 2.11), "keras2" or "keras3"."""

    generation = ""
    traced = False  # whether TensorFlow would run the step as a graph, as `fit` does
    hyperparameters: ClassVar[tuple[str, ...]] = ()
    # For each slot: its name in a legacy optimizer, and the list that holds it in Keras 2.11 and 3.
    _saved_as: ClassVar[dict[str, tuple[str, str]]] = {}

    def __init__(
        self,
        learning_rate: Any = 0.001,
        weight_decay: float | None = None,
        clipnorm: float | None = None,
        clipvalue: float | None = None,
        global_clipnorm: float | None = None,
        use_ema: bool = False,
        ema_momentum: float = 0.99,
        ema_overwrite_frequency: int | None = None,
        *,
        loss_scale_factor: float | None = None,
        gradient_accumulation_steps: int | None = None,
        name: str | None = None,
        lr: Any = None,
        decay: float | None = None,
        jit_compile: bool = True,
        is_legacy_optimizer: bool = False,
        params: Any = None,
    ) -> None:
        super().__init__()
        if overridden := [hook for hook in _OLD_HOOKS if hasattr(self, hook)]:
            raise NotImplementedError(
                f"{type(self).__name__}.{overridden[0]} is not ported: write update_step"
            )
        if clipnorm is not None and global_clipnorm is not None:
            raise ValueError("give clipnorm or global_clipnorm, not both")
        if isinstance(learning_rate, str):  # Keras 2's base class takes the name first
            name, learning_rate = learning_rate, 0.001
        self.generation = self.generation or default_generation(decay is not None or is_legacy_optimizer)
        if decay and self.generation == "keras3":
            warnings.warn("Keras 3 ignores `decay`, and so does the port", stacklevel=3)
        self.decay = decay if decay and self.generation == "legacy" else 0.0
        title = type(self).__name__.removeprefix("Legacy")
        self.name: str = name or (title.lower() if self.generation == "keras3" and title != "SGD" else title)
        self.weight_decay = weight_decay
        self.clipnorm, self.clipvalue, self.global_clipnorm = clipnorm, clipvalue, global_clipnorm
        self.use_ema, self.ema_momentum = use_ema, ema_momentum
        self.ema_overwrite_frequency = ema_overwrite_frequency
        self.loss_scale_factor = loss_scale_factor
        self.gradient_accumulation_steps = gradient_accumulation_steps
        self.built = False
        # For step(): variables, or a model, which may build them later.
        self._params = list(params) if isinstance(params, Iterator) else params
        self._trainable_variables: list[Variable] = []
        self._index_dict: dict[int, int] = {}
        self._slots: dict[int, dict[str, Variable]] = {}
        self._added: list[Variable] = []
        self._undecayed: set[int] = set()
        self._undecayed_names: list[str] = []
        self.scalars: dict[str, Variable] = {}  # state that belongs to no one variable
        self._iterations = self._new_scalar(0, "int64", "iteration")
        self._current_learning_rate = self._new_scalar(0.0, floatx(), "learning_rate")
        self._learning_rate = self._build_learning_rate(learning_rate if lr is None else lr)

    # What a subclass supplies.

    def _new_scalar(self, value: float, dtype: str, name: str) -> Variable:
        raise NotImplementedError

    def _new_slot(self, like: Variable, value: Any, shape: Sequence[int], name: str) -> Variable:
        raise NotImplementedError

    def assign(self, variable: Variable, value: Any) -> None:
        raise NotImplementedError

    def _number(self, value: Any) -> float:
        raise NotImplementedError

    def _is_variable(self, value: Any) -> bool:
        raise NotImplementedError

    def _name_of(self, variable: Variable) -> str:
        raise NotImplementedError

    def _register(self, variable: Variable, slots: dict[str, Variable]) -> None:
        raise NotImplementedError

    def _scheduled(self, schedule: Any) -> float:
        raise NotImplementedError

    def _apply(self, gradients: list[Any], variables: list[Variable]) -> None:
        raise NotImplementedError

    def _differentiate(self, loss: Any, var_list: Any, tape: Any) -> list[tuple[Tensor, Variable]]:
        raise NotImplementedError

    def _slot_groups(self) -> list[dict[str, float]]:
        """Slots and their first values. Keras lists a group for every variable before the next group."""
        return []

    # The learning rate.

    def _build_learning_rate(self, learning_rate: Any) -> Any:
        if isinstance(learning_rate, LearningRateSchedule):
            if self.generation == "keras2":
                self.assign(self._current_learning_rate, self._scheduled(learning_rate))
            return learning_rate
        live = callable(learning_rate) or self._is_variable(learning_rate) or self.generation == "v1"
        if live and self.generation != "keras2":
            return learning_rate
        self.assign(self._current_learning_rate, self._number(learning_rate))
        return self._current_learning_rate

    def _undecayed_rate(self) -> float:
        rate = self._learning_rate
        return self._scheduled(rate) if isinstance(rate, LearningRateSchedule) else self._number(rate)

    @property
    def learning_rate(self) -> Variable:
        rate = self._learning_rate
        if self._is_variable(rate) or (
            self.generation == "legacy" and isinstance(rate, LearningRateSchedule)
        ):
            return rate
        if self.generation == "keras2":
            return self._current_learning_rate
        return self._new_scalar(self._undecayed_rate(), floatx(), "learning_rate")

    @learning_rate.setter
    def learning_rate(self, value: Any) -> None:
        if isinstance(self._learning_rate, LearningRateSchedule) and not callable(value):
            if self.generation != "legacy":
                raise TypeError("the learning rate follows a schedule, so it cannot be set to a number")
        elif self._is_variable(self._learning_rate) and not callable(value):
            self.assign(self._learning_rate, self._number(value))
            return
        self._learning_rate = self._build_learning_rate(value)

    @property
    def lr(self) -> Variable:
        return self.learning_rate

    @lr.setter
    def lr(self, value: Any) -> None:
        self.learning_rate = value

    @property
    def iterations(self) -> Variable:
        if self.gradient_accumulation_steps:
            return self._new_scalar(self._updates(), "int64", "iteration")
        return self._iterations

    @iterations.setter
    def iterations(self, variable: Variable) -> None:
        self._iterations = variable

    def _calls(self) -> int:
        return int(self._number(self._iterations))

    def _updates(self) -> int:
        return self._calls() // (self.gradient_accumulation_steps or 1)

    # State.

    def build(self, variables: Iterable[Variable]) -> None:
        """Create the slots of those variables that have none yet."""
        fresh = list({id(item): item for item in variables if id(item) not in self._slots}.values())
        groups = self._all_groups()
        for variable in fresh:
            self._index_dict[id(variable)] = len(self._trainable_variables)
            self._trainable_variables.append(variable)
            self._slots[id(variable)] = slots = {}
            for name, start in (item for group in groups for item in group.items()):
                copied = name == "average" and self.generation == "keras2"
                label = f"{self.name}/{name}/{self._name_of(variable).partition(':')[0]}"
                shape = self._slot_shape(variable, name)
                slots[name] = self._new_slot(variable, variable if copied else start, shape, label)
            self._register(variable, slots)
        self.built = True
        if fresh:
            restore_deferred(self)

    def _slot_shape(self, variable: Variable, name: str) -> Sequence[int]:
        return tuple(variable.shape)

    def _all_groups(self) -> list[dict[str, float]]:
        general = {"average": self.use_ema, "gradient_accumulator": self.gradient_accumulation_steps}
        own = self._slot_groups()
        if self.generation == "legacy" and "linear" not in self._saved_as:
            own = [{name: start} for group in own for name, start in group.items()]
        return [{name: 0.0} for name, wanted in general.items() if wanted] + own

    def slot_names(self) -> list[str]:
        return [name for group in self._all_groups() for name in group]

    @property
    def saved_slot_names(self) -> dict[str, str]:
        """What a checkpoint of this generation calls each slot, or the list that holds it."""
        names = {
            "average": "_model_variables_moving_average",
            "gradient_accumulator": "_accumulated_gradients",
        }
        names |= {slot: saved[self.generation.startswith("keras")] for slot, saved in self._saved_as.items()}
        return {slot: names[slot] for slot in self.slot_names()}

    def get_slot_names(self) -> list[str]:
        return self.slot_names() if self.generation.startswith("keras") else [*self.saved_slot_names.values()]

    def get_slot(self, var: Variable, name: str) -> Variable:
        """A slot by its own name or its saved one. It is created if need be."""
        self.build([var])
        slots = self._slots[id(var)]
        own = {saved: slot for slot, saved in self.saved_slot_names.items()}
        return slots[name] if name in slots else slots[own[name]]

    @property
    def variables(self) -> list[Variable]:
        found = [self._iterations]
        if self.generation == "keras3" and self._is_variable(self._learning_rate):
            found.append(self._learning_rate)
        groups = [
            [self._slots[id(variable)][name] for variable in self._trainable_variables for name in group]
            for group in self._all_groups()
        ]
        if self.built and self.generation != "keras2":
            groups.insert(len(groups) if self.generation == "keras3" else 0, [*self.scalars.values()])
        return CallableList(found + [slot for group in groups for slot in group] + self._added)

    @property
    def weights(self) -> list[Variable]:
        return self.variables

    def set_weights(self, weights: Sequence[Any]) -> None:
        if len(weights) != len(self.variables):
            raise ValueError(
                f"{self.name} has {len(self.variables)} variables, not {len(weights)}: build it first"
            )
        for variable, value in zip(self.variables, weights):
            self.assign(variable, value)

    def _var_key(self, variable: Variable) -> int:
        return id(variable)

    def _get_variable_index(self, variable: Variable) -> int:
        return self._index_dict[id(variable)]

    def add_variable_from_reference(
        self,
        model_variable: Any = None,
        variable_name: str | None = None,
        initializer: Any = "zeros",
        *,
        initial_value: Any = None,
        shape: Sequence[int] | None = None,
        reference_variable: Any = None,
        name: str | None = None,
    ) -> Variable:
        like = reference_variable if model_variable is None else model_variable
        shape = tuple(like.shape) if shape is None else shape
        if initial_value is None and callable(initializer):
            initial_value = initializer(shape, dtype=like.dtype)
        elif initial_value is None:
            if initializer not in ("zeros", "ones"):
                raise NotImplementedError(f"pass an initializer object for a slot, not {initializer!r}")
            initial_value = float(initializer == "ones")
        self._added.append(self._new_slot(like, initial_value, shape, variable_name or name or "var"))
        return self._added[-1]

    def exclude_from_weight_decay(
        self, var_list: Iterable[Variable] | None = None, var_names: Iterable[str] | None = None
    ) -> None:
        self._undecayed = {id(variable) for variable in var_list or ()}
        self._undecayed_names = list(var_names or ())

    def _use_weight_decay(self, variable: Variable) -> bool:
        named = any(re.search(pattern, self._name_of(variable)) for pattern in self._undecayed_names)
        return not named and id(variable) not in self._undecayed

    # Steps.

    def apply_gradients(
        self,
        grads_and_vars: Iterable[tuple[Any, Variable]],
        name: str | None = None,
        experimental_aggregate_gradients: bool = True,
        skip_gradients_aggregation: bool = False,
    ) -> Variable:
        if not (pairs := list(grads_and_vars)):
            return self._iterations
        present = [pair for pair in pairs if pair[0] is not None]
        if not present:
            raise ValueError(f"no variable has a gradient: {[self._name_of(pair[1]) for pair in pairs]}")
        known = [pair[1] for pair in (pairs if self.generation.startswith("keras") else present)]
        if not self.built:
            self.build(known)
        elif any(id(variable) not in self._slots for variable in known):
            OptimizerLogic.build(self, known)
        gradients = [pair[0] for pair in present]
        if experimental_aggregate_gradients and not skip_gradients_aggregation:
            gradients = summed_gradients(gradients)
        self._apply(gradients, [pair[1] for pair in present])
        self.assign(self._iterations, self._calls() + 1)
        return self._iterations

    def apply(self, grads: Sequence[Any], trainable_variables: Iterable[Variable] | None = None) -> None:
        variables = self._trainable_variables if trainable_variables is None else trainable_variables
        self.apply_gradients(zip(grads, variables, strict=True))

    def compute_gradients(self, loss: Any, var_list: Any, tape: Any = None) -> list[tuple[Tensor, Variable]]:
        if tape is None and not callable(loss):
            raise ValueError("a loss that is a tensor needs the tape that recorded it")
        return self._differentiate(loss, var_list if callable(var_list) else nest.flatten(var_list), tape)

    def minimize(self, loss: Any, var_list: Any, tape: Any = None, name: str | None = None) -> Variable:
        return self.apply_gradients(self.compute_gradients(loss, var_list, tape))

    def finalize_variable_values(self, var_list: Iterable[Variable]) -> None:
        """With `use_ema`, replace each variable by its moving average."""
        for variable in var_list if self.use_ema else ():
            self.assign(variable, self.get_slot(variable, "average"))

    def get_config(self) -> dict[str, Any]:
        rate = self._learning_rate
        rate = serialize_object(rate) if isinstance(rate, LearningRateSchedule) else self._number(rate)
        names = {
            "legacy": ("decay", *(name for name in _OPTIONS if getattr(self, name) is not None)),
            "keras2": _OPTIONS + _AVERAGING,
            "keras3": (*_OPTIONS, *_AVERAGING, "loss_scale_factor", "gradient_accumulation_steps"),
        }.get(self.generation, ())
        options = {name: getattr(self, name) for name in (*names, *self.hyperparameters)}
        return {"name": self.name, "learning_rate": rate, **options}

    @classmethod
    def _schedule_from(cls, config: dict[str, Any], custom_objects: Any) -> LearningRateSchedule:
        raise NotImplementedError

    @classmethod
    def from_config(cls, config: dict[str, Any], custom_objects: dict[str, Any] | None = None) -> Self:
        if isinstance(rate := config.get("learning_rate"), dict):
            config = {**config, "learning_rate": cls._schedule_from(rate, custom_objects)}
        return cls(**config)
