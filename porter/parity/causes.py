"""Puts a finding into words, with its likely cause where the evidence points to a known one."""

from __future__ import annotations

import re
from typing import Any

_EPSILON = re.compile(r"eps|\d[eE]-\d|[nN]orm|rsqrt")
_WINDOWS = re.compile(r"conv(?!ert)|pool\w*\(|\bpad\b", re.I)
_CUTS = re.compile(
    r"detach|no_grad|\.data\b|\.item\(|\.numpy\(|stop_gradient|to_numpy|(as|to)_tensor|torch\.tensor"
)
_AXES = re.compile(r"\b(?:axis|axes|dim)\s*=\s*(-?\d+|[\[(][-\d, ]*[\])])")
_TIES = re.compile(r"max|min|clip|clamp|relu|abs")
_ADAPTIVE = re.compile(r"Adam|RMS[pP]rop|Adagrad|Adadelta|Nadam")


def message_of(finding: dict[str, Any], name: str) -> str:
    pattern = finding.get("pattern")
    subject = "the returned value" if name.startswith("return") else name if " " in name else f"`{name}`"
    match finding["kind"]:
        case "value":
            return f"{subject} differs" if " " in subject else f"the value of {subject} differs"
        case "gradient":
            return f"the gradient of {subject} differs"
        case "sensitivity":
            return f"{subject} has the right value, but the gradient through it differs"
        case "update" if pattern == "no update":
            return f"the port does not update {subject}"
        case "update" if pattern == "unasked update":
            return f"the port changes {subject}, which the original leaves alone here"
        case "update":
            return f"the update of {subject} differs"
        case "distribution":
            what = f"the initial values of {subject}" if pattern == "initial" else "random numbers"
            return f"{what} come from another distribution"
        case "output":
            return "a printed number differs"
    if pattern == "extra":
        return "the port runs this line more often than the original"
    return "the port runs this line less often than the original"


def detail_of(finding: dict[str, Any]) -> str:
    shapes = [tuple(shape) for shape in finding.get("shapes", ((), ()))]
    if shapes[0] != shapes[1]:
        return f"shape {shapes[0]} in the original, {shapes[1]} in the port"
    if "expected" not in finding:
        return ""
    numbers = f"{finding['expected']} in the original, {finding['actual']} in the port"
    numbers = f"a change of {numbers}" if finding.get("change") else numbers
    return (
        f"{numbers}, at index {finding['index']}"
        if finding.get("index") and finding["kind"] != "output"
        else numbers
    )


def cause_of(finding: dict[str, Any], code: str, port_code: str, whole_source: str) -> str:
    kind, pattern, amount = finding["kind"], finding.get("pattern"), finding.get("amount", 0.0)
    both = f"{code}\n{port_code}"
    if kind in ("gradient", "sensitivity"):
        return _gradient_cause(pattern, amount, port_code, both)
    if kind == "update":
        return _update_cause(finding, both, whole_source)
    if kind == "distribution" and pattern == "initial":
        return "Initialiser: the target's layers do not start as Keras's do (Glorot kernels, zero biases)."
    if kind != "value":
        return ""
    if pattern in ("transposed", "reordered"):
        return "Layout: the same numbers are there in another order. Check transposes, and NHWC against NCHW."
    if _WINDOWS.search(both) and re.search(r"pad(?!dle)|same|valid", both, re.I) and pattern != "scaled":
        return "Padding: TensorFlow's SAME puts the extra cell at the end, and leaves it out of an average."
    if pattern == "shape" or _AXES.findall(code) != _AXES.findall(port_code) and _AXES.search(port_code):
        return "Axis: the two sides work along different axes, or keep different ones."
    if pattern == "not finite":
        return "One side has NaN or infinity: look for a missing epsilon or clip."
    small = pattern in ("slight", "shifted") or (pattern == "scaled" and abs(amount - 1) < 0.05)
    if _EPSILON.search(both) and (small or _small_numbers(code) != _small_numbers(port_code)):
        return "Epsilon: its size or its place differs. Keras's normalisation uses 1e-3, the targets' 1e-5."
    if pattern == "scaled":
        return f"Scale: the port's is {amount:.4g} times the original's. Check constants, and sum or mean."
    if pattern == "shifted":
        return f"Offset: the port's value is the original's plus {amount:.4g}. Check constants."
    return ""


def _small_numbers(code: str) -> list[float]:
    return sorted(map(float, re.findall(r"\d\.?\d*[eE]-\d+", code)))


def _gradient_cause(pattern: str | None, amount: Any, port_code: str, both: str) -> str:
    if pattern == "constant":
        return "A missing detach: this is a constant to TensorFlow, but the port's gradient enters it."
    if pattern == "zero" or _CUTS.search(port_code):
        return "A detached tensor: the port cuts the gradient here, by detach(), no_grad() or numpy."
    if "stop_gradient" in both:
        return "A missing detach: the original stops the gradient here."
    if pattern == "scaled":
        return f"Scale: the port's gradient is {amount:.4g} times the original's."
    if _TIES.search(both):
        return "Ties: the frameworks share the gradient differently where values are equal or at a kink."
    return ""


def _update_cause(finding: dict[str, Any], both: str, whole_source: str) -> str:
    pattern = finding.get("pattern")
    if pattern == "no update":
        return "A skipped update. Note that `p = p - d` only rebinds the name, as `p -= d` does on Paddle."
    if finding.get("stale_gradient"):
        return "The gradient of the previous step was not cleared before backward()."
    if pattern == "scaled" and not 0.98 < finding["amount"] < 1.02:
        return f"Learning rate: the port's step is {finding['amount']:.4g} times the original's."
    if (
        finding.get("change")
        and re.search(r"apply|minimize|fit|step", both)
        and _ADAPTIVE.search(whole_source)
    ):
        return "Epsilon: the targets' adaptive optimizers put it elsewhere, and have other defaults."
    return ""


def optimizer_cause(finding: dict[str, Any]) -> str:
    topic = {"learning_rate": "Learning rate", "epsilon": "Epsilon"}.get(finding["name"], "Optimizer setting")
    return f"{topic}: `{finding['name']}` is {detail_of(finding)}."
