"""The protocol buffer messages that TensorFlow's files hold, with the fields that are used."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from .damage import BadFileError, missing_package
from .files import as_bytes
from .stored_dtypes import DTYPE_NAMES, dtype_number, name_of_array_dtype, storage_dtype

# A field is "number type name". `type*` repeats, `type?` is one of a choice, `type{}` maps strings to it.
_SCHEMA = {
    "BytesList": "1 bytes* value",
    "FloatList": "1 float* value",
    "Int64List": "1 int64* value",
    "Feature": "1 BytesList? bytes_list, 2 FloatList? float_list, 3 Int64List? int64_list",
    "Features": "1 Feature{} feature",
    "FeatureList": "1 Feature* feature",
    "FeatureLists": "1 FeatureList{} feature_list",
    "Example": "1 Features features",
    "SequenceExample": "1 Features context, 2 FeatureLists feature_lists",
    "Dim": "1 int64 size",
    "Shape": "2 Dim* dim",
    "Extent": "1 int64 start, 2 int64? length",
    "Slice": "1 Extent* extent",
    "Tensor": "1 int32 dtype, 2 Shape tensor_shape, 4 bytes tensor_content, 5 float* float_val, "
    "6 double* double_val, 7 int32* int_val, 8 bytes* string_val, 10 int64* int64_val, 11 bool* bool_val, "
    "13 int32* half_val",
    "Version": "1 int32 producer, 2 int32 min_consumer",
    "BundleHeader": "1 int32 num_shards, 2 int32 endianness, 3 Version version",
    "BundleEntry": "1 int32 dtype, 2 Shape shape, 3 int32 shard_id, 4 int64 offset, 5 int64 size, "
    "6 fixed32 crc32c, 7 Slice* slices",
    "SliceMeta": "1 string name, 2 Shape shape, 3 int32 type, 4 Slice* slice",
    "SliceMetas": "1 SliceMeta* tensor",
    "SavedSlice": "1 string name, 2 Slice slice, 3 Tensor data",
    "SavedSlices": "1 SliceMetas meta, 2 SavedSlice data",
    "Edge": "1 int32 node_id, 2 string local_name",
    "Attribute": "1 string name, 2 string full_name, 3 string checkpoint_key",
    "Slot": "1 int32 original_variable_node_id, 2 string slot_name, 3 int32 slot_variable_node_id",
    "Object": "1 Edge* children, 2 Attribute* attributes, 3 Slot* slot_variables",
    "ObjectGraph": "1 Object* nodes",
    "KerasObject": "3 string node_path, 5 string metadata",
    "KerasMetadata": "1 KerasObject* nodes",
    "CheckpointState": "1 string model_checkpoint_path, 2 string* all_model_checkpoint_paths, "
    "3 double* all_model_checkpoint_timestamps, 4 double last_preserved_timestamp",
    "Histogram": "1 double min, 2 double max, 3 double num, 4 double sum, 5 double sum_squares, "
    "6 double* bucket_limit, 7 double* bucket",
    "Image": "1 int32 height, 2 int32 width, 3 int32 colorspace, 4 bytes encoded_image_string",
    "Audio": "1 float sample_rate, 2 int64 num_channels, 3 int64 length_frames, "
    "4 bytes encoded_audio_string, 5 string content_type",
    "PluginData": "1 string plugin_name, 2 bytes content",
    "SummaryMetadata": "1 PluginData plugin_data, 2 string display_name, 3 string summary_description, "
    "4 int32 data_class",
    "Value": "1 string tag, 2 float? simple_value, 4 Image? image, 5 Histogram? histo, 6 Audio? audio, "
    "8 Tensor? tensor, 7 string node_name, 9 SummaryMetadata metadata",
    "Summary": "1 Value* value",
    "Event": "1 double wall_time, 2 int64 step, 3 string? file_version, 4 bytes? graph_def, "
    "5 Summary? summary",
}
_CHOICES = {"Feature": "kind", "Value": "value", "Event": "what"}


def _add_field(message: Any, number: int, kind: str, name: str) -> None:
    field = message.field.add(name=name, number=number)
    field.label = field.LABEL_REPEATED if kind[-1] in "*}" else field.LABEL_OPTIONAL
    if kind.endswith("?"):
        if not message.oneof_decl:
            message.oneof_decl.add(name=_CHOICES.get(message.name, "choice"))
        field.oneof_index = 0
    base = kind.rstrip("*?{}")
    if kind.endswith("{}"):
        entry = message.nested_type.add(name=name.title().replace("_", "") + "Entry")
        entry.options.map_entry = True
        _add_field(entry, 1, "string", "key")
        _add_field(entry, 2, base, "value")
        base = f"{message.name}.{entry.name}"
    if base[0].isupper():
        field.type, field.type_name = field.TYPE_MESSAGE, f".tensorflow.{base}"
    else:
        field.type = getattr(field, f"TYPE_{base.upper()}")


@functools.cache
def _classes() -> dict[str, Any]:
    try:
        from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
    except ImportError:
        raise missing_package("protobuf", "reading and writing TensorFlow's files") from None
    file = descriptor_pb2.FileDescriptorProto(name="files.proto", package="tensorflow", syntax="proto3")
    for name, fields in _SCHEMA.items():
        message = file.message_type.add(name=name)
        for number, kind, field in map(str.split, fields.split(",")):
            _add_field(message, int(number), kind, field)
    pool = descriptor_pool.DescriptorPool()  # A private pool cannot clash with TensorBoard's messages.
    pool.Add(file)
    return {
        name: message_factory.GetMessageClass(pool.FindMessageTypeByName(f"tensorflow.{name}"))
        for name in _SCHEMA
    }


def message(kind: str, /, **fields: Any) -> Any:
    return _classes()[kind](**fields)


def parse_message(kind: str, data: bytes, path: Any) -> Any:
    parsed = message(kind)
    from google.protobuf.message import DecodeError

    try:
        parsed.ParseFromString(data)
    except (DecodeError, UnicodeDecodeError):
        raise BadFileError(path, f"a record is not a valid {kind} message") from None
    return parsed


def shape_message(shape: Any) -> dict[str, Any]:
    return {"dim": [{"size": size} for size in shape]}


def tensor_message(value: Any) -> Any:
    array = np.asarray(value)
    dtype = name_of_array_dtype(array)
    tensor = message("Tensor", dtype=dtype_number(dtype), tensor_shape=shape_message(array.shape))
    if dtype == "string":
        tensor.string_val.extend(map(as_bytes, array.flat))
    else:
        tensor.tensor_content = array.tobytes()
    return tensor


def tensor_values(tensor: Any) -> np.ndarray:
    """The flat values of a Tensor message."""
    name = DTYPE_NAMES[tensor.dtype]
    if tensor.tensor_content:
        return np.frombuffer(tensor.tensor_content, storage_dtype(name))
    if name in ("float16", "bfloat16"):
        return np.array(tensor.half_val, np.uint16).view(storage_dtype(name))
    field = {"float32": "float", "float64": "double", "int64": name, "bool": name, "string": name}.get(
        name, "int"
    )
    return np.array(list(getattr(tensor, f"{field}_val")), storage_dtype(name))


class MessageType:
    """Stands for a message class, so that protobuf is imported only when one is used."""

    def __init__(self, kind: str, **nested: MessageType) -> None:
        self._kind = kind
        vars(self).update(nested)

    def __call__(self, **fields: Any) -> Any:
        if self._kind.endswith("List") and hasattr(fields.get("value"), "tolist"):
            fields["value"] = fields["value"].tolist()
        return message(self._kind, **fields)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(_classes()[self._kind], name)

    def __instancecheck__(self, value: Any) -> bool:
        return isinstance(value, _classes()[self._kind])


BytesList = MessageType("BytesList")
FloatList = MessageType("FloatList")
Int64List = MessageType("Int64List")
Feature = MessageType("Feature")
Features = MessageType("Features")
FeatureList = MessageType("FeatureList")
FeatureLists = MessageType("FeatureLists")
Example = MessageType("Example")
SequenceExample = MessageType("SequenceExample")
HistogramProto = MessageType("Histogram")
Summary = MessageType(
    "Summary", Value=MessageType("Value"), Image=MessageType("Image"), Audio=MessageType("Audio")
)
Event = MessageType("Event")
