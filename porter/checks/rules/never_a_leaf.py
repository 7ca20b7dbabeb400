"""A tensor is trained as a parameter, but is computed from one, or never requires a gradient."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from porter.analysis.origins import arguments, last_name
from porter.checks.findings import Finding
from porter.checks.native import REBUILDS, holder
from porter.checks.subject import NativeSubject

_CREATION = re.compile(r"rand[n]?|zeros|ones|full|empty|normal|uniform|eye")
_NO_GRADIENT = "TypeError: unsupported operand type(s) for *: 'float' and 'NoneType'"
_REFUSED = "ValueError: can't optimize a non-leaf Tensor"


def check(subject: NativeSubject) -> Iterator[Finding]:
    if subject.is_static or any(last_name(call).startswith("retain_grad") for call in subject.origins.calls):
        return
    autograd = subject.autograd
    for made, (user, error) in _trained(subject).items():
        if autograd.makes_leaf(made) or made in autograd.switched_on or not isinstance(made, ast.expr):
            continue
        text, trail = subject.text(made), [*subject.trail_of([made]), user]
        if _is_derived(subject, made):
            may_be_same = last_name(made) in ("to", "float", "type", "cpu", "contiguous")
            parameter = any(last_name(node) == "Parameter" for node in ast.walk(made))
            code = f"({text.of(made)})" if not isinstance(made, ast.Call) else text.of(made)
            safe = subject.framework == "torch" and not parameter and _creates_leaf(subject, made)
            yield subject.finding(
                made,
                "this is computed from a leaf, so it is none itself and `backward` leaves its `.grad` empty"
                + " (unless the call has nothing to change)" * may_be_same,
                "finish computing the initial value first, and then make it require a gradient",
                error=error,
                trail=trail,
                edits=text.replace(made, f"{code}.detach().requires_grad_()") if safe else (),
                level="warning" if may_be_same else "error",
            )
        elif _is_plain_data(subject, made):
            yield subject.finding(
                made,
                "this is trained, but nothing makes it require a gradient",
                subject.pick("add `requires_grad=True`", "set its `stop_gradient` to False"),
                error=subject.pick("RuntimeError: element 0 of tensors does not require grad", _NO_GRADIENT),
                trail=trail,
            )


def _trained(subject: NativeSubject) -> dict[ast.AST, tuple[ast.AST, str]]:
    """What makes the tensors that an optimizer or a hand-written step updates."""
    found: dict[ast.AST, tuple[ast.AST, str]] = {}
    stepped = {
        made for update in subject.descents for v in update.values for made in subject.origins.nodes(v)
    }
    for update in subject.descents if subject.autograd.backwards else ():
        owners = {made for owner in subject.gradients_in(update.values) for made in subject.makers(owner)}
        found |= dict.fromkeys(subject.former(update) & owners - stepped, (update.statement, _NO_GRADIENT))
    for call in filter(subject.is_optimizer, subject.origins.calls):
        if subject.autograd.library_name(call):
            given = call.args[:1] if subject.framework == "torch" else []
            given += [k.value for k in call.keywords if k.arg in ("params", "parameters", "parameter_list")]
            made = {node for value in given for node in subject.origins.nodes(value)}
            found |= dict.fromkeys(made, (call, subject.pick(_REFUSED, "")))
    for update in subject.updates:
        is_member = isinstance(update.tensor, ast.Attribute) and update.how == "rebind"
        if is_member and any(last_name(part) == "Parameter" for part in _operands(update.values[0])):
            found.setdefault(update.values[0], (update.statement, ""))
    return found


def _operands(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, ast.BinOp):
        return [node.left, node.right]
    if isinstance(node, ast.Call):
        return [*filter(None, [holder(node)]), *arguments(node)]
    return [node.operand] if isinstance(node, ast.UnaryOp) else []


def _creates_leaf(subject: NativeSubject, node: ast.AST) -> bool:
    return any(map(subject.autograd.makes_leaf, ast.walk(node)))


def _is_derived(subject: NativeSubject, node: ast.AST, depth: int = 3) -> bool:
    autograd = subject.autograd
    if not depth or autograd.stops(node) or autograd.learns(node) or last_name(node).endswith("_"):
        return False
    if isinstance(node, ast.Call) and not (holder(node) or autograd.library_name(node)):
        return False  # another library's function may hand the leaves back as they are
    sources = [made for operand in _operands(node) for made in subject.origins.nodes(operand)]
    return any(autograd.makes_leaf(made) or _is_derived(subject, made, depth - 1) for made in sources)


def _is_plain_data(subject: NativeSubject, node: ast.AST) -> bool:
    name = last_name(node)
    if not isinstance(node, ast.Call) or not (_CREATION.fullmatch(name) or name in REBUILDS):
        return False
    flagged = any(k.arg in ("requires_grad", "stop_gradient", None) for k in node.keywords)
    filled = any(subject.is_gradient(update.tensor) and update.how == "rebind" for update in subject.updates)
    unseen = any(isinstance(made, ast.arg) for made in subject.autograd.switched_on)
    return bool(subject.autograd.library_name(node)) and not (flagged or filled or unseen)
