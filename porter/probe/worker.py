"""Measures derivatives inside the probed interpreter, which may be as old as Python 3.7.

Run as `worker.py FRAMEWORK JOBS RESULTS`. It appends a line to RESULTS after each order, so that a crash
loses nothing and shows where it happened.
"""

from __future__ import annotations

import contextlib
import faulthandler
import importlib
import json
import re
import sys
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

ORDERS = 3
SECONDS_PER_JOB = 30
STEPS = (1e-6, 1e-4, 1e-3, 1e-2)


def _pattern(shape: Any, phase: float) -> np.ndarray:
    return np.cos(np.arange(int(np.prod(shape))) * 1.7 + phase).reshape(shape)


def _leaves(value: Any) -> list[Any]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, (list, tuple)):
        return [leaf for item in value for leaf in _leaves(item)]
    return [value.values] if hasattr(value, "dense_shape") else [value]


class Eager:
    def __init__(self, xp: Any) -> None:
        self.xp, self.is_torch = xp, xp.__name__ == "torch"
        self.names = {xp.__name__: xp, "F": xp.nn.functional, "nn": xp.nn}
        self.coarse = False  # whether a result has been in single precision

    def tensor(self, array: np.ndarray, active: bool = False) -> Any:
        if self.is_torch:
            return self.xp.tensor(array, requires_grad=active)
        return self.xp.to_tensor(array, stop_gradient=not active)

    def score(self, value: Any, phase: int) -> Any:
        """A number that depends on every element, and not linearly."""
        parts = [part for part in _leaves(value) if isinstance(part, self.xp.Tensor)]
        parts = [p for z in parts for p in ((self.xp.real(z), self.xp.imag(z)) if z.is_complex() else (z,))]
        terms = []
        for part in (part for part in parts if part.is_floating_point()):
            dtype = re.findall(r"\w+", str(part.dtype))[-1].lower().replace("fp", "float")
            self.coarse |= dtype != "float64"
            weight = self.tensor(_pattern(list(part.shape), phase).astype(dtype))
            terms.append((part * weight + part * part * 0.25).sum())
        return sum(terms[1:], terms[0])

    def gradient(self, score: Any, x: Any, create: bool) -> Any:
        if not score.requires_grad if self.is_torch else score.stop_gradient:
            return None
        grad = self.xp.autograd.grad if self.is_torch else self.xp.grad
        return grad([score], [x], retain_graph=True, create_graph=create, allow_unused=True)[0]

    def chain(self, function: Any, arrays: list[np.ndarray], place: int, order: int) -> Callable[..., Any]:
        """A function of one input, which gives the score that `order` differentiates, or its gradient."""

        def run(array: np.ndarray, differentiated: bool) -> Any:
            (self.xp.manual_seed if self.is_torch else self.xp.seed)(0)
            self.xp.set_grad_enabled(True)  # Paddle leaves it off when a backward pass raises
            inputs = [self.tensor(array if at == place else a, at == place) for at, a in enumerate(arrays)]
            score = self.score(function(*inputs), 0)
            for lower in range(1, order):
                found = self.gradient(score, inputs[place], True)
                score = self.score(inputs[place] * 0 if found is None else found, lower)
            if not differentiated:
                return float(score.detach())
            found = self.gradient(score, inputs[place], False)
            return None if found is None else (found.to_dense().clone() if self.is_torch else found).numpy()

        return run


class Spelled(Eager):
    """As in a port that takes higher derivatives."""

    def gradient(self, score: Any, x: Any, create: bool) -> Any:
        autograd = importlib.import_module(f"porter.support.{self.xp.__name__}.autograd")
        return autograd.differentiate([score], [x], [None], True, create)[0] if score.requires_grad else None


class Fluid:
    def __init__(self) -> None:
        self.fluid = importlib.import_module("paddle.fluid")
        self.names = {"fluid": self.fluid, "layers": self.fluid.layers}
        self.coarse = False

    def score(self, value: Any, phase: int, feed: dict[str, np.ndarray]) -> Any:
        part = _leaves(value)[0]
        name = f"weight{phase}"
        feed[name] = _pattern(part.shape, phase).astype(feed["input0"].dtype)
        weight = self.fluid.data(name, part.shape, str(feed[name].dtype))
        return self.fluid.layers.reduce_sum(part * weight + part * part * 0.25)

    def chain(self, function: Any, arrays: list[np.ndarray], place: int, order: int) -> Callable[..., Any]:
        fluid, feed = self.fluid, {f"input{at}": array for at, array in enumerate(arrays)}
        self.coarse = arrays[0].dtype != np.float64
        main, startup = fluid.Program(), fluid.Program()
        with fluid.program_guard(main, startup):
            inputs = [fluid.data(name, array.shape, str(array.dtype)) for name, array in feed.items()]
            inputs[place].stop_gradient = False
            found = function(*inputs)
            for lower in range(order):
                score = self.score(inputs[place] * 0 if found is None else found, lower, feed)
                forward = main.clone()
                try:
                    found = fluid.gradients([score], [inputs[place]])[0]
                except IndexError:  # no op has a gradient to add, which `minimize` passes over in silence
                    found = None
        executor, scope = fluid.Executor(fluid.CPUPlace()), fluid.Scope()
        executor.run(startup, scope=scope)

        def run(array: np.ndarray, differentiated: bool) -> Any:
            if differentiated and found is None:
                return None
            program, wanted = (main, found) if differentiated else (forward, score)
            fed = {**feed, f"input{place}": array}
            (result,) = executor.run(program, fed, [wanted.name], scope=scope)
            return result if differentiated else float(result.sum())

        return run


