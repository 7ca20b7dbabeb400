"""Times the ports of benchmarks/programs against the same models written by hand, and under TensorFlow.

    python benchmarks/step_time.py [NAME...]

The default names are recurrent and transformer.
The steps take turns on one thread of one process, so they share an allocator, and each is given its best
round in CPU time. The exit status is 1 if a port takes more than 1.15 times the hand-written step.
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
from benchmarks.by_hand import MODELS  # noqa: E402
from tests import live  # noqa: E402

PROGRAMS = Path(__file__).resolve().parent / "programs"
LIMIT, ROUNDS, STEPS = 1.15, 7, 3


def milliseconds(step):
    start = time.process_time()
    for _ in range(STEPS):
        step()
    return (time.process_time() - start) / STEPS * 1000


def main(names):
    if unknown := set(names) - set(MODELS):
        return f"no model is called {', '.join(sorted(unknown))}: choose from {', '.join(MODELS)}"
    ratios = []
    for by_hand in map(MODELS.get, names):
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
    sys.exit(main(sys.argv[1:] or ["recurrent", "transformer"]))
