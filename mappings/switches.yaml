# Switches of TensorFlow's and Keras's own runtime. What they switch does not exist in a port.
version: 1

tf.keras.backend.set_session:
  signature: "session: ignored"
  native: "None"
  tested_in: tests/convert/test_corpus_cases.py

tf.debugging.set_log_device_placement:
  signature: "enabled: ignored"
  native: "None"
  tested_in: tests/convert/test_corpus_cases.py

tf.debugging.disable_traceback_filtering:
  aliases: [tf.debugging.enable_traceback_filtering, tf.keras.config.disable_traceback_filtering,
    tf.keras.config.enable_traceback_filtering, tf.keras.config.enable_flash_attention,
    tf.keras.config.disable_flash_attention]
  signature: ""
  native: "None"
  tested_in: tests/convert/test_names.py

tf.compat.v1.enable_resource_variables:
  aliases: [tf.compat.v1.enable_control_flow_v2, tf.compat.v1.disable_control_flow_v2]
  signature: ""
  native: "None"
  tested_in: tests/convert/test_corpus_cases.py

tf.compat.v1.experimental.output_all_intermediates:
  signature: "state: ignored"
  native: "None"
  tested_in: tests/convert/test_names.py

tf.config.optimizer.set_experimental_options:
  signature: "options: ignored"
  native: "None"
  note: TensorFlow's graph optimizations, such as automatic mixed precision, do not apply to the port.
  tested_in: tests/convert/test_corpus_cases.py

tf.summary.trace_on:
  aliases: [tf.summary.trace_off]
  signature: "graph: ignored = True, profiler: ignored = False, profiler_outdir: ignored = None"
  native: "None"
  tested_in: tests/convert/test_corpus_cases.py

tf.summary.trace_export:
  signature: "name, step: ignored = None, profiler_outdir: ignored = None"
  native: "None"
  note: The port traces no graph, so TensorBoard shows none. Profile with torch.profiler or paddle.profiler.
  tested_in: tests/convert/test_names.py

tf.autograph.experimental.do_not_convert:
  signature: "func=None"
  support: plain.tracing.untraced
  returns: same(func)
  tested_in: tests/convert/test_corpus_cases.py

tf.config.set_logical_device_configuration:
  aliases: [tf.config.experimental.set_virtual_device_configuration]
  signature: "device: ignored, logical_devices: ignored"
  native: "None"
  note: The port neither splits a GPU nor limits its memory. It takes memory as it needs it.
  tested_in: tests/convert/test_corpus_cases.py

tf.config.LogicalDeviceConfiguration:
  aliases: [tf.config.experimental.VirtualDeviceConfiguration]
  signature: "memory_limit: ignored = None, experimental_priority: ignored = None"
  native: "None"
  tested_in: tests/convert/test_corpus_cases.py
