"""Errors, devices, versions and settings. The reference has one CPU, so most settings change nothing."""

from __future__ import annotations

from typing import Any

from porter.support.plain import errors, runtime, testing, text, tracing

from .registry import api

for _name, _error in vars(errors).items():
    if _name.endswith("Error"):
        api(f"tf.errors.{_name}")(_error)

api("tf.__version__", "tf.version.VERSION", computed=True)(runtime.tensorflow_version)
api("tf.device", defer=False)(runtime.device)
api("tf.config.experimental.set_memory_growth", defer=False)(runtime.set_memory_growth)
api("tf.config.experimental.get_memory_growth", defer=False)(runtime.get_memory_growth)
api("tf.autograph.experimental.do_not_convert", defer=False)(tracing.untraced)
api("tf.test.TestCase")(testing.TestCase)
api("tf.test.main", defer=False)(testing.run_tests)
api("tf.compat.as_bytes", defer=False)(text.as_bytes)
api("tf.compat.as_text", defer=False)(text.as_text)
api("tf.compat.as_str_any", defer=False)(text.as_str_any)


@api("tf.config.list_physical_devices", "tf.config.get_visible_devices", defer=False)
def list_physical_devices(device_type: str | None = None) -> list[runtime.PhysicalDevice]:
    return runtime.physical_devices(0, device_type)


@api("tf.config.list_logical_devices", defer=False)
def list_logical_devices(device_type: str | None = None) -> list[runtime.LogicalDevice]:
    return runtime.logical_devices(list_physical_devices(device_type))


@api("tf.test.is_gpu_available", "tf.test.is_built_with_cuda", defer=False)
def has_gpu() -> bool:
    return False


@api("tf.test.gpu_device_name", defer=False)
def gpu_device_name() -> str:
    return ""


@api(
    "tf.config.set_visible_devices",
    "tf.config.threading.set_intra_op_parallelism_threads",
    "tf.config.threading.set_inter_op_parallelism_threads",
    "tf.config.experimental.enable_op_determinism",
    "tf.config.set_soft_device_placement",
    "tf.config.optimizer.set_jit",
    "tf.config.run_functions_eagerly",
    "tf.autograph.set_verbosity",
    "tf.keras.backend.set_session",
    "tf.debugging.set_log_device_placement",
    "tf.debugging.disable_traceback_filtering",
    "tf.compat.v1.enable_resource_variables",
    "tf.compat.v1.experimental.output_all_intermediates",
    "tf.config.optimizer.set_experimental_options",
    "tf.config.set_logical_device_configuration",
    "tf.config.LogicalDeviceConfiguration",
    "tf.summary.trace_on",
    "tf.summary.trace_export",
    defer=False,
)
def configure(*settings: Any, **named: Any) -> None:
    """These choose how TensorFlow computes, not what."""
