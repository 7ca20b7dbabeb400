# TensorFlow 1's summaries.
version: 1

tf.compat.v1.summary.scalar:
  aliases: [tf.compat.v1.scalar_summary]
  support: plain.graph.summaries.scalar_node
  tested_in: tests/graph/test_summaries.py

tf.compat.v1.summary.histogram:
  aliases: [tf.compat.v1.histogram_summary]
  support: plain.graph.summaries.histogram_node
  tested_in: tests/graph/test_summaries.py

tf.compat.v1.summary.image:
  aliases: [tf.compat.v1.image_summary]
  support: plain.graph.summaries.image_node
  tested_in: tests/graph/test_summaries.py

tf.compat.v1.summary.audio:
  aliases: [tf.compat.v1.audio_summary]
  support: plain.graph.summaries.audio_node
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.summary.text:
  support: plain.graph.summaries.text_node
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.summary.merge:
  aliases: [tf.compat.v1.merge_summary]
  support: plain.graph.summaries.merge_summaries
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.summary.merge_all:
  aliases: [tf.compat.v1.merge_all_summaries]
  support: plain.graph.summaries.merge_all
  tested_in: tests/graph/test_summaries.py

tf.compat.v1.summary.FileWriter:
  aliases: [tf.compat.v1.train.SummaryWriter]
  support: plain.summary_writer.FileWriter
  tested_in: tests/graph/test_summaries.py
