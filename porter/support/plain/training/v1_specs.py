"""The arguments and the slots of tf.train's optimizers, under the names of Keras's where the rule is one."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .. import nest
from ..keras.host import Tensor, Variable
from .optimizer import OptimizerLogic


class V1Logic(OptimizerLogic):
    """A hyperparameter may be a number, a tensor or a callable. It is read at each step."""

    generation = "v1"

    def get_name(self) -> str:
        return self.name

    def get_slot_names(self) -> list[str]:
        return sorted(super().get_slot_names())

    def checkpoint_variables(self) -> dict[str, Variable]:
        """The state, under the names that a TensorFlow 1 checkpoint gives it."""
        found = dict(self.scalars)
        for variable in self._trainable_variables:
            prefix = f"{self._name_of(variable).partition(':')[0]}/{self.name}"
            for place, slot in enumerate(self._slots[id(variable)].values()):
                found[f"{prefix}_{place}" if place else prefix] = slot
        return found

    @property
    def variables(self) -> list[Variable]:
        return type(found := super().variables)(found[1:])

    def apply_gradients(  # type: ignore[override]
        self,
        grads_and_vars: Iterable[tuple[Any, Variable]],
        global_step: Variable = None,
        name: str | None = None,
    ) -> None:
        super().apply_gradients(grads_and_vars)
        if global_step is not None:
            self.assign(global_step, self._number(global_step) + 1)

    def compute_gradients(self, loss: Any, var_list: Any = None) -> list[tuple[Tensor, Variable]]:  # type: ignore[override]
        if not callable(loss):
            raise RuntimeError("in eager code the loss must be a function with no arguments")
        return self._differentiate(loss, None if var_list is None else nest.flatten(var_list), None)

    def minimize(  # type: ignore[override]
        self, loss: Any, global_step: Variable = None, var_list: Any = None, name: str | None = None
    ) -> None:
        self.apply_gradients(self.compute_gradients(loss, var_list), global_step)


class GradientDescentSpec(V1Logic):
    def __init__(
        self,
        learning_rate: Any,
        use_locking: bool = False,
        name: str = "GradientDescent",
        *,
        params: Any = None,
    ) -> None:
        super().__init__(learning_rate, name=name, params=params)


class MomentumSpec(V1Logic):
    _saved_as = {"momentum": ("momentum", "momentum")}

    def __init__(
        self,
        learning_rate: Any,
        momentum: Any,
        use_locking: bool = False,
        name: str = "Momentum",
        use_nesterov: bool = False,
        *,
        params: Any = None,
    ) -> None:
        super().__init__(learning_rate, name=name, params=params)
        self.momentum = momentum
        self.nesterov = use_nesterov

    def _slot_groups(self) -> list[dict[str, float]]:
        return [{"momentum": 0.0}]


class AdamV1Spec(V1Logic):
    _saved_as = {"m": ("m", "m"), "v": ("v", "v")}

    def __init__(
        self,
        learning_rate: Any = 0.001,
        beta1: Any = 0.9,
        beta2: Any = 0.999,
        epsilon: Any = 1e-8,
        use_locking: bool = False,
        name: str = "Adam",
        *,
        params: Any = None,
    ) -> None:
        super().__init__(learning_rate, name=name, params=params)
        self.beta_1 = beta1
        self.beta_2 = beta2
        self.epsilon = epsilon
        for label, beta in (("beta1_power", beta1), ("beta2_power", beta2)):
            self.scalars[label] = self._new_scalar(self._number(beta), "float32", label)

    def _slot_groups(self) -> list[dict[str, float]]:
        return [{"m": 0.0, "v": 0.0}]


class RMSPropV1Spec(V1Logic):
    _saved_as = {
        "velocity": ("rms", "rms"),
        "average_gradient": ("mg", "mg"),
        "momentum": ("momentum", "momentum"),
    }

    def __init__(
        self,
        learning_rate: Any,
        decay: Any = 0.9,
        momentum: Any = 0.0,
        epsilon: Any = 1e-10,
        use_locking: bool = False,
        centered: bool = False,
        name: str = "RMSProp",
        *,
        params: Any = None,
    ) -> None:
        super().__init__(learning_rate, name=name, params=params)
        self.rho = decay
        self.momentum = momentum
        self.epsilon = epsilon
        self.centered = centered

    def _slot_groups(self) -> list[dict[str, float]]:
        return [{"velocity": 1.0, **({"average_gradient": 0.0} if self.centered else {}), "momentum": 0.0}]


class AdagradV1Spec(V1Logic):
    _saved_as = {"accumulator": ("accumulator", "accumulator")}

    def __init__(
        self,
        learning_rate: Any,
        initial_accumulator_value: Any = 0.1,
        use_locking: bool = False,
        name: str = "Adagrad",
        *,
        params: Any = None,
    ) -> None:
        super().__init__(learning_rate, name=name, params=params)
        self.initial_accumulator_value = initial_accumulator_value
        self.epsilon = 0.0

    def _slot_groups(self) -> list[dict[str, float]]:
        return [{"accumulator": self.initial_accumulator_value}]


class AdadeltaV1Spec(V1Logic):
    _saved_as = {
        "accumulated_grad": ("accum", "accum"),
        "accumulated_delta_var": ("accum_update", "accum_update"),
    }

    def __init__(
        self,
        learning_rate: Any = 0.001,
        rho: Any = 0.95,
        epsilon: Any = 1e-8,
        use_locking: bool = False,
        name: str = "Adadelta",
        *,
        params: Any = None,
    ) -> None:
        super().__init__(learning_rate, name=name, params=params)
        self.rho = rho
        self.epsilon = epsilon

    def _slot_groups(self) -> list[dict[str, float]]:
        return [{"accumulated_grad": 0.0, "accumulated_delta_var": 0.0}]


class FtrlV1Spec(V1Logic):
    _saved_as = {"accumulator": ("accum", "accum"), "linear": ("linear", "linear")}

    def __init__(
        self,
        learning_rate: Any,
        learning_rate_power: Any = -0.5,
        initial_accumulator_value: Any = 0.1,
        l1_regularization_strength: Any = 0.0,
        l2_regularization_strength: Any = 0.0,
        use_locking: bool = False,
        name: str = "Ftrl",
        *,
        l2_shrinkage_regularization_strength: Any = 0.0,
        beta: Any = None,
        params: Any = None,
    ) -> None:
        super().__init__(learning_rate, name=name, params=params)
        self.learning_rate_power = learning_rate_power
        self.initial_accumulator_value = initial_accumulator_value
        self.l1_regularization_strength = l1_regularization_strength
        self.l2_regularization_strength = l2_regularization_strength
        self.l2_shrinkage_regularization_strength = l2_shrinkage_regularization_strength
        self.beta = 0.0 if beta is None else beta

    def _slot_groups(self) -> list[dict[str, float]]:
        return [{"accumulator": self.initial_accumulator_value, "linear": 0.0}]


class ProximalGradientDescentSpec(V1Logic):
    def __init__(
        self,
        learning_rate: Any,
        l1_regularization_strength: Any = 0.0,
        l2_regularization_strength: Any = 0.0,
        use_locking: bool = False,
        name: str = "ProximalGradientDescent",
        *,
        params: Any = None,
    ) -> None:
        super().__init__(learning_rate, name=name, params=params)
        self.l1_regularization_strength = l1_regularization_strength
        self.l2_regularization_strength = l2_regularization_strength


class ProximalAdagradSpec(V1Logic):
    _saved_as = {"accumulator": ("accumulator", "accumulator")}

    def __init__(
        self,
        learning_rate: Any,
        initial_accumulator_value: Any = 0.1,
        l1_regularization_strength: Any = 0.0,
        l2_regularization_strength: Any = 0.0,
        use_locking: bool = False,
        name: str = "ProximalAdagrad",
        *,
        params: Any = None,
    ) -> None:
        super().__init__(learning_rate, name=name, params=params)
        self.initial_accumulator_value = initial_accumulator_value
        self.l1_regularization_strength = l1_regularization_strength
        self.l2_regularization_strength = l2_regularization_strength

    def _slot_groups(self) -> list[dict[str, float]]:
        return [{"accumulator": self.initial_accumulator_value}]
