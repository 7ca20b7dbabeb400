"""tf.config and tf.test's questions about the machine, answered by the target."""

from __future__ import annotations

from ..plain.runtime import LogicalDevice, PhysicalDevice, logical_devices, physical_devices
from .native import TARGET, xp

_HIDDEN: set[PhysicalDevice] = set()


def is_built_with_cuda() -> bool:
    return xp.backends.cuda.is_built() if TARGET == "torch" else xp.is_compiled_with_cuda()


def list_physical_devices(device_type: str | None = None) -> list[PhysicalDevice]:
    return physical_devices((xp.cuda if TARGET == "torch" else xp.device.cuda).device_count(), device_type)


def get_visible_devices(device_type: str | None = None) -> list[PhysicalDevice]:
    return [device for device in list_physical_devices(device_type) if device not in _HIDDEN]


def list_logical_devices(device_type: str | None = None) -> list[LogicalDevice]:
    return logical_devices(get_visible_devices(device_type))


def set_visible_devices(
    devices: PhysicalDevice | list[PhysicalDevice], device_type: str | None = None
) -> None:
    """New tensors go to the first GPU that stays visible, or else to the CPU."""
    chosen = [devices] if isinstance(devices, PhysicalDevice) else list(devices)
    if device_type == "CPU" or not (gpus := list_physical_devices("GPU")):
        return
    _HIDDEN.clear()
    _HIDDEN.update(set(gpus) - set(chosen))
    index = next((index for index, gpu in enumerate(gpus) if gpu in chosen), None)
    if TARGET == "torch":
        xp.set_default_device("cpu" if index is None else f"cuda:{index}")
    else:
        xp.set_device("cpu" if index is None else f"gpu:{index}")


def is_gpu_available() -> bool:
    return bool(get_visible_devices("GPU"))


def gpu_device_name() -> str:
    return "/device:GPU:0" if is_gpu_available() else ""


def set_intra_op_parallelism_threads(num_threads: int) -> None:
    if num_threads:
        (xp if TARGET == "torch" else xp.base.core).set_num_threads(num_threads)


def enable_op_determinism() -> None:
    if TARGET == "torch":
        xp.use_deterministic_algorithms(True, warn_only=True)
    elif is_built_with_cuda():
        xp.set_flags({"FLAGS_cudnn_deterministic": True})
