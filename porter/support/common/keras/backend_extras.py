"""The functions of `keras.backend` for resizing images and for CTC."""

from __future__ import annotations

from ...plain.keras.images import channels_first
from ...plain.keras.settings import epsilon
from ..ctc import ctc_loss
from ..kinds import TensorLike
from ..layout import to_channels_first, to_channels_last
from ..native import Tensor, xp
from ..resize import resize
from ..tensors import tensor


def keras_resize_images(
    x: TensorLike, height_factor: int, width_factor: int, data_format: str, interpolation: str = "nearest"
) -> Tensor:
    first = channels_first(data_format)
    images = to_channels_last(tensor(x)) if first else tensor(x)
    images = resize(images, [images.shape[1] * height_factor, images.shape[2] * width_factor], interpolation)
    return to_channels_first(images) if first else images


def ctc_batch_cost(
    y_true: TensorLike, y_pred: TensorLike, input_length: TensorLike, label_length: TensorLike
) -> Tensor:
    """`y_pred` holds probabilities, with the blank last."""
    labels, frames, sizes = (tensor(each).to(xp.int32) for each in (y_true, input_length, label_length))
    logits = xp.log(tensor(y_pred) + epsilon())
    return ctc_loss(labels, logits, sizes.reshape([-1]), frames.reshape([-1]), False, -1).unsqueeze(1)
