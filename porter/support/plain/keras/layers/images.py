"""Layers that resize and augment images. Each works on a channels-last batch."""

from __future__ import annotations

from typing import Any

from ..settings import is_keras3
from .base import Spec, checked_format, one_of


class ImageSpec(Spec):
    def __init__(self, seed: int | None = None, data_format: str | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.seed = seed
        self.data_format = checked_format(data_format) if is_keras3() else "channels_last"

    def _check_images(self, images: Any) -> None:
        if isinstance(images, dict):
            raise NotImplementedError(
                f"{type(self).__name__} is ported for images, not for a dict with boxes or masks"
            )


def span(factor: Any) -> tuple[float, float]:
    """The range that a factor means: itself if it is a pair, else as far down as up."""
    low, high = sorted(factor) if isinstance(factor, (tuple, list)) else (-abs(factor), abs(factor))
    return float(low), float(high)


def centred(have: Any, want: Any) -> tuple[slice, ...]:
    starts = [(whole - part) // 2 for whole, part in zip(have, want)]
    return (slice(None), *(slice(start, start + part) for start, part in zip(starts, want)))


def largest_with_aspect(have: Any, want: Any) -> tuple[int, int]:
    """The largest size within `have` that has the aspect ratio of `want`."""
    height, width = min(have[0], have[1] * want[0] // want[1]), min(have[1], have[0] * want[1] // want[0])
    return max(height, 1), max(width, 1)


class SizedSpec(ImageSpec):
    def __init__(
        self, height: int, width: int, seed: int | None = None, data_format: str | None = None, **kwargs: Any
    ) -> None:
        super().__init__(seed, data_format, **kwargs)
        self.height, self.width = height, width

    def _fits(self, shape: Any) -> bool:
        return shape[1] >= self.height and shape[2] >= self.width

    def _has_room(self, shape: Any) -> bool:
        """Whether a crop is placed at random. Keras 3 wants room to move along both axes."""
        return shape[1] > self.height and shape[2] > self.width if is_keras3() else self._fits(shape)

    def _leftover(self, shape: Any) -> tuple[slice, ...]:
        """What Keras 3 resizes when there is no room."""
        have, want = shape[1:3], (self.height, self.width)
        starts = [part.start for part in centred(have, largest_with_aspect(have, want))[1:]]
        return (slice(None), *(slice(start, start + size) for start, size in zip(starts, want)))


class CenterCropSpec(SizedSpec):
    def __init__(self, height: int, width: int, data_format: str | None = None, **kwargs: Any) -> None:
        super().__init__(height, width, None, data_format, **kwargs)


class ResizingSpec(SizedSpec):
    def __init__(
        self,
        height: int,
        width: int,
        interpolation: str = "bilinear",
        crop_to_aspect_ratio: bool = False,
        pad_to_aspect_ratio: bool = False,
        fill_mode: str = "constant",
        fill_value: float = 0.0,
        antialias: bool = False,
        data_format: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(height, width, None, data_format, **kwargs)
        self._refuse(pad_to_aspect_ratio=pad_to_aspect_ratio)
        self.interpolation, self.crop_to_aspect_ratio, self.antialias = (
            interpolation,
            crop_to_aspect_ratio,
            antialias,
        )


class RandomFlipSpec(ImageSpec):
    def __init__(
        self,
        mode: str = "horizontal_and_vertical",
        seed: int | None = None,
        data_format: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(seed, data_format, **kwargs)
        self.mode = one_of("mode", mode, "horizontal", "vertical", "horizontal_and_vertical")

    def _flips(self) -> list[list[int]]:
        """The axes that each toss of a coin flips. Keras 3 has one toss for both."""
        axes = [axis for word, axis in (("horizontal", 2), ("vertical", 1)) if word in self.mode]
        return [axes] if is_keras3() else [[axis] for axis in axes]


class WarpSpec(ImageSpec):
    def _set_sampling(self, fill_mode: str, interpolation: str, fill_value: float) -> None:
        self.fill_mode = one_of("fill_mode", fill_mode, "reflect", "wrap", "constant", "nearest")
        self.interpolation = one_of("interpolation", interpolation, "bilinear", "nearest")
        self.fill_value = fill_value


class RandomRotationSpec(WarpSpec):
    def __init__(
        self,
        factor: Any,
        fill_mode: str = "reflect",
        interpolation: str = "bilinear",
        seed: int | None = None,
        fill_value: float = 0.0,
        data_format: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(seed, data_format, **kwargs)
        self._set_sampling(fill_mode, interpolation, fill_value)
        self.factor = factor


class TwoFactorSpec(WarpSpec):
    def __init__(
        self,
        height_factor: Any,
        width_factor: Any = None,
        fill_mode: str = "reflect",
        interpolation: str = "bilinear",
        seed: int | None = None,
        fill_value: float = 0.0,
        data_format: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(seed, data_format, **kwargs)
        self._set_sampling(fill_mode, interpolation, fill_value)
        self.height_factor, self.width_factor = height_factor, width_factor


class StretchSpec(ImageSpec):
    def __init__(
        self, factor: Any, interpolation: str = "bilinear", seed: int | None = None, **kwargs: Any
    ) -> None:
        super().__init__(seed, **kwargs)
        self.factor, self.interpolation = factor, interpolation


class RandomBrightnessSpec(ImageSpec):
    def __init__(
        self, factor: Any, value_range: Any = (0, 255), seed: int | None = None, **kwargs: Any
    ) -> None:
        super().__init__(seed, **kwargs)
        self.factor, self.value_range = factor, span(value_range)


class RandomContrastSpec(ImageSpec):
    def __init__(
        self, factor: Any, *, value_range: Any = (0, 255), seed: int | None = None, **kwargs: Any
    ) -> None:
        super().__init__(seed, **kwargs)
        self.factor, self.value_range = factor, span(value_range)

    def _contrasts(self) -> tuple[float, float]:
        """Given one number, Keras 3 only ever raises the contrast."""
        if isinstance(self.factor, (tuple, list)):
            down, up = sorted(self.factor) if is_keras3() else self.factor
        else:
            down, up = 0.0 if is_keras3() else self.factor, self.factor
        return 1.0 - down, 1.0 + up
