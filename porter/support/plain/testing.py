"""tf.test.TestCase: unittest's, with assertions on tensors."""

from __future__ import annotations

import tempfile
import unittest
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import nest
from .strings import StringTensor


def _evaluated(value: Any) -> Any:
    if hasattr(value, "defer"):
        return value.eval()
    if hasattr(value, "detach"):
        value = value.detach().cpu()
    return value.numpy() if hasattr(value, "numpy") else value


def _array(value: Any) -> np.ndarray:
    found = np.asarray(nest.map_structure(_evaluated, value))
    return np.asarray(StringTensor(found)) if found.dtype.kind in "SU" else found


class TestCase(unittest.TestCase):
    def evaluate(self, tensors: Any) -> Any:
        return nest.map_structure(_evaluated, tensors)

    def get_temp_dir(self) -> str:
        if "_temp_dir" not in vars(self):
            self._temp_dir: str = self.enterContext(tempfile.TemporaryDirectory())
        return self._temp_dir

    def assertShapeEqual(self, input_a: Any, input_b: Any, msg: str | None = None) -> None:
        self.assertEqual(tuple(input_a.shape), tuple(input_b.shape), msg)

    def assertAllEqual(self, a: Any, b: Any, msg: str | None = None) -> None:
        self.assertShapeEqual(a := _array(a), b := _array(b), msg)
        np.testing.assert_array_equal(a, b, msg or "")

    def assertAllClose(
        self, a: Any, b: Any, rtol: float = 1e-6, atol: float = 1e-6, msg: str | None = None
    ) -> None:
        if isinstance(a, Mapping):
            self.assertEqual(set(a), set(b), msg)
            for key in a:
                self.assertAllClose(a[key], b[key], rtol, atol, msg)
        else:
            self.assertShapeEqual(a := _array(a), b := _array(b), msg)
            np.testing.assert_allclose(a, b, rtol, atol, err_msg=msg or "")

    def assertNotAllEqual(self, a: Any, b: Any, msg: str | None = None) -> None:
        with self.assertRaises(AssertionError, msg=msg):
            self.assertAllEqual(a, b)

    def assertNotAllClose(
        self, a: Any, b: Any, rtol: float = 1e-6, atol: float = 1e-6, msg: str | None = None
    ) -> None:
        with self.assertRaises(AssertionError, msg=msg):
            self.assertAllClose(a, b, rtol, atol)

    def assertNear(self, f1: Any, f2: Any, err: float, msg: str | None = None) -> None:
        self.assertAllClose(f1, f2, 0, err, msg)

    def assertAllGreater(self, a: Any, comparison_target: Any) -> None:
        self.assertGreater(_array(a).min(), _array(comparison_target))

    def assertAllLess(self, a: Any, comparison_target: Any) -> None:
        self.assertLess(_array(a).max(), _array(comparison_target))

    def assertAllGreaterEqual(self, a: Any, comparison_target: Any) -> None:
        self.assertGreaterEqual(_array(a).min(), _array(comparison_target))

    def assertAllLessEqual(self, a: Any, comparison_target: Any) -> None:
        self.assertLessEqual(_array(a).max(), _array(comparison_target))

    def assertLen(self, container: Any, expected_len: int, msg: str | None = None) -> None:
        self.assertEqual(len(container), expected_len, msg)


def run_tests(argv: list[str] | None = None) -> None:
    unittest.main(argv=argv)
