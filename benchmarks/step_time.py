"""Times the ports of benchmarks/programs against the same models written by hand, and under TensorFlow.

    python benchmarks/step_time.py

The steps take turns on one thread, and each is given its best round in CPU time. The exit status is 1 if
a port takes more than 1.15 times the hand-written step.
"""

import importlib
import os
import runpy
import sys
import time
from pathlib import Path

os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS"), "1")
os.environ.setdefault("TF_USE_LEGACY_KERAS", "1")
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import porter  # noqa: E402
from tests import live  # noqa: E402

PROGRAMS = Path(__file__).resolve().parent / "programs"
LIMIT, ROUNDS, STEPS = 1.15, 7, 3


def trainer(xp, modules, compute_loss):
    parameters = [parameter for module in modules for parameter in module.parameters()]
    is_torch = xp.__name__ == "torch"
    optimizer = xp.optim.Adam(parameters) if is_torch else xp.optimizer.Adam(parameters=parameters)

    def step():
        optimizer.zero_grad() if is_torch else optimizer.clear_grad()
        compute_loss().backward()
        optimizer.step()

    return step


def recurrent(xp):
    layout = {"batch_first": True} if xp.__name__ == "torch" else {}
    lstm, head = xp.nn.LSTM(32, 128, 2, **layout), xp.nn.Linear(128, 10)
    series, labels = xp.rand([32, 40, 32]), xp.randint(0, 10, [32])
    return trainer(
        xp, [lstm, head], lambda: xp.nn.functional.cross_entropy(head(lstm(series)[0][:, -1]), labels)
    )


def transformer(xp):
    layout = {"batch_first": True} if xp.__name__ == "torch" else {}
    block = xp.nn.TransformerEncoderLayer(128, 4, 512, dropout=0.0, activation="gelu", **layout)
    tokens = xp.rand([16, 64, 128])
    return trainer(xp, [block], lambda: ((block(tokens) - tokens) ** 2).mean())


def milliseconds(step):
    start = time.process_time()
    for _ in range(STEPS):
        step()
    return (time.process_time() - start) / STEPS * 1000


def main():
    ratios = []
    for by_hand in (recurrent, transformer):
        path = PROGRAMS / f"{by_hand.__name__}.py"
        steps = {}
        for target in ("torch", "paddle"):
            steps[target] = by_hand(importlib.import_module(target))
            steps[f"{target} port"] = live.execute_port(
                porter.convert_source(path.read_text(), target), target
            )["step"]
        steps["tensorflow"] = runpy.run_path(str(path))["step"]
        rounds = [{name: milliseconds(step) for name, step in steps.items()} for _ in range(ROUNDS)]
        best = {name: min(times[name] for times in rounds) for name in steps}
        for target in ("torch", "paddle"):
            port = best[f"{target} port"]
            ratios.append(port / best[target])
            against = (
                f"{ratios[-1]:.2f} of the hand-written step, {port / best['tensorflow']:.2f} of TensorFlow's"
            )
            print(f"{by_hand.__name__} on {target}: {port:.1f} ms, {against}")
    return int(max(ratios) > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
