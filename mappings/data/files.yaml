version: 1

tf.io.gfile.GFile:
  aliases: [tf.compat.v1.gfile.GFile, tf.compat.v1.gfile.Open, tf.compat.v1.gfile.FastGFile, tf.python.lib.io.file_io.FileIO]
  support: plain.files.GFile
  tested_in: tests/data_io/test_files.py

tf.io.gfile.copy:
  aliases: [tf.compat.v1.gfile.Copy]
  renamed: {oldpath: src, newpath: dst}
  stateful: true
  support: plain.files.copy_file
  tested_in: tests/data_io/test_files.py

tf.io.gfile.exists:
  aliases: [tf.compat.v1.gfile.Exists]
  renamed: {filename: path}
  stateful: true
  support: plain.files.file_exists
  tested_in: tests/data_io/test_files.py

tf.io.gfile.glob:
  aliases: [tf.compat.v1.gfile.Glob]
  renamed: {filename: pattern}
  stateful: true
  support: plain.files.glob_files
  tested_in: tests/data_io/test_files.py

tf.io.gfile.isdir:
  aliases: [tf.compat.v1.gfile.IsDirectory]
  renamed: {dirname: path}
  stateful: true
  support: plain.files.is_directory
  tested_in: tests/data_io/test_files.py

tf.io.gfile.join:
  stateful: true
  support: plain.files.join_path
  tested_in: tests/data_io/test_files.py

tf.io.gfile.listdir:
  aliases: [tf.compat.v1.gfile.ListDirectory]
  renamed: {dirname: path}
  stateful: true
  support: plain.files.list_directory
  tested_in: tests/data_io/test_files.py

tf.io.gfile.makedirs:
  aliases: [tf.compat.v1.gfile.MakeDirs]
  renamed: {dirname: path}
  stateful: true
  support: plain.files.make_directories
  tested_in: tests/data_io/test_files.py

tf.io.gfile.mkdir:
  aliases: [tf.compat.v1.gfile.MkDir]
  renamed: {dirname: path}
  stateful: true
  support: plain.files.make_directory
  tested_in: tests/data_io/test_files.py

tf.io.gfile.remove:
  aliases: [tf.compat.v1.gfile.Remove]
  renamed: {filename: path}
  stateful: true
  support: plain.files.remove_file
  tested_in: tests/data_io/test_files.py

tf.io.gfile.rename:
  aliases: [tf.compat.v1.gfile.Rename]
  renamed: {oldname: src, newname: dst}
  stateful: true
  support: plain.files.rename_file
  tested_in: tests/data_io/test_files.py

tf.io.gfile.rmtree:
  aliases: [tf.compat.v1.gfile.DeleteRecursively]
  renamed: {dirname: path}
  stateful: true
  support: plain.files.remove_tree
  tested_in: tests/data_io/test_files.py

tf.io.gfile.stat:
  aliases: [tf.compat.v1.gfile.Stat]
  renamed: {filename: path}
  stateful: true
  support: plain.files.file_stat
  tested_in: tests/data_io/test_files.py

tf.io.gfile.walk:
  aliases: [tf.compat.v1.gfile.Walk]
  renamed: {in_order: topdown}
  stateful: true
  support: plain.files.walk_files
  tested_in: tests/data_io/test_files.py

tf.io.read_file:
  aliases: [tf.compat.v1.read_file]
  returns: Tensor
  stateful: true
  support: plain.files.read_file
  tested_in: tests/data_io/test_files.py

tf.io.write_file:
  aliases: [tf.compat.v1.write_file]
  stateful: true
  support: plain.files.write_file
  tested_in: tests/data_io/test_files.py

tf.io.matching_files:
  aliases: [tf.compat.v1.matching_files]
  returns: Tensor
  stateful: true
  support: plain.files.matching_files
  tested_in: tests/data_io/test_files.py

tf.io.TFRecordWriter:
  aliases: [tf.compat.v1.python_io.TFRecordWriter]
  support: plain.records.TFRecordWriter
  tested_in: tests/data_io/test_files.py

tf.io.TFRecordOptions:
  aliases: [tf.compat.v1.python_io.TFRecordOptions]
  support: plain.records.TFRecordOptions
  tested_in: tests/data_io/test_files.py

tf.compat.v1.io.TFRecordCompressionType:
  aliases: [tf.compat.v1.python_io.TFRecordCompressionType]
  support: plain.records.TFRecordCompressionType
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.io.tf_record_iterator:
  aliases: [tf.compat.v1.python_io.tf_record_iterator]
  support: plain.records.tf_record_iterator
  tested_in: tests/data_io/test_files.py

tf.train.BytesList:
  support: plain.messages.BytesList
  tested_in: tests/data_io/test_files.py

tf.train.FloatList:
  support: plain.messages.FloatList
  tested_in: tests/data_io/test_files.py

tf.train.Int64List:
  support: plain.messages.Int64List
  tested_in: tests/data_io/test_files.py

tf.train.Feature:
  support: plain.messages.Feature
  tested_in: tests/data_io/test_files.py

tf.train.Features:
  support: plain.messages.Features
  tested_in: tests/data_io/test_files.py

tf.train.FeatureList:
  support: plain.messages.FeatureList
  tested_in: tests/data_io/test_files.py

tf.train.FeatureLists:
  support: plain.messages.FeatureLists
  tested_in: tests/data_io/test_files.py

tf.train.Example:
  support: plain.messages.Example
  tested_in: tests/data_io/test_files.py

tf.train.SequenceExample:
  support: plain.messages.SequenceExample
  tested_in: tests/data_io/test_files.py

tf.io.FixedLenFeature:
  aliases: [tf.compat.v1.FixedLenFeature]
  support: plain.data.examples.FixedLenFeature
  tested_in: tests/data_io/test_files.py

tf.io.FixedLenSequenceFeature:
  aliases: [tf.compat.v1.FixedLenSequenceFeature]
  support: plain.data.examples.FixedLenSequenceFeature
  tested_in: tests/data_io/test_files.py

tf.io.VarLenFeature:
  aliases: [tf.compat.v1.VarLenFeature]
  support: plain.data.examples.VarLenFeature
  tested_in: tests/data_io/test_files.py

tf.io.parse_example:
  aliases: [tf.compat.v1.parse_example]
  gradient: false
  by_position: 2
  support: parsing.parse_example
  tested_in: tests/data_io/test_files.py

tf.io.parse_single_example:
  aliases: [tf.compat.v1.parse_single_example]
  gradient: false
  by_position: 2
  support: parsing.parse_example
  tested_in: tests/data_io/test_files.py

tf.io.parse_single_sequence_example:
  aliases: [tf.compat.v1.parse_single_sequence_example]
  gradient: false
  support: parsing.parse_single_sequence_example
  tested_in: tests/data_io/test_files.py

tf.io.parse_sequence_example:
  unsupported: >-
    Parsing a batch of sequences is not ported. Map parse_single_sequence_example, then use
    padded_batch.

tf.io.RaggedFeature:
  unsupported: >-
    Neither target has ragged tensors. Use VarLenFeature, or FixedLenSequenceFeature with
    allow_missing=True.

tf.io.SparseFeature:
  aliases: [tf.compat.v1.SparseFeature]
  unsupported: >-
    Parse the index key and the value key as VarLenFeature, and build the sparse tensor from them.

tf.io.decode_compressed:
  aliases: [tf.compat.v1.decode_compressed]
  unsupported: "Decompress the bytes with Python's gzip or zlib module."

tf.io.write_graph:
  unsupported: A port has no GraphDef. Export it with torch.export or paddle.jit.save.
