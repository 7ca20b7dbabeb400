"""The functions of `keras.backend` for resizing images and for CTC."""

from __future__ import annotations

from typing import Any

from porter.support.plain.keras.images import channels_first
from porter.support.plain.keras.settings import epsilon

from ..core import Tensor, array, tensor
from ..core import primitives as P
from ..ctc import ctc_loss
from ..registry import api
from ..resize import resize


@api("tf.keras.backend.resize_images")
def resize_images(
    x: Any, height_factor: int, width_factor: int, data_format: str, interpolation: str = "nearest"
) -> Tensor:
    there, back = ((0, 2, 3, 1), (0, 3, 1, 2)) if channels_first(data_format) else ((0, 1, 2, 3),) * 2
    images = P.transpose(x, there)
    size = [images.shape[1] * height_factor, images.shape[2] * width_factor]
    return P.transpose(resize(images, size, interpolation), back)


@api("tf.keras.backend.ctc_batch_cost")
def ctc_batch_cost(y_true: Any, y_pred: Any, input_length: Any, label_length: Any) -> Tensor:
    labels, frames, sizes = (array(each).astype("int32") for each in (y_true, input_length, label_length))
    logits = P.log(tensor(y_pred) + epsilon())
    return P.expand_dims(ctc_loss(labels, logits, sizes.ravel(), frames.ravel(), False, -1), 1)