def _verdict(side: Any, run: Callable[..., Any], x: np.ndarray) -> str:
    """Compare the gradient, along one direction, with central differences."""
    gradient, direction = run(x, True), _pattern(x.shape, 0.4)
    if x.ndim > 1 and x.shape[-1] == x.shape[-2] and np.array_equal(x, x.swapaxes(-1, -2)):
        direction = direction + direction.swapaxes(-1, -2)  # a symmetric matrix has to stay so
    terms = np.zeros(1) if gradient is None else gradient * direction
    tolerance = 3e-2 if side.coarse else 1e-4
    for step in STEPS[2:] if side.coarse else STEPS:
        ahead, behind = (run((x + sign * step * direction).astype(x.dtype), False) for sign in (1, -1))
        if not np.isfinite(ahead + behind):
            return "unmeasured"
        slope = (ahead - behind) / (2 * step)
        if abs(slope - terms.sum()) <= tolerance * max(abs(slope), np.linalg.norm(terms.ravel())) + 1e-7:
            return "zero" if gradient is None or not gradient.any() else "ok"
    return "missing" if gradient is None or not gradient.any() else "wrong"


def _summary(error: Exception) -> str:
    text = re.split(r"Error Message Summary:\s*-*", str(error))[-1].strip()
    return f"{type(error).__name__}: " + re.split(r"\n| If you | \(at | at \(", text)[0][:160].strip()


def _install_support(framework: str, job: dict[str, Any]) -> None:
    """Serve `port_support` from porter's own copy."""
    root = sys.modules.setdefault("port_support", types.ModuleType("port_support"))
    package = sys.modules.setdefault(f"port_support.{framework}", types.ModuleType(framework))
    setattr(root, framework, package)
    for exported, (module, name) in job["needs"].items():
        setattr(package, exported, getattr(importlib.import_module(f"porter.support.{module}"), name))


def _attempts(framework: str, side: Any, job: dict[str, Any]) -> Iterator[tuple[Any, list[np.ndarray]]]:
    """The job's function and inputs, in double precision and then in single."""
    for precision, code in job["code"].items():
        scope = dict(side.names)
        exec(code, scope)  # porter's own samples
        if job["spelled"]:
            native = importlib.import_module(f"porter.support.{framework}.native")
            operators = importlib.import_module(f"porter.support.{framework}.operators")
            scope.update({framework: native.xp, "F": native.F, "operators": operators, "np": np})
        arrays = [np.array(values, dtype).reshape(shape) for values, dtype, shape in job["inputs"]]
        yield scope["typed"], [a.astype(precision) if a.dtype.kind == "f" else a for a in arrays]


def measure(framework: str, job: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield a verdict and an error for each order, up to the first that does not work."""
    xp = importlib.import_module(framework)
    side: Any = Fluid() if not hasattr(xp, "Tensor") else (Spelled if job["spelled"] else Eager)(xp)
    block: Any = contextlib.nullcontext()
    if job["needs"]:
        _install_support(framework, job)
    if job["spelled"]:
        block = importlib.import_module(f"porter.support.{framework}.higher_order").higher_orders()
    with block:
        place = job["place"]
        for function, arrays in _attempts(framework, side, job):
            with contextlib.suppress(Exception):  # there may be no kernel for this precision, or no such op
                side.chain(function, arrays, place, 1)(arrays[place], False)
                break
        else:
            yield "unmeasured", ""
            return
        for order in range(1, ORDERS + 1):
            try:
                verdict = _verdict(side, side.chain(function, arrays, place, order), arrays[place])
            except Exception as error:
                yield "raises", _summary(error)
                return
            if job["departs"] and verdict in ("wrong", "missing"):
                verdict = "ok"
            yield verdict, ""
            if verdict not in ("ok", "zero"):
                return


def main(framework: str, jobs: str, results: str) -> None:
    sys.path[0] = str(Path(jobs).parent)
    with open(results, "a", buffering=1) as log:
        print(json.dumps(str(importlib.import_module(framework).__version__)), file=log)
        if "porter" not in sys.modules:  # the package alone, and not the libraries installed beside it
            sys.modules["porter"] = package = types.ModuleType("porter")
            package.__path__ = [str(Path(__file__).parent.parent)]
        for job in json.loads(Path(jobs).read_text()):
            faulthandler.dump_traceback_later(SECONDS_PER_JOB, exit=True)
            for result in measure(framework, job):
                print(json.dumps(result), file=log)
            print("null", file=log)


if __name__ == "__main__":
    main(*sys.argv[1:])
