version: 1

tf.summary.scalar:
  stateful: true
  support: summary.write_scalar
  tested_in: tests/data_io/test_summaries.py

tf.summary.histogram:
  stateful: true
  support: summary.write_histogram
  tested_in: tests/data_io/test_summaries.py

tf.summary.image:
  stateful: true
  support: summary.write_image
  tested_in: tests/data_io/test_summaries.py

tf.summary.text:
  stateful: true
  support: summary.write_text
  tested_in: tests/data_io/test_summaries.py

tf.summary.audio:
  stateful: true
  support: summary.write_audio
  tested_in: tests/data_io/test_summaries.py

tf.summary.SummaryWriter:
  stateful: true
  support: plain.data.summary_writers.SummaryWriter
  tested_in: tests/convert/test_names.py

tf.summary.create_file_writer:
  stateful: true
  support: plain.data.summary_writers.create_file_writer
  tested_in: tests/data_io/test_summaries.py

tf.summary.create_noop_writer:
  stateful: true
  support: plain.data.summary_writers.create_noop_writer
  tested_in: tests/convert/test_names.py

tf.summary.flush:
  stateful: true
  support: plain.data.summary_writers.flush_summaries
  tested_in: tests/data_io/test_summaries.py

tf.summary.record_if:
  stateful: true
  support: plain.data.summary_writers.record_if
  tested_in: tests/data_io/test_summaries.py

tf.summary.should_record_summaries:
  stateful: true
  support: plain.data.summary_writers.should_record_summaries
  tested_in: tests/convert/test_names.py

tf.summary.experimental.set_step:
  stateful: true
  support: plain.data.summary_writers.set_summary_step
  tested_in: tests/convert/test_names.py

tf.summary.experimental.get_step:
  stateful: true
  support: plain.data.summary_writers.get_summary_step
  tested_in: tests/convert/test_names.py

tf.compat.v1.Summary:
  aliases: [tf.compat.v1.summary.Summary]
  support: plain.messages.Summary
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.Event:
  aliases: [tf.compat.v1.summary.Event]
  support: plain.messages.Event
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.HistogramProto:
  support: plain.messages.HistogramProto
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.train.summary_iterator:
  support: plain.events.summary_iterator
  tested_in: tests/data_io/test_summaries.py

tf.summary.graph:
  unsupported: "A port has no TensorFlow graph to trace. Remove the call, or use the target's profiler."

tf.summary.write:
  aliases: [tf.summary.experimental.write_raw_pb, tf.summary.experimental.summary_scope]
  unsupported: Summaries for other plugins are not ported. Use scalar, histogram, image, text or audio.
