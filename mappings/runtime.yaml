version: 1

tf.__version__:
  aliases: [tf.version.VERSION, tf.compat.v1.VERSION]
  value: ps.plain.runtime.tensorflow_version()
  returns: str
  tested_in: tests/nn/test_runtime_names.py

tf.device:
  renamed: {device_name_or_function: device_name}
  support: plain.runtime.device
  note: A port keeps all its tensors on one device, so this block moves nothing.
  samples:
    - |
      with tf.device("/cpu:0"):
          doubled = real(2) * 2
      doubled

tf.config.list_physical_devices:
  aliases: [tf.config.experimental.list_physical_devices]
  support: hardware.list_physical_devices
  tested_in: tests/nn/test_runtime_names.py

tf.config.list_logical_devices:
  aliases: [tf.config.experimental.list_logical_devices]
  support: hardware.list_logical_devices
  tested_in: tests/nn/test_runtime_names.py

tf.config.get_visible_devices:
  aliases: [tf.config.experimental.get_visible_devices]
  support: hardware.get_visible_devices
  tested_in: tests/nn/test_runtime_names.py

tf.config.set_visible_devices:
  aliases: [tf.config.experimental.set_visible_devices]
  support: hardware.set_visible_devices
  stateful: true
  tested_in: tests/nn/test_runtime_names.py

tf.config.experimental.set_memory_growth:
  support: plain.runtime.set_memory_growth
  stateful: true
  tested_in: tests/nn/test_runtime_names.py

tf.config.experimental.get_memory_growth:
  support: plain.runtime.get_memory_growth
  tested_in: tests/nn/test_runtime_names.py

tf.config.threading.set_intra_op_parallelism_threads:
  support: hardware.set_intra_op_parallelism_threads
  stateful: true
  tested_in: tests/nn/test_runtime_names.py

tf.config.experimental.enable_op_determinism:
  support: hardware.enable_op_determinism
  stateful: true
  tested_in: tests/nn/test_runtime_names.py

# A port runs one op after another, with no tracing, compiling or placing. These settings have no object there.
tf.config.threading.set_inter_op_parallelism_threads:
  signature: "num_threads: ignored"
  native: "None"
  tested_in: tests/convert/test_names.py

tf.config.set_soft_device_placement:
  signature: "enabled: ignored"
  native: "None"
  tested_in: tests/convert/test_names.py

tf.config.optimizer.set_jit:
  signature: "enabled: ignored"
  native: "None"
  tested_in: tests/convert/test_names.py

tf.config.run_functions_eagerly:
  aliases: [tf.config.experimental_run_functions_eagerly]
  signature: "run_eagerly: ignored"
  native: "None"
  tested_in: tests/convert/test_names.py

tf.autograph.set_verbosity:
  signature: "level: ignored, alsologtostdout: ignored = False"
  native: "None"
  tested_in: tests/convert/test_names.py

tf.config.*:
  unsupported: This sets up TensorFlow's runtime. Delete it, or use the target's own device and memory settings.

tf.test.is_gpu_available:
  signature: "cuda_only: ignored = False"
  returns: bool
  native:
    - torch: torch.cuda.is_available()
  support: hardware.is_gpu_available
  tested_in: tests/nn/test_runtime_names.py

tf.test.is_built_with_cuda:
  aliases: [tf.test.is_built_with_gpu_support]
  support: hardware.is_built_with_cuda
  tested_in: tests/nn/test_runtime_names.py

tf.test.gpu_device_name:
  support: hardware.gpu_device_name
  tested_in: tests/nn/test_runtime_names.py

tf.test.TestCase:
  support: plain.testing.TestCase
  tested_in: tests/nn/test_runtime_names.py

tf.test.main:
  support: plain.testing.run_tests
  stateful: true
  tested_in: tests/nn/test_runtime_names.py
