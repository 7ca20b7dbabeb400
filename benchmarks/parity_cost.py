"""What parity costs: its time against one run under real TensorFlow, and its memory against training length.

Usage: python benchmarks/parity_cost.py [PROGRAM ...]
It needs TensorFlow and both targets, and an idle machine.
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from porter.sources.dialect import detect_dialect

ROOT = Path(__file__).resolve().parent.parent
PARITY = [sys.executable, "-m", "porter", "parity"]
ENVIRONMENT = os.environ | {"TF_USE_LEGACY_KERAS": "1", "TF_CPP_MIN_LOG_LEVEL": "3"}
AS_TF1 = (
    "-c",
    "import runpy, sys, tensorflow.compat.v1 as tf; tf.disable_v2_behavior(); "
    "sys.modules['tensorflow'] = tf; runpy.run_path(sys.argv[1], run_name='__main__')",
)
TRAINING = """
import sys
import tensorflow as tf

x = tf.random.normal([64, 256])
w = tf.Variable(tf.random.normal([256, 256], stddev=0.05))
for step in range(int(sys.argv[1])):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(tf.tanh(x @ w) - x))
    w.assign_sub(0.1 * tape.gradient(loss, w))
"""


def measure(command: list[str], folder: Path) -> tuple[float, float, float]:
    """Return the wall and CPU seconds of a command, and the peak MiB of its largest process."""
    started = time.perf_counter()
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            output.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{output.read().decode()}")
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    programs = [Path(name).resolve() for name in sys.argv[1:]] or sorted(
        ROOT.glob("samples/*/tensorflow/main.py")
    )
    print("| Program | TensorFlow, s (CPU) | Parity on torch | Parity on Paddle |\n|---|---|---|---|")
    for program in programs:
        commands = [
            [sys.executable, *(AS_TF1 if detect_dialect(program).v1 else ()), program.name],
            *([*PARITY, program.name, "--to", to] for to in ("torch", "paddle")),
        ]
        cells = ["{:.1f} ({:.1f})".format(*measure(command, program.parent)) for command in commands]
        print(f"| {os.path.relpath(program, ROOT)} | {' | '.join(cells)} |", flush=True)

    print("\n| Updates in the program | --steps | Peak MiB |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "train.py").write_text(TRAINING)
        for length, steps in ((25, 25), (1_000_000, 25), (1_000_000, 200)):
            command = [*PARITY, "train.py", "--to", "torch", "--steps", str(steps), "--", str(length)]
            print(f"| {length:,} | {steps} | {measure(command, Path(folder))[2]:.0f} |", flush=True)


if __name__ == "__main__":
    main()
