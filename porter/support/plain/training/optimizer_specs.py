"""The arguments and the slots of Keras's optimizers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..keras.host import Variable
from ..keras.settings import epsilon as default_epsilon
from ..keras.settings import floatx, is_keras3
from .optimizer import OptimizerLogic


class SGDSpec(OptimizerLogic):
    hyperparameters = ("momentum", "nesterov")
    _saved_as = {"momentum": ("momentum", "momentums")}

    def __init__(
        self, learning_rate: Any = 0.01, momentum: float = 0.0, nesterov: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(learning_rate, **kwargs)
        self.momentum = momentum
        self.nesterov = nesterov
        self._has_momentum = (
            self.generation == "keras2" or not isinstance(momentum, (int, float)) or momentum > 0
        )

    def _slot_groups(self) -> list[dict[str, float]]:
        return [{"momentum": 0.0}] if self._has_momentum else []


class AdamSpec(OptimizerLogic):
    hyperparameters = ("beta_1", "beta_2", "epsilon", "amsgrad")
    _saved_as = {"m": ("m", "_momentums"), "v": ("v", "_velocities"), "vhat": ("vhat", "_velocity_hats")}

    def __init__(
        self,
        learning_rate: Any = 0.001,
        beta_1: float = 0.9,
        beta_2: float = 0.999,
        epsilon: float = 1e-7,
        amsgrad: bool = False,
        *,
        adaptive_epsilon: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate, **kwargs)
        self.beta_1 = beta_1
        self.beta_2 = beta_2
        self.epsilon = default_epsilon() if epsilon is None else epsilon
        self.amsgrad = amsgrad
        self.adaptive_epsilon = adaptive_epsilon

    def _slot_groups(self) -> list[dict[str, float]]:
        return [{"m": 0.0, "v": 0.0}, *([{"vhat": 0.0}] if self.amsgrad else [])]


class AdamWSpec(AdamSpec):
    def __init__(
        self,
        learning_rate: Any = 0.001,
        weight_decay: float = 0.004,
        beta_1: float = 0.9,
        beta_2: float = 0.999,
        epsilon: float = 1e-7,
        amsgrad: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate, beta_1, beta_2, epsilon, amsgrad, weight_decay=weight_decay, **kwargs)


class RMSpropSpec(OptimizerLogic):
    hyperparameters = ("rho", "momentum", "epsilon", "centered")
    _saved_as = {
        "velocity": ("rms", "_velocities"),
        "momentum": ("momentum", "_momentums"),
        "average_gradient": ("mg", "_average_gradients"),
    }

    def __init__(
        self,
        learning_rate: Any = 0.001,
        rho: float = 0.9,
        momentum: float = 0.0,
        epsilon: float = 1e-7,
        centered: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate, **kwargs)
        self.rho = rho
        self.momentum = momentum
        self.epsilon = default_epsilon() if epsilon is None else epsilon
        self.centered = centered
        self._has_momentum = not isinstance(momentum, (int, float)) or momentum > 0
        if self.generation == "keras2" and "ema_overwrite_frequency" not in kwargs:
            self.ema_overwrite_frequency = 100

    def _slot_groups(self) -> list[dict[str, float]]:
        wanted = {"velocity": True, "momentum": self._has_momentum, "average_gradient": self.centered}
        return [{name: 0.0} for name in wanted if wanted[name]]


class AdagradSpec(OptimizerLogic):
    hyperparameters = ("initial_accumulator_value", "epsilon")
    _saved_as = {"accumulator": ("accumulator", "_accumulators")}

    def __init__(
        self,
        learning_rate: Any = 0.001,
        initial_accumulator_value: float = 0.1,
        epsilon: float = 1e-7,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate, **kwargs)
        self.initial_accumulator_value = initial_accumulator_value
        self.epsilon = default_epsilon() if epsilon is None else epsilon

    def _slot_groups(self) -> list[dict[str, float]]:
        return [{"accumulator": self.initial_accumulator_value}]


class AdadeltaSpec(OptimizerLogic):
    hyperparameters = ("rho", "epsilon")
    _saved_as = {
        "accumulated_grad": ("accum_grad", "_accumulated_grads"),
        "accumulated_delta_var": ("accum_var", "_accumulated_delta_vars"),
    }

    def __init__(
        self, learning_rate: Any = 0.001, rho: float = 0.95, epsilon: float = 1e-7, **kwargs: Any
    ) -> None:
        super().__init__(learning_rate, **kwargs)
        self.rho = rho
        self.epsilon = default_epsilon() if epsilon is None else epsilon

    def _slot_groups(self) -> list[dict[str, float]]:
        return [{"accumulated_grad": 0.0, "accumulated_delta_var": 0.0}]


class AdamaxSpec(OptimizerLogic):
    hyperparameters = ("beta_1", "beta_2", "epsilon")
    _saved_as = {"m": ("m", "_m"), "u": ("v", "_u")}

    def __init__(
        self,
        learning_rate: Any = 0.001,
        beta_1: float = 0.9,
        beta_2: float = 0.999,
        epsilon: float = 1e-7,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate, **kwargs)
        self.beta_1 = beta_1
        self.beta_2 = beta_2
        self.epsilon = default_epsilon() if epsilon is None else epsilon

    def _slot_groups(self) -> list[dict[str, float]]:
        return [{"m": 0.0, "u": 0.0}]


class NadamSpec(OptimizerLogic):
    hyperparameters = ("beta_1", "beta_2", "epsilon")
    _saved_as = {"m": ("m", "_momentums"), "v": ("v", "_velocities")}

    def __init__(
        self,
        learning_rate: Any = 0.001,
        beta_1: float = 0.9,
        beta_2: float = 0.999,
        epsilon: float = 1e-7,
        *,
        schedule_decay: float | None = None,
        **kwargs: Any,
    ) -> None:
        if schedule_decay is not None:
            kwargs["decay"] = schedule_decay
        super().__init__(learning_rate, **kwargs)
        self.beta_1 = beta_1
        self.beta_2 = beta_2
        self.epsilon = default_epsilon() if epsilon is None else epsilon
        # The legacy rule never decays the learning rate, and stretches its momentum schedule.
        self.decay = 0.0
        self.schedule_decay = (
            1.0 if self.generation != "legacy" else 0.004 if schedule_decay is None else schedule_decay
        )
        self.scalars["u_product"] = self._new_scalar(1.0, floatx(), "u_product")

    def _slot_groups(self) -> list[dict[str, float]]:
        return [{"m": 0.0, "v": 0.0}]

    def _multiplies_when_traced(self, place: int, count: int) -> bool:
        """Keras 2 keeps its product to one factor a step with a Python counter, which tracing freezes."""
        return count + place + 1 != self._updates() + 2

    def get_config(self) -> dict[str, Any]:
        legacy = {"schedule_decay": self.schedule_decay} if self.generation == "legacy" else {}
        return super().get_config() | legacy


class FtrlSpec(OptimizerLogic):
    hyperparameters = (
        "learning_rate_power",
        "initial_accumulator_value",
        "l1_regularization_strength",
        "l2_regularization_strength",
        "l2_shrinkage_regularization_strength",
        "beta",
    )
    _saved_as = {"accumulator": ("accumulator", "_accumulators"), "linear": ("linear", "_linears")}

    def __init__(
        self,
        learning_rate: Any = 0.001,
        learning_rate_power: float = -0.5,
        initial_accumulator_value: float = 0.1,
        l1_regularization_strength: float = 0.0,
        l2_regularization_strength: float = 0.0,
        l2_shrinkage_regularization_strength: float = 0.0,
        beta: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate, **kwargs)
        self.learning_rate_power = learning_rate_power
        self.initial_accumulator_value = initial_accumulator_value
        self.l1_regularization_strength = l1_regularization_strength
        self.l2_regularization_strength = l2_regularization_strength
        self.l2_shrinkage_regularization_strength = l2_shrinkage_regularization_strength
        self.beta = beta

    def _slot_groups(self) -> list[dict[str, float]]:
        return [{"accumulator": self.initial_accumulator_value, "linear": 0.0}]


class LionSpec(OptimizerLogic):
    hyperparameters = ("beta_1", "beta_2")
    _saved_as = {"momentum": ("momentum", "momentums")}

    def __init__(
        self, learning_rate: Any = None, beta_1: float = 0.9, beta_2: float = 0.99, **kwargs: Any
    ) -> None:
        default = 0.001 if is_keras3() else 0.0001
        super().__init__(default if learning_rate is None else learning_rate, **kwargs)
        self.beta_1 = beta_1
        self.beta_2 = beta_2

    def _slot_groups(self) -> list[dict[str, float]]:
        return [{"momentum": 0.0}]

    @property
    def saved_slot_names(self) -> dict[str, str]:
        return super().saved_slot_names | ({"momentum": "_momentums"} if self.generation == "keras3" else {})


class LambSpec(OptimizerLogic):
    hyperparameters = ("beta_1", "beta_2", "epsilon")
    _saved_as = {"m": ("m", "_momentums"), "v": ("v", "_velocities")}

    def __init__(
        self,
        learning_rate: Any = 0.001,
        beta_1: float = 0.9,
        beta_2: float = 0.999,
        epsilon: float = 1e-7,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate, **kwargs)
        self.beta_1 = beta_1
        self.beta_2 = beta_2
        self.epsilon = default_epsilon() if epsilon is None else epsilon

    def _slot_groups(self) -> list[dict[str, float]]:
        return [{"m": 0.0, "v": 0.0}]


class AdafactorSpec(OptimizerLogic):
    hyperparameters = ("beta_2_decay", "epsilon_1", "epsilon_2", "clip_threshold", "relative_step")
    _saved_as = {"r": ("r", "_r"), "c": ("c", "_c"), "v": ("v", "_v")}

    def __init__(
        self,
        learning_rate: Any = 0.001,
        beta_2_decay: float = -0.8,
        epsilon_1: float = 1e-30,
        epsilon_2: float = 1e-3,
        clip_threshold: float = 1.0,
        relative_step: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate, **kwargs)
        self.beta_2_decay = beta_2_decay
        self.epsilon_1 = epsilon_1
        self.epsilon_2 = epsilon_2
        self.clip_threshold = clip_threshold
        self.relative_step = relative_step

    def _slot_groups(self) -> list[dict[str, float]]:
        return [{"r": 0.0, "c": 0.0, "v": 0.0}]

    def _slot_shape(self, variable: Variable, name: str) -> Sequence[int]:
        shape = tuple(variable.shape)
        if name not in ("r", "c"):
            return shape
        return () if len(shape) < 2 else shape[:-1] if name == "r" else shape[:-2] + shape[-1:]
