"""ImageDataGenerator. It draws from numpy as Keras does, so a seeded program gets the same images."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..damage import missing_package
from .batches import PyDataset
from .images import array_to_img, channels_first, img_to_array, load_img
from .settings import floatx

_SUFFIXES = ("png", "jpg", "jpeg", "bmp", "ppm", "tif", "tiff")


class ImageBatches(PyDataset):
    """Both a Sequence and an endless iterator."""

    classes: np.ndarray
    class_indices: dict[str, int]
    num_classes: int
    filenames: list[str]
    filepaths: list[str]
    labels: np.ndarray
    image_shape: tuple[int, ...]
    x: np.ndarray
    y: np.ndarray

    def __init__(
        self, make: Callable[[np.ndarray], Any], n: int, batch_size: int, shuffle: bool, seed: int | None
    ) -> None:
        self._make, self.batch_size, self.shuffle, self.seed = make, batch_size, shuffle, seed
        self.n = self.samples = n
        self.batch_index = self.total_batches_seen = 0
        self.index_array: Any = None

    def __len__(self) -> int:
        return math.ceil(self.n / self.batch_size)

    def on_epoch_end(self) -> None:
        self.index_array = np.random.permutation(self.n) if self.shuffle else np.arange(self.n)

    def reset(self) -> None:
        self.batch_index = 0

    def _batch(self, index: int, reorder: bool) -> Any:
        if self.seed is not None:
            np.random.seed(self.seed + self.total_batches_seen)
        self.total_batches_seen += 1
        if reorder:
            self.on_epoch_end()
        return self._make(self.index_array[index * self.batch_size :][: self.batch_size])

    def __getitem__(self, index: int) -> tuple[np.ndarray, ...]:
        if index >= len(self):
            raise ValueError(f"there are {len(self)} batches, so there is no batch {index}")
        return self._batch(index, self.index_array is None)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> tuple[np.ndarray, ...]:
        index, self.batch_index = self.batch_index, (self.batch_index + 1) % max(len(self), 1)
        return self._batch(index, index == 0)

    next = __next__


def _shift(allowed: Any, size: int) -> float:
    if not allowed:
        return 0
    if isinstance(allowed, float):
        shift = np.random.uniform(-allowed, allowed)
    else:
        shift = np.random.choice(allowed) * np.random.choice([-1, 1])
    return shift * size if np.max(allowed) < 1 else shift


def _either_way(limit: float) -> float:
    return np.random.uniform(-limit, limit) if limit else 0


def _brightened(image: np.ndarray, factor: float) -> np.ndarray:
    from PIL import ImageEnhance

    low, high = image.min(), image.max()
    rescaled = bool(low < 0 or high > 255)
    picture = ImageEnhance.Brightness(array_to_img(image, "channels_last", rescaled)).enhance(factor)
    pixels = img_to_array(picture, "channels_last")
    return pixels / 255 * (high - low) + low if rescaled else pixels


def _is_image(path: str) -> bool:
    return path.lower().endswith(_SUFFIXES) and os.path.isfile(path)


def _encoded(labels: np.ndarray, count: int, class_mode: str | None, dtype: Any) -> np.ndarray | None:
    if class_mode == "categorical":
        return (labels[:, None] == np.arange(count)).astype(dtype)
    return labels.astype(dtype) if class_mode in ("binary", "sparse") else None


@dataclass
class _Loading:
    target_size: tuple[int, int]
    color_mode: str
    interpolation: str
    keep_aspect_ratio: bool


@dataclass
class ImageDataGenerator:
    featurewise_center: bool = False
    samplewise_center: bool = False
    featurewise_std_normalization: bool = False
    samplewise_std_normalization: bool = False
    zca_whitening: bool = False
    zca_epsilon: float = 1e-6
    rotation_range: float = 0
    width_shift_range: Any = 0.0
    height_shift_range: Any = 0.0
    brightness_range: Any = None
    shear_range: float = 0.0
    zoom_range: Any = 0.0
    channel_shift_range: float = 0.0
    fill_mode: str = "nearest"
    cval: float = 0.0
    horizontal_flip: bool = False
    vertical_flip: bool = False
    rescale: float | None = None
    preprocessing_function: Callable[[np.ndarray], Any] | None = None
    data_format: str | None = None
    validation_split: float = 0.0
    interpolation_order: int = 1
    dtype: Any = None

    def __post_init__(self) -> None:
        self._axis = 0 if channels_first(self.data_format) else 2
        self.dtype = self.dtype or floatx()
        if np.isscalar(self.zoom_range):
            self.zoom_range = [1 - self.zoom_range, 1 + self.zoom_range]  # type: ignore[operator]
        self.featurewise_std_normalization &= not self.zca_whitening
        self.featurewise_center |= self.zca_whitening or self.featurewise_std_normalization
        self.samplewise_center |= self.samplewise_std_normalization
        self.mean: Any = None
        self.std: Any = None
        self.zca_whitening_matrix: Any = None

    def fit(self, x: Any, augment: bool = False, rounds: int = 1, seed: int | None = None) -> None:
        if seed is not None:
            np.random.seed(seed)
        images = np.array(x, self.dtype) * (self.rescale or 1)
        if augment:
            images = np.array([self.random_transform(image) for _ in range(rounds) for image in images])
        axes = (0, 2, 3) if self._axis == 0 else (0, 1, 2)
        if self.featurewise_center:
            self.mean = images.mean(axes, keepdims=True)[0]
            images = images - self.mean
        if self.featurewise_std_normalization:
            self.std = images.std(axes, keepdims=True)[0]
        if self.zca_whitening:
            basis, spread, _ = np.linalg.svd(images.reshape(len(images), -1).T, full_matrices=False)
            self.zca_whitening_matrix = basis * (len(images) ** 0.5 / (spread + self.zca_epsilon)) @ basis.T

    def standardize(self, x: np.ndarray) -> np.ndarray:
        """Normalise in place. What needs `fit` is left out until that has run."""
        x = self.preprocessing_function(x) if self.preprocessing_function else x
        if self.rescale:
            x *= self.rescale
        if self.samplewise_center:
            x -= x.mean()
        if self.samplewise_std_normalization:
            x /= x.std() + 1e-6
        if self.featurewise_center and self.mean is not None:
            x -= self.mean
        if self.featurewise_std_normalization and self.std is not None:
            x /= self.std + 1e-6
        if self.zca_whitening_matrix is not None:
            x = (x.reshape(-1, len(self.zca_whitening_matrix)) @ self.zca_whitening_matrix).reshape(x.shape)
        return x

    def get_random_transform(self, img_shape: Sequence[int], seed: int | None = None) -> dict[str, Any]:
        if seed is not None:
            np.random.seed(seed)
        height, width = (size for axis, size in enumerate(img_shape) if axis != self._axis)
        drawn: dict[str, Any] = {
            "theta": _either_way(self.rotation_range),
            "tx": _shift(self.height_shift_range, height),
            "ty": _shift(self.width_shift_range, width),
            "shear": _either_way(self.shear_range),
        }
        low, high = self.zoom_range
        drawn["zx"], drawn["zy"] = (1, 1) if low == high == 1 else np.random.uniform(low, high, 2)
        drawn["flip_horizontal"] = np.random.random() < 0.5 and self.horizontal_flip
        drawn["flip_vertical"] = np.random.random() < 0.5 and self.vertical_flip
        drawn["channel_shift_intensity"] = _either_way(self.channel_shift_range) or None
        drawn["brightness"] = (
            None if self.brightness_range is None else np.random.uniform(*self.brightness_range)
        )
        return drawn

    def _warped(self, image: np.ndarray, given: dict[str, Any]) -> np.ndarray:
        turn, shear = math.radians(given.get("theta", 0)), math.radians(given.get("shear", 0))
        rotation = np.array([[math.cos(turn), -math.sin(turn)], [math.sin(turn), math.cos(turn)]])
        zoom = [given.get("zx", 1), given.get("zy", 1)]
        matrix = rotation @ np.array([[1, -math.sin(shear)], [0, math.cos(shear)]]) * zoom
        centre = np.array(image.shape[:2]) / 2 - 0.5
        offset = rotation @ [given.get("tx", 0), given.get("ty", 0)] + centre - matrix @ centre
        if (matrix == np.eye(2)).all() and not offset.any():
            return image
        try:
            from scipy.ndimage import affine_transform
        except ImportError:
            raise missing_package("scipy", "turning, shifting and zooming images") from None
        options = {"order": self.interpolation_order, "mode": self.fill_mode, "cval": self.cval}
        planes = np.moveaxis(image, 2, 0)
        return np.stack(
            [affine_transform(plane, matrix[::-1, ::-1], offset[::-1], **options) for plane in planes], 2
        )

    def apply_transform(self, x: np.ndarray, transform_parameters: dict[str, Any]) -> np.ndarray:
        given = transform_parameters
        image = self._warped(np.moveaxis(x, self._axis, 2), given)
        if given.get("channel_shift_intensity") is not None:
            image = np.clip(image + given["channel_shift_intensity"], image.min(), image.max())
        image = image[
            :: -1 if given.get("flip_vertical") else 1, :: -1 if given.get("flip_horizontal") else 1
        ]
        if given.get("brightness") is not None:
            image = _brightened(image, given["brightness"])
        return np.moveaxis(image, 2, self._axis)

    def random_transform(self, x: np.ndarray, seed: int | None = None) -> np.ndarray:
        return self.apply_transform(x, self.get_random_transform(x.shape, seed))

    def _prepared(self, images: Any) -> np.ndarray:
        return np.array(
            [self.standardize(self.random_transform(image.astype(self.dtype))) for image in images],
            self.dtype,
        )

    def _save(self, batch: np.ndarray, rows: Any, folder: Any, prefix: str, suffix: str, limit: int) -> None:
        for image, row in zip(batch, rows) if folder else ():
            name = f"{prefix}_{row}_{np.random.randint(limit)}.{suffix}"
            array_to_img(image, self.data_format, scale=True).save(os.path.join(folder, name))

    def _subset(self, count: int, subset: str | None) -> slice:
        if subset not in (None, "training", "validation"):
            raise ValueError(f"the subset must be 'training' or 'validation', not {subset!r}")
        cut = int(count * self.validation_split)
        return slice(None) if subset is None else slice(cut) if subset == "validation" else slice(cut, None)

    def flow(
        self,
        x: Any,
        y: Any = None,
        batch_size: int = 32,
        shuffle: bool = True,
        sample_weight: Any = None,
        seed: int | None = None,
        save_to_dir: Any = None,
        save_prefix: str = "",
        save_format: str = "png",
        ignore_class_split: bool = False,
        subset: str | None = None,
    ) -> ImageBatches:
        if isinstance(x, (list, tuple)):
            raise NotImplementedError("flow with several inputs is not ported: pass one array of images")
        kept = self._subset(len(x), subset)
        images = np.asarray(x, self.dtype)[kept]
        others = [np.asarray(each)[kept] for each in (y, sample_weight) if each is not None and y is not None]

        def make(rows: np.ndarray) -> Any:
            batch = self._prepared(images[rows])
            self._save(batch, rows, save_to_dir, save_prefix, save_format, 10**4)
            return (batch, *(each[rows] for each in others)) if others else batch

        batches = ImageBatches(make, len(images), batch_size, shuffle, seed)
        batches.x, batches.y = images, others[0] if others else y
        return batches

    def flow_from_directory(
        self,
        directory: Any,
        target_size: tuple[int, int] = (256, 256),
        color_mode: str = "rgb",
        classes: Sequence[str] | None = None,
        class_mode: str | None = "categorical",
        batch_size: int = 32,
        shuffle: bool = True,
        seed: int | None = None,
        save_to_dir: Any = None,
        save_prefix: str = "",
        save_format: str = "png",
        follow_links: bool = False,
        subset: str | None = None,
        interpolation: str = "nearest",
        keep_aspect_ratio: bool = False,
    ) -> ImageBatches:
        if class_mode not in ("categorical", "binary", "sparse", "input", None):
            raise ValueError(
                f"class_mode must be categorical, binary, sparse, input or None, not {class_mode!r}"
            )
        names = classes or sorted(entry.name for entry in os.scandir(directory) if entry.is_dir())
        paths, numbers = [], []
        for number, name in enumerate(names):
            walk = sorted(os.walk(os.path.join(directory, name), followlinks=follow_links))
            found = [
                os.path.join(root, f)
                for root, _, files in walk
                for f in sorted(files)
                if f.lower().endswith(_SUFFIXES)
            ]
            paths += (found := found[self._subset(len(found), subset)])
            numbers += [number] * len(found)
        print(f"Found {len(paths)} images belonging to {len(names)} classes.")
        labels = np.array(numbers, "int32")
        loading = _Loading(target_size, color_mode, interpolation, keep_aspect_ratio)
        saving = (save_to_dir, save_prefix, save_format)
        targets = _encoded(labels, len(names), class_mode, self.dtype)
        batches = self._from_files(paths, targets, class_mode, loading, saving, (batch_size, shuffle, seed))
        batches.classes = batches.labels = labels
        batches.class_indices, batches.num_classes = {name: n for n, name in enumerate(names)}, len(names)
        batches.filenames = [os.path.relpath(path, directory) for path in paths]
        return batches

    def flow_from_dataframe(
        self,
        dataframe: Any,
        directory: Any = None,
        x_col: str = "filename",
        y_col: Any = "class",
        *,
        target_size: tuple[int, int] = (256, 256),
        color_mode: str = "rgb",
        classes: Sequence[str] | None = None,
        class_mode: str | None = "categorical",
        batch_size: int = 32,
        shuffle: bool = True,
        seed: int | None = None,
        save_to_dir: Any = None,
        save_prefix: str = "",
        save_format: str = "png",
        subset: str | None = None,
        interpolation: str = "nearest",
        validate_filenames: bool = True,
    ) -> ImageBatches:
        class_mode = "raw" if class_mode == "other" else class_mode
        named = class_mode in ("categorical", "binary", "sparse")
        if not named and class_mode not in ("raw", "input", None):
            raise NotImplementedError(
                f"class_mode {class_mode!r} is not ported: use 'raw', and split the batch"
            )
        if named and not all(isinstance(label, str) for label in dataframe[y_col]):
            raise NotImplementedError(f"column {y_col!r} must hold one class name in each row, as a string")
        found = np.array([os.path.join(directory or "", name) for name in dataframe[x_col]], object)
        kept = np.array([not validate_filenames or _is_image(path) for path in found], bool)
        names = list(dict.fromkeys(classes or sorted(set(dataframe[y_col][kept])))) if named else []
        kept &= np.isin(dataframe[y_col], names) if named else True
        rows = np.flatnonzero(kept)[self._subset(kept.sum(), subset)]
        frame, indices = dataframe.iloc[rows], {name: n for n, name in enumerate(names)}
        state = "validated" if validate_filenames else "non-validated"
        print(f"Found {len(rows)} {state} image filenames{f' belonging to {len(names)} classes' * named}.")
        labels: Any = [indices[name] for name in frame[y_col]] if named else None
        targets = _encoded(np.array(labels), len(names), class_mode, self.dtype)
        if class_mode == "raw":
            labels = targets = frame[y_col].to_numpy()
        loading = _Loading(target_size, color_mode, interpolation, False)
        saving, order = (save_to_dir, save_prefix, save_format), (batch_size, shuffle, seed)
        batches = self._from_files(list(found[rows]), targets, class_mode, loading, saving, order)
        batches.classes = batches.labels = labels
        batches.class_indices, batches.filenames = indices, list(frame[x_col])
        return batches

    def _from_files(
        self,
        paths: list[str],
        targets: Any,
        class_mode: str | None,
        loading: _Loading,
        saving: tuple[Any, str, str],
        order: tuple[int, bool, int | None],
    ) -> ImageBatches:
        def make(rows: np.ndarray) -> Any:
            pictures = (load_img(paths[row], **vars(loading)) for row in rows)
            batch = self._prepared(img_to_array(picture, self.data_format) for picture in pictures)
            self._save(batch, rows, *saving, 10**7)
            if class_mode in (None, "input"):
                return (batch, batch.copy()) if class_mode else batch
            return batch, targets[rows]

        batches = ImageBatches(make, len(paths), *order)
        sizes = list(loading.target_size)
        sizes.insert(self._axis, {"grayscale": 1, "rgb": 3, "rgba": 4}[loading.color_mode])
        batches.filepaths, batches.image_shape = paths, tuple(sizes)
        return batches
