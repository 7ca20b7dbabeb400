"""Layers without weights that work along the spatial axes. A subclass sets `rank`."""

from __future__ import annotations

from typing import Any

from .base import Spec, checked_format, int_tuple, one_of


class SpatialSpec(Spec):
    rank: int

    def __init__(self, data_format: str | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.data_format: str = checked_format(data_format, self.rank)

    def build(self, input_shape: Any) -> None:
        self._check_rank(input_shape, self.rank + 2)

    @property
    def _spatial_axes(self) -> list[int]:
        first = 1 if self.data_format == "channels_last" else 2
        return list(range(first, first + self.rank))

    def _per_axis(self, spatial: Any, other: Any) -> list[Any]:
        """Extend a value per spatial axis to one per axis."""
        return [other, *spatial, other] if self.data_format == "channels_last" else [other, other, *spatial]

    def _margins(self, amounts: Any, name: str) -> tuple[tuple[int, ...], ...]:
        """A pair for each spatial axis."""
        if self.rank == 1 or not hasattr(amounts, "__len__"):
            return (int_tuple(amounts, 2, name, 0),) * self.rank
        if len(amounts) != self.rank:
            raise ValueError(f"{name} must be an int, {self.rank} ints or {self.rank} pairs, not {amounts!r}")
        return tuple(int_tuple(pair, 2, name, 0) for pair in amounts)


class PoolingSpec(SpatialSpec):
    def __init__(
        self,
        pool_size: Any = 2,
        strides: Any = None,
        padding: str = "valid",
        data_format: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(data_format, **kwargs)
        self.pool_size = int_tuple(pool_size, self.rank, "pool_size")
        self.strides = self.pool_size if strides is None else int_tuple(strides, self.rank, "strides")
        self.padding: str = one_of("padding", padding.lower(), "valid", "same")


class GlobalPoolingSpec(SpatialSpec):
    def __init__(self, data_format: str | None = None, keepdims: bool = False, **kwargs: Any) -> None:
        super().__init__(data_format, **kwargs)
        self.keepdims: bool = keepdims


class ZeroPaddingSpec(SpatialSpec):
    def __init__(self, padding: Any = 1, data_format: str | None = None, **kwargs: Any) -> None:
        super().__init__(data_format, **kwargs)
        margins = self._margins(padding, "padding")
        self.padding = margins[0] if self.rank == 1 else margins
        self._widths = tuple(self._per_axis(margins, (0, 0)))


class CroppingSpec(SpatialSpec):
    def __init__(self, cropping: Any = None, data_format: str | None = None, **kwargs: Any) -> None:
        super().__init__("channels_last" if self.rank == 1 else data_format, **kwargs)
        margins = self._margins((0 if self.rank == 2 else 1) if cropping is None else cropping, "cropping")
        self.cropping = margins[0] if self.rank == 1 else margins
        self._widths = tuple(self._per_axis(margins, (0, 0)))

    def _kept(self, shape: Any) -> tuple[slice, ...]:
        if any(0 < size <= before + after for size, (before, after) in zip(shape, self._widths)):
            raise ValueError(f"cropping {self.cropping} leaves nothing of an input of shape {tuple(shape)}")
        return tuple(slice(before, size - after) for size, (before, after) in zip(shape, self._widths))


class UpSamplingSpec(SpatialSpec):
    def __init__(
        self, size: Any = 2, data_format: str | None = None, interpolation: str = "nearest", **kwargs: Any
    ) -> None:
        super().__init__("channels_last" if self.rank == 1 else data_format, **kwargs)
        self._factors = int_tuple(size, self.rank, "size")
        self.size = self._factors[0] if self.rank == 1 else self._factors
        self.interpolation: str = interpolation.lower()


class SpatialDropoutSpec(SpatialSpec):
    def __init__(
        self,
        rate: float,
        data_format: str | None = None,
        seed: int | None = None,
        noise_shape: None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__("channels_last" if self.rank == 1 else data_format, **kwargs)
        self.rate, self.seed = rate, seed
        self.supports_masking = True

    def _noise_shape(self, shape: Any) -> list[int]:
        return [1 if axis in self._spatial_axes else size for axis, size in enumerate(shape)]
