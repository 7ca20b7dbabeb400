version: 1

tf.data.Dataset:
  aliases: [tf.python.data.Dataset, tf.python.data.ops.dataset_ops.Dataset, tf.python.data.ops.dataset_ops.DatasetV2]
  support: data.Dataset
  samples:
    - |
      tf.random.set_seed(2)
      list(tf.data.Dataset.from_tensor_slices((real(5, 2), whole(5))).shuffle(3, seed=1).batch(2))
    - 'list(tf.data.Dataset.range(5).map(lambda x: tf.cast(x, tf.float32) * 2).batch(2).prefetch(1))'

tf.data.AUTOTUNE:
  aliases: [tf.data.experimental.AUTOTUNE, tf.contrib.data.AUTOTUNE, tf.python.data.AUTOTUNE, tf.python.data.experimental.AUTOTUNE]
  returns: int
  support: plain.data.dataset.AUTOTUNE
  samples:
    - tf.data.AUTOTUNE

tf.data.INFINITE_CARDINALITY:
  aliases: [tf.data.experimental.INFINITE_CARDINALITY]
  value: "-1"
  returns: int
  samples:
    - tf.data.INFINITE_CARDINALITY

tf.data.UNKNOWN_CARDINALITY:
  aliases: [tf.data.experimental.UNKNOWN_CARDINALITY]
  value: "-2"
  returns: int
  samples:
    - tf.data.UNKNOWN_CARDINALITY

tf.data.Iterator:
  support: plain.data.iterators.DatasetIterator
  tested_in: tests/convert/test_names.py

tf.data.NumpyIterator:
  support: plain.data.iterators.NumpyIterator
  tested_in: tests/convert/test_names.py

tf.data.DatasetSpec:
  support: plain.data.specs.DatasetSpec
  tested_in: tests/convert/test_names.py

tf.data.Options:
  support: plain.data.options.Options as DatasetOptions
  tested_in: tests/data_io/test_datasets.py

tf.data.experimental.AutoShardPolicy:
  support: plain.data.options.AutoShardPolicy
  tested_in: tests/convert/test_names.py

tf.data.TFRecordDataset:
  support: data.TFRecordDataset
  tested_in: tests/data_io/test_files.py

tf.data.TextLineDataset:
  support: data.TextLineDataset
  tested_in: tests/data_io/test_files.py

tf.data.FixedLengthRecordDataset:
  support: data.FixedLengthRecordDataset
  tested_in: tests/data_io/test_files.py

tf.data.experimental.CsvDataset:
  aliases: [tf.contrib.data.CsvDataset]
  support: data.CsvDataset
  tested_in: tests/data_io/test_files.py

tf.data.experimental.make_csv_dataset:
  aliases: [tf.contrib.data.make_csv_dataset]
  support: data.make_csv_dataset
  tested_in: tests/data_io/test_files.py

tf.data.experimental.Counter:
  aliases: [tf.contrib.data.Counter]
  support: data.counter_dataset
  tested_in: tests/data_io/test_datasets.py

tf.data.experimental.RandomDataset:
  aliases: [tf.contrib.data.RandomDataset]
  support: data.random_dataset
  tested_in: tests/convert/test_names.py

tf.data.experimental.sample_from_datasets:
  aliases: [tf.contrib.data.sample_from_datasets]
  support: data.sample_from_datasets
  tested_in: tests/data_io/test_datasets.py

tf.data.experimental.choose_from_datasets:
  aliases: [tf.contrib.data.choose_from_datasets]
  support: data.choose_from_datasets
  tested_in: tests/data_io/test_datasets.py

tf.data.experimental.assert_cardinality:
  support: plain.data.functional.assert_cardinality
  tested_in: tests/data_io/test_datasets.py

tf.data.experimental.bucket_by_sequence_length:
  aliases: [tf.contrib.data.bucket_by_sequence_length]
  support: plain.data.functional.bucket_by_sequence_length
  tested_in: tests/data_io/test_datasets.py

tf.data.experimental.cardinality:
  support: plain.data.functional.cardinality
  tested_in: tests/data_io/test_datasets.py

tf.data.experimental.enumerate_dataset:
  aliases: [tf.contrib.data.enumerate_dataset]
  support: plain.data.functional.enumerate_dataset
  tested_in: tests/data_io/test_datasets.py

tf.data.experimental.get_single_element:
  aliases: [tf.contrib.data.get_single_element]
  support: plain.data.functional.get_single_element
  tested_in: tests/data_io/test_datasets.py

tf.data.experimental.get_structure:
  support: plain.data.functional.get_structure
  tested_in: tests/data_io/test_datasets.py

tf.data.experimental.group_by_window:
  aliases: [tf.contrib.data.group_by_window]
  support: plain.data.functional.group_by_window
  tested_in: tests/data_io/test_datasets.py

tf.data.experimental.ignore_errors:
  aliases: [tf.contrib.data.ignore_errors]
  support: plain.data.functional.ignore_errors
  tested_in: tests/data_io/test_datasets.py

tf.data.experimental.map_and_batch:
  aliases: [tf.contrib.data.map_and_batch]
  support: plain.data.functional.map_and_batch
  tested_in: tests/data_io/test_datasets.py

tf.data.experimental.parallel_interleave:
  aliases: [tf.contrib.data.parallel_interleave]
  support: plain.data.functional.parallel_interleave
  tested_in: tests/data_io/test_datasets.py

tf.data.experimental.prefetch_to_device:
  aliases: [tf.contrib.data.prefetch_to_device]
  support: plain.data.functional.prefetch_to_device
  tested_in: tests/convert/test_names.py

tf.data.experimental.shuffle_and_repeat:
  aliases: [tf.contrib.data.shuffle_and_repeat]
  support: plain.data.functional.shuffle_and_repeat
  tested_in: tests/convert/test_names.py

tf.data.experimental.take_while:
  support: plain.data.functional.take_while
  tested_in: tests/data_io/test_datasets.py

tf.data.experimental.unbatch:
  aliases: [tf.contrib.data.unbatch]
  support: plain.data.functional.unbatch
  tested_in: tests/data_io/test_datasets.py

tf.data.experimental.unique:
  aliases: [tf.contrib.data.unique]
  support: plain.data.functional.unique_elements
  tested_in: tests/data_io/test_datasets.py

tf.data.experimental.scan:
  aliases: [tf.contrib.data.scan]
  support: plain.data.functional.scan_dataset
  tested_in: tests/data_io/test_datasets.py

tf.contrib.data.batch_and_drop_remainder:
  support: plain.data.functional.batch_and_drop_remainder
  tested_in: tests/contrib/test_programs.py

tf.contrib.data.padded_batch_and_drop_remainder:
  support: plain.data.functional.padded_batch_and_drop_remainder
  tested_in: tests/contrib/test_programs.py

tf.data.experimental.dense_to_ragged_batch:
  unsupported: Neither target has ragged tensors. Use padded_batch, and keep the lengths.

tf.data.experimental.save:
  aliases: [tf.data.experimental.load, tf.data.experimental.snapshot]
  unsupported: "TensorFlow's snapshot format is not ported. Write the elements to a TFRecord file."

tf.data.experimental.service.*:
  unsupported: >-
    The tf.data service is part of TensorFlow's runtime. Read the data in each training process.

tf.data.experimental.*:
  unsupported: >-
    This transformation is not ported. Write it as a Python generator, and use Dataset.from_generator.
