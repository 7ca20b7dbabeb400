# Dataset iterators, queues and readers.
version: 1

tf.compat.v1.data.Dataset:
  support: v1.datasets.DatasetV1
  tested_in: tests/graph/test_programs.py

tf.compat.v1.data.TFRecordDataset:
  support: v1.datasets.TFRecordDatasetV1
  tested_in: tests/graph/test_programs.py

tf.compat.v1.data.TextLineDataset:
  support: v1.datasets.TextLineDatasetV1
  tested_in: tests/graph/test_programs.py

tf.compat.v1.data.FixedLengthRecordDataset:
  support: v1.datasets.FixedLengthRecordDatasetV1
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.data.Iterator:
  support: plain.graph.iterators.IteratorV1
  tested_in: tests/graph/test_programs.py

tf.compat.v1.data.make_one_shot_iterator:
  support: plain.graph.iterators.make_one_shot_iterator
  tested_in: tests/graph/test_programs.py

tf.compat.v1.data.make_initializable_iterator:
  support: plain.graph.iterators.make_initializable_iterator
  tested_in: tests/graph/test_programs.py

tf.compat.v1.data.get_output_types:
  support: plain.graph.iterators.get_output_types
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.data.get_output_shapes:
  support: plain.graph.iterators.get_output_shapes
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.FIFOQueue:
  aliases: [tf.queue.FIFOQueue]
  support: plain.graph.queues.FIFOQueue
  tested_in: tests/graph/test_programs.py

tf.compat.v1.PaddingFIFOQueue:
  aliases: [tf.queue.PaddingFIFOQueue]
  support: plain.graph.queues.PaddingFIFOQueue
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.RandomShuffleQueue:
  aliases: [tf.queue.RandomShuffleQueue]
  support: plain.graph.queues.RandomShuffleQueue
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.train.Coordinator:
  support: plain.graph.queues.Coordinator
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.input_producer:
  by_position: 1
  support: plain.graph.queues.input_producer
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.train.string_input_producer:
  support: plain.graph.queues.string_input_producer
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.range_input_producer:
  support: plain.graph.queues.range_input_producer
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.slice_input_producer:
  support: plain.graph.queues.slice_input_producer
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.shuffle_batch:
  support: plain.graph.queues.shuffle_batch
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.QueueRunner:
  aliases: [tf.compat.v1.train.queue_runner.QueueRunner]
  support: plain.graph.queues.QueueRunner
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.train.add_queue_runner:
  aliases: [tf.compat.v1.train.queue_runner.add_queue_runner]
  support: plain.graph.queues.add_queue_runner
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.train.start_queue_runners:
  aliases: [tf.compat.v1.train.queue_runner.start_queue_runners]
  support: plain.graph.queues.start_queue_runners
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.batch:
  support: plain.graph.queues.queue_batch
  tested_in: tests/graph/test_programs.py

tf.compat.v1.WholeFileReader:
  support: plain.graph.readers.WholeFileReader
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.TextLineReader:
  support: plain.graph.readers.TextLineReader
  tested_in: tests/graph/test_programs.py

tf.compat.v1.FixedLengthRecordReader:
  support: plain.graph.readers.FixedLengthRecordReader
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.TFRecordReader:
  support: plain.graph.readers.TFRecordReader
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.batch_join:
  aliases: [tf.compat.v1.train.shuffle_batch_join, tf.compat.v1.train.maybe_batch, tf.compat.v1.train.maybe_shuffle_batch]
  unsupported: Joined queues are not ported. Use tf.train.batch on one reader, or tf.data.
