"""The names whose definitions compute nothing, and so are the same as a port's."""

from __future__ import annotations

import random
from typing import Any

import numpy as np

from porter.support.plain.keras import (
    architectures,
    arrays,
    batches,
    callback,
    callbacks,
    datasets,
    downloads,
    drawing,
    image_batches,
    images,
    saving,
    settings,
    text,
    towers,
)
from porter.support.plain.keras.progress import Progbar
from porter.support.plain.keras.seeding import SeedGenerator
from porter.support.plain.keras.tensorboard import TensorBoard

from ..core import Variable
from ..random_ops import set_seed
from ..registry import api
from .initializers import get_initializer


def _members(module: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, getattr(module, name)) for name in names.split()]


for _name, _value in (
    *_members(settings, "floatx set_floatx epsilon set_epsilon image_data_format set_image_data_format"),
    *_members(
        settings, "learning_phase set_learning_phase get_uid reset_uids clear_session image_dim_ordering"
    ),
    ("backend", settings.backend_name),
):
    api(f"tf.keras.backend.{_name}", defer=False)(_value)

for _name, _value in (
    *_members(callback, "Callback CallbackList History ProgbarLogger"),
    *_members(callbacks, "EarlyStopping ReduceLROnPlateau LearningRateScheduler ModelCheckpoint"),
    *_members(callbacks, "BackupAndRestore TerminateOnNaN CSVLogger LambdaCallback"),
    ("TensorBoard", TensorBoard),
):
    api(f"tf.keras.callbacks.{_name}")(_value)

for _name, _value in (
    *_members(architectures, "custom_object_scope get_custom_objects register_keras_serializable"),
    *_members(architectures, "get_registered_name get_registered_object serialize_keras_object"),
    *_members(arrays, "to_categorical to_ordinal pad_sequences"),
    *_members(batches, "PyDataset pack_x_y_sample_weight unpack_x_y_sample_weight"),
    *_members(images, "img_to_array array_to_img load_img save_img"),
    ("normalize", arrays.normalize_array),
    ("get_file", downloads.get_file),
    ("Progbar", Progbar),
):
    api(f"tf.keras.utils.{_name}", defer=False)(_value)

for _name, _value in (
    *_members(text, "Tokenizer text_to_word_sequence hashing_trick tokenizer_from_json"),
    ("one_hot", text.hash_words),
):
    api(f"tf.keras.preprocessing.text.{_name}", defer=False)(_value)

for _name, _value in _members(arrays, "skipgrams make_sampling_table TimeseriesGenerator"):
    api(f"tf.keras.preprocessing.sequence.{_name}", defer=False)(_value)

for _name in (
    *("mnist", "fashion_mnist", "cifar10", "cifar100"),
    *("imdb", "reuters", "boston_housing", "california_housing"),
):
    api(f"tf.keras.datasets.{_name}.load_data", defer=False)(getattr(datasets, f"load_{_name}"))

api("tf.keras.datasets.imdb.get_word_index", defer=False)(datasets.imdb_word_index)
api("tf.keras.datasets.reuters.get_word_index", defer=False)(datasets.reuters_word_index)
api("tf.keras.preprocessing.image.ImageDataGenerator")(image_batches.ImageDataGenerator)
api("tf.keras.models.clone_model", defer=False)(architectures.clone_model)
api("tf.keras.models.save_model", defer=False)(saving.save_model)
api("tf.keras.mixed_precision.Policy")(settings.Policy)
api("tf.keras.mixed_precision.global_policy", defer=False)(settings.global_policy)
api("tf.keras.mixed_precision.set_global_policy", defer=False)(settings.set_global_policy)
api("tf.keras.random.SeedGenerator")(SeedGenerator)
api("tf.keras.version", defer=False)(settings.keras_version)
api("tf.keras.utils.plot_model", defer=False)(drawing.plot_model)
api("tf.keras.utils.model_to_dot", defer=False)(drawing.model_to_dot)
api("tf.keras.utils.multi_gpu_model", defer=False)(towers.multi_gpu_model)
api("tf.keras.__version__", computed=True)(settings.keras_version)


@api("tf.keras.utils.set_random_seed", defer=False)
def set_random_seed(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
    set_seed(seed)


@api("tf.keras.Variable", defer=False)
def tracked_variable(
    initializer: Any,
    shape: Any = None,
    dtype: Any = None,
    trainable: bool = True,
    autocast: bool = True,
    aggregation: str = "none",
    name: str | None = None,
) -> Variable:
    if isinstance(initializer, str) or callable(initializer):
        initializer = get_initializer(initializer)(shape, dtype=dtype or settings.floatx())
    created = Variable.create(initializer, trainable, dtype=dtype)
    created.name = created.path = name or settings.unique_name("variable")
    return created
