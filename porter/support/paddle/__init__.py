"""TensorFlow's behaviour on Paddle: this folder, laid over common/."""

from pathlib import Path

__path__.append(str(Path(__file__).parent.parent / "common"))
