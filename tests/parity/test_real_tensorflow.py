"""The original on real TensorFlow, with processes started as a user's run starts them."""

import sys
from pathlib import Path

import porter

PROGRAMS = Path(__file__).parent.parent / "programs" / "parity"


def test_draws_gradients_and_updates_are_compared_with_tensorflows(fresh_processes):
    result = porter.parity(PROGRAMS / "convnet.py", "paddle", reference="tensorflow", python=sys.executable)
    assert result.passed, result.summary
    assert (result.compared["draws"], result.compared["gradients"], result.compared["updates"]) == (3, 12, 12)
