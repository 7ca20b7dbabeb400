"""tf.io, the Example messages and tf.summary."""

from __future__ import annotations

from typing import Any

from porter.support.plain import events, files, messages, records
from porter.support.plain.data import csv_files, decoding, examples, images, summary_writers

from ..core import Tensor, tensor
from ..ops.sparse_tensor import SparseTensor
from ..registry import api
from .host import HOST, given

function: Any

api("tf.io.gfile.GFile")(files.GFile)
for name, function in {
    "copy": files.copy_file,
    "exists": files.file_exists,
    "glob": files.glob_files,
    "isdir": files.is_directory,
    "join": files.join_path,
    "listdir": files.list_directory,
    "makedirs": files.make_directories,
    "mkdir": files.make_directory,
    "remove": files.remove_file,
    "rename": files.rename_file,
    "rmtree": files.remove_tree,
    "stat": files.file_stat,
    "walk": files.walk_files,
}.items():
    api(f"tf.io.gfile.{name}", defer=False)(function)

api("tf.io.write_file")(files.write_file)
api("tf.io.TFRecordWriter")(records.TFRecordWriter)
api("tf.io.TFRecordOptions")(records.TFRecordOptions)
api("tf.compat.v1.io.TFRecordCompressionType")(records.TFRecordCompressionType)
api("tf.compat.v1.io.tf_record_iterator", defer=False)(records.tf_record_iterator)
api("tf.compat.v1.train.summary_iterator", defer=False)(events.summary_iterator)
api("tf.io.FixedLenFeature")(examples.FixedLenFeature)
api("tf.io.FixedLenSequenceFeature")(examples.FixedLenSequenceFeature)
api("tf.io.VarLenFeature")(examples.VarLenFeature)

api("tf.train.BytesList")(messages.BytesList)
api("tf.train.FloatList")(messages.FloatList)
api("tf.train.Int64List")(messages.Int64List)
api("tf.train.Feature")(messages.Feature)
api("tf.train.Features")(messages.Features)
api("tf.train.FeatureList")(messages.FeatureList)
api("tf.train.FeatureLists")(messages.FeatureLists)
api("tf.train.Example")(messages.Example)
api("tf.train.SequenceExample")(messages.SequenceExample)
api("tf.compat.v1.Summary")(messages.Summary)
api("tf.compat.v1.Event")(messages.Event)
api("tf.compat.v1.HistogramProto")(messages.HistogramProto)

for name, function in {
    "decode_and_crop_jpeg": images.decode_and_crop_jpeg,
    "decode_base64": decoding.decode_base64,
    "decode_bmp": images.decode_bmp,
    "decode_csv": csv_files.decode_csv,
    "decode_gif": images.decode_gif,
    "decode_image": images.decode_image,
    "decode_jpeg": images.decode_jpeg,
    "decode_png": images.decode_png,
    "decode_raw": decoding.decode_raw,
    "encode_base64": decoding.encode_base64,
    "encode_jpeg": images.encode_jpeg,
    "encode_png": images.encode_png,
    "extract_jpeg_shape": images.extract_jpeg_shape,
    "is_jpeg": images.is_jpeg,
    "parse_tensor": decoding.parse_tensor,
    "serialize_tensor": decoding.serialize_tensor,
}.items():
    api(f"tf.io.{name}")(given(HOST, function))

api("tf.audio.decode_wav")(given(HOST, decoding.decode_wav))
api("tf.audio.encode_wav")(given(HOST, decoding.encode_wav))


@api("tf.io.read_file")
def read_file(filename: Any) -> Tensor:
    return tensor(files.read_file(filename).numpy())


@api("tf.io.matching_files")
def matching_files(pattern: Any) -> Tensor:
    return Tensor(files.matching_files(pattern).numpy())


@api("tf.io.parse_example", "tf.io.parse_single_example")
def parse_example(serialized: Any, features: Any, example_names: Any = None) -> dict[str, Any]:
    return examples.parse_examples(HOST, SparseTensor, serialized, features)


@api("tf.io.parse_single_sequence_example")
def parse_single_sequence_example(
    serialized: Any, context_features: Any = None, sequence_features: Any = None, example_name: Any = None
) -> Any:
    return examples.parse_sequence(HOST, SparseTensor, serialized, context_features, sequence_features)


api("tf.summary.SummaryWriter")(summary_writers.SummaryWriter)
for name, function in {
    "audio": given(HOST, summary_writers.write_audio),
    "create_file_writer": summary_writers.create_file_writer,
    "create_noop_writer": summary_writers.create_noop_writer,
    "experimental.get_step": summary_writers.get_summary_step,
    "experimental.set_step": summary_writers.set_summary_step,
    "flush": summary_writers.flush_summaries,
    "histogram": given(HOST, summary_writers.write_histogram),
    "image": given(HOST, summary_writers.write_image),
    "record_if": summary_writers.record_if,
    "scalar": given(HOST, summary_writers.write_scalar),
    "should_record_summaries": summary_writers.should_record_summaries,
    "text": given(HOST, summary_writers.write_text),
}.items():
    api(f"tf.summary.{name}", defer=False)(function)
