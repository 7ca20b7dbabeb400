"""Keras's process-wide settings and counters."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any

from .. import dialect


class Policy:
    """The dtype that a layer computes in, and the dtype of its weights."""

    def __init__(self, name: str | None = None) -> None:
        self.name: str = name or floatx()
        self.compute_dtype: str = self.name.removeprefix("mixed_")
        self.variable_dtype: str = "float32" if self.name.startswith("mixed_") else self.name
        if not re.fullmatch(r"b?float\d+|u?int\d+|complex\d+|bool|string", self.compute_dtype):
            raise ValueError(f"{name!r} is not a dtype policy")

    def get_config(self) -> dict[str, Any]:
        return {"name": self.name}

    def __repr__(self) -> str:
        return f'<{"DTypePolicy" if is_keras3() else "Policy"} "{self.name}">'


class Settings:
    def __init__(self) -> None:
        self.floatx = "float32"
        self.epsilon = 1e-7
        self.image_data_format = "channels_last"
        self.policy: Policy | None = None
        self.learning_phase: bool | None = None
        self.name_counts: Counter[str] = Counter()


SETTINGS = Settings()


def is_keras3() -> bool:
    return dialect.KERAS >= (3,)


def floatx() -> str:
    return SETTINGS.floatx


def set_floatx(value: str) -> None:
    if value not in ("bfloat16", "float16", "float32", "float64"):
        raise ValueError(f"floatx must name a float dtype, not {value!r}")
    SETTINGS.floatx = value


def epsilon() -> float:
    return SETTINGS.epsilon


def set_epsilon(value: float) -> None:
    SETTINGS.epsilon = value


def image_data_format() -> str:
    return SETTINGS.image_data_format


def set_image_data_format(data_format: str) -> None:
    if data_format not in ("channels_first", "channels_last"):
        raise ValueError(f"the data format must be channels_first or channels_last, not {data_format!r}")
    SETTINGS.image_data_format = data_format


def global_policy() -> Policy:
    return SETTINGS.policy or Policy()


def set_global_policy(policy: Policy | str | None) -> None:
    SETTINGS.policy = Policy(policy) if isinstance(policy, str) else policy


def learning_phase() -> int:
    return int(bool(SETTINGS.learning_phase))


def set_learning_phase(value: int) -> None:
    SETTINGS.learning_phase = bool(value)


def get_uid(prefix: str = "") -> int:
    SETTINGS.name_counts[prefix] += 1
    return SETTINGS.name_counts[prefix]


def reset_uids() -> None:
    SETTINGS.name_counts.clear()


def clear_session(free_memory: bool = True) -> None:
    reset_uids()
    SETTINGS.learning_phase = None
    if is_keras3():
        SETTINGS.policy = None


def snake_case(name: str) -> str:
    name = re.sub(r"(.)([A-Z][a-z]+)", r"\1_\2", name)
    name = re.sub(r"([a-z])([A-Z])", r"\1_\2", name).lower()
    return "private" + name if name.startswith("_") and not is_keras3() else name


def unique_name(prefix: str) -> str:
    """`dense`, then `dense_1`."""
    number = get_uid(prefix) - 1
    return f"{prefix}_{number}" if number else prefix


def keras_version() -> str:
    return ".".join(map(str, (*dialect.KERAS, 0, 0)[:3]))


def backend_name() -> str:
    """A program that asks takes the path that it took on TensorFlow."""
    return "tensorflow"


def image_dim_ordering() -> str:
    return "tf" if SETTINGS.image_data_format == "channels_last" else "th"
