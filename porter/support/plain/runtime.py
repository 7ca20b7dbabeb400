"""Devices and versions, as a program asks about them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from . import dialect


class PhysicalDevice(NamedTuple):
    name: str
    device_type: str


class LogicalDevice(NamedTuple):
    name: str
    device_type: str


_MEMORY_GROWTH: dict[PhysicalDevice, bool] = {}


def tensorflow_version() -> str:
    return ".".join(map(str, (*dialect.TENSORFLOW, 0)[:3]))


@contextmanager
def device(device_name: object) -> Iterator[None]:
    """TensorFlow copies tensors between devices as needed. The targets do not, so a port keeps to one."""
    yield


def physical_devices(gpus: int, device_type: str | None) -> list[PhysicalDevice]:
    found = [("CPU", 0), *(("GPU", index) for index in range(gpus))]
    return [
        PhysicalDevice(f"/physical_device:{kind}:{index}", kind)
        for kind, index in found
        if device_type in (None, kind)
    ]


def logical_devices(visible: list[PhysicalDevice]) -> list[LogicalDevice]:
    return [LogicalDevice(name.replace("physical_", ""), kind) for name, kind in visible]


def set_memory_growth(device: PhysicalDevice, enable: bool) -> None:
    """Only remembered: both targets always take GPU memory as they need it."""
    if device.device_type != "GPU":
        raise ValueError("memory growth can be set only on a GPU")
    _MEMORY_GROWTH[device] = enable


def get_memory_growth(device: PhysicalDevice) -> bool | None:
    return _MEMORY_GROWTH.get(device)
