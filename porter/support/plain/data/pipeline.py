"""What a dataset is, and where its elements come from."""

from __future__ import annotations

import builtins
import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, ClassVar, Self

import numpy as np

from ..errors import InvalidArgumentError
from ..iterables import INFINITE, UNKNOWN, Elements
from ..shapes import TensorSpec
from . import counts
from .elements import Column, as_element, each, is_sparse, leading_size, leaves, rows_of, spread
from .host import Host, Tensor, Tensors
from .iterators import DatasetIterator, NumpyIterator
from .options import Options
from .shuffling import EpochSeeds
from .specs import common_spec, reshaped, spec_of
from .streams import END


class Pipeline(Elements):
    """A recipe for a stream of items.

    The items are elements, unless there are `columns`. Then they are row numbers, which are cheap to
    shuffle, and which `batch` turns into tensors with one gather.
    """

    host: ClassVar[Host]

    def __init__(
        self,
        items: Callable[[], Iterator[Any]],
        size: int,
        describe: Callable[[], Any],
        columns: Any = None,
        slow: bool = True,
    ) -> None:
        self._items, self._describe, self._columns = items, functools.cache(describe), columns
        self._slow = slow  # whether files or the user's functions are behind it
        self._options: Options | None = None
        # The elements again, but a step that can go on after an error hands it to the given function.
        self._lenient: Callable[[Callable[[Exception], None]], Iterator[Any]] = lambda report: (
            self._elements()
        )
        self.size: int = size

    @classmethod
    def of(cls, dataset: Pipeline) -> Self:
        """The same elements, as a dataset of this class."""
        twin = cls(dataset._items, dataset.size, dataset._describe, dataset._columns, dataset._slow)
        twin._lenient = dataset._lenient
        return twin

    def _rows(self, rows: Any) -> Any:
        return each(lambda column: rows_of(self.host, column, rows), self._columns)

    def _elements(self) -> Iterator[Any]:
        return self._items() if self._columns is None else map(self._rows, self._items())

    def __iter__(self) -> Iterator[Tensors]:
        return DatasetIterator(self)

    def as_numpy_iterator(self) -> NumpyIterator:
        return NumpyIterator(self)

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        if self.size < 0:
            raise TypeError(
                "The dataset is infinite." if self.size == INFINITE else "The dataset length is unknown."
            )
        return self.size

    def __repr__(self) -> str:
        return f"<Dataset element_spec={self.element_spec}>"

    def cardinality(self) -> Tensor:
        return self._long(self.size)

    @property
    def element_spec(self) -> Any:
        return self._describe()

    @property
    def output_shapes(self) -> Any:
        return each(lambda spec: spec.shape, self.element_spec)

    @property
    def output_types(self) -> Any:
        return each(lambda spec: spec.dtype, self.element_spec)

    def get_single_element(self, name: str | None = None) -> Tensors:
        if len(found := list(itertools.islice(self, 2))) != 1:
            raise InvalidArgumentError(f"the dataset has {'more than one' if found else 'no'} element")
        return found[0]

    def options(self) -> Options:
        return self._options or Options()

    def with_options(self, options: Options, name: str | None = None) -> Self:
        dataset = self.of(self)
        dataset._options = options
        return dataset

    @classmethod
    def _long(cls, value: Any, dtype: Any = "int64") -> Tensor:
        return cls.host.tensor(np.array(value, np.int64), cls.host.dtype(dtype))

    @classmethod
    def _scalars(cls, numbers: Callable[[], Iterable[int]], size: int, dtype: Any = "int64") -> Self:
        return cls(
            lambda: (cls._long(number, dtype) for number in numbers()),
            size,
            lambda: TensorSpec((), cls.host.dtype(dtype)),
            slow=False,
        )

    @classmethod
    def _holding(cls, elements: Sequence[Any], describe: Callable[[], Any]) -> Self:
        return cls(lambda: iter(elements), len(elements), describe, slow=False)

    @classmethod
    def from_tensors(cls, tensors: Any, name: str | None = None) -> Self:
        element = as_element(cls.host, tensors)
        return cls._holding([element], lambda: spec_of(element))

    @classmethod
    def from_tensor_slices(cls, tensors: Any, name: str | None = None) -> Self:
        if isinstance(tensors, list) and tensors and all(isinstance(item, Pipeline) for item in tensors):
            return cls._holding(list(tensors), lambda: spec_of(tensors[0]))
        columns = each(lambda x: x if x is None or is_sparse(x) else Column(cls.host, x), tensors)
        size = leading_size(columns)
        rows = cls(
            lambda: iter(builtins.range(size)),
            size,
            lambda: reshaped(spec_of(columns), lambda shape: shape[1:]),
            columns,
            slow=False,
        )
        return cls(rows._elements, size, rows._describe) if any(map(is_sparse, leaves(columns))) else rows

    @classmethod
    def from_generator(
        cls,
        generator: Callable[..., Iterable[Any]],
        output_types: Any = None,
        output_shapes: Any = None,
        args: Any = None,
        output_signature: Any = None,
        name: str | None = None,
    ) -> Self:
        if not callable(generator):
            raise TypeError("`generator` must be a function that returns an iterable")
        if (output_types is None) == (output_signature is None):
            raise TypeError("give either `output_signature` or `output_types`")
        host = cls.host
        if output_signature is None:
            shapes = output_shapes if isinstance(output_shapes, list) else spread(output_types, output_shapes)
            output_signature = each(lambda dtype, shape: TensorSpec(shape, dtype), output_types, shapes)
        specs = each(lambda spec: TensorSpec(spec.shape, host.dtype(spec.dtype), spec.name), output_signature)
        arguments = [host.array(host.tensor(arg))[()] for arg in (() if args is None else args)]

        def convert(spec: TensorSpec, value: Any) -> Tensor:
            result = host.tensor(value, spec.dtype)
            if not spec.shape.is_compatible_with(result.shape):
                raise InvalidArgumentError(
                    f"the generator gave shape {tuple(result.shape)}, not {spec.shape}"
                )
            return result

        return cls(
            lambda: (each(convert, specs, item) for item in generator(*arguments)), UNKNOWN, lambda: specs
        )

    @classmethod
    def range(cls, *args: Any, output_type: Any = "int64", name: str | None = None) -> Self:
        numbers = builtins.range(*map(int, args))
        return cls._scalars(lambda: numbers, len(numbers), output_type)

    @classmethod
    def counter(cls, start: Any = 0, step: Any = 1, dtype: Any = "int64", name: str | None = None) -> Self:
        return cls._scalars(functools.partial(itertools.count, int(start), int(step)), INFINITE, dtype)

    @classmethod
    def random(
        cls, seed: Any = None, rerandomize_each_iteration: bool | None = None, name: str | None = None
    ) -> Self:
        return cls._scalars(EpochSeeds(cls.host, seed, bool(rerandomize_each_iteration)).next_epoch, INFINITE)

    @classmethod
    def zip(cls, *args: Any, datasets: Any = None, name: str | None = None) -> Self:
        if datasets is None:
            datasets = args[0] if len(args) == 1 else args
        parts = leaves(datasets)
        if not parts or not all(isinstance(part, Pipeline) for part in parts):
            raise TypeError("zip takes datasets, or tuples and dicts of them")

        def items() -> Iterator[Any]:
            for values in builtins.zip(*parts):
                yield each(lambda _, rest=iter(values): next(rest), datasets)  # noqa: B008

        size, slow = counts.after_zip([part.size for part in parts]), any(part._slow for part in parts)
        return cls(items, size, lambda: each(lambda part: part.element_spec, datasets), slow=slow)

    @classmethod
    def _mixed(
        cls, datasets: Sequence[Self], choices: Callable[[set[int]], Iterable[int]], stop: bool
    ) -> Self:
        def items() -> Iterator[Any]:
            sources, alive = [iter(dataset) for dataset in datasets], set(builtins.range(len(datasets)))
            for choice in choices(alive):
                if not 0 <= choice < len(sources):
                    raise InvalidArgumentError(f"cannot choose dataset {choice} of {len(sources)}")
                if (element := next(sources[choice], END)) is not END:
                    yield element
                    continue
                alive.discard(choice)
                if stop or not alive:
                    return

        return cls(items, UNKNOWN, lambda: common_spec([dataset.element_spec for dataset in datasets]))

    @classmethod
    def choose_from_datasets(
        cls, datasets: Sequence[Self], choice_dataset: Self, stop_on_empty_dataset: bool = True
    ) -> Self:
        return cls._mixed(list(datasets), lambda alive: map(int, choice_dataset), stop_on_empty_dataset)

    @classmethod
    def sample_from_datasets(
        cls,
        datasets: Sequence[Self],
        weights: Any = None,
        seed: Any = None,
        stop_on_empty_dataset: bool = False,
        rerandomize_each_iteration: bool | None = None,
    ) -> Self:
        datasets, seeds = list(datasets), EpochSeeds(cls.host, seed, bool(rerandomize_each_iteration))
        if not isinstance(weights, Pipeline):
            weights = np.ones(len(datasets)) if weights is None else cls.host.array(cls.host.tensor(weights))
            if weights.shape != (len(datasets),):
                raise ValueError(f"there are {len(datasets)} datasets, but weights of shape {weights.shape}")

        def choices(alive: set[int]) -> Iterator[int]:
            rows = (
                map(cls.host.array, weights) if isinstance(weights, Pipeline) else itertools.repeat(weights)
            )
            for row, number in builtins.zip(rows, seeds.next_epoch()):
                bounds = np.cumsum([weight * (place in alive) for place, weight in enumerate(row.tolist())])
                if not bounds[-1]:
                    return
                yield int(np.searchsorted(bounds, number / 2**32 * bounds[-1], side="right"))

        mixed = cls._mixed(datasets, choices, stop_on_empty_dataset)
        if not isinstance(weights, Pipeline) and all(dataset.size == INFINITE for dataset in datasets):
            mixed.size = INFINITE
        return mixed
