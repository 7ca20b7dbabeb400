"""Where torch, Paddle and Fluid source takes gradients, makes leaves and stops gradients."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from functools import cached_property

from porter.analysis.classes import foreign_base
from porter.analysis.kinds import Class, Foreign, Python, is_all, only
from porter.analysis.origins import Origins, last_name
from porter.analysis.paths import Differentiation
from porter.analysis.tensorflow_autograd import argument

CUTS = {"numpy", "item", "tolist"}
REBUILDS = {"tensor", "to_tensor", "Tensor", "FloatTensor", "DoubleTensor", "to_variable", "from_numpy"}
PARAMETER_LISTS = {"parameters", "named_parameters", "all_parameters"}
_LEAF_MAKERS = {"Parameter", "create_parameter"}
_DETACHING = {"detach", "detach_", "data", "grad", "gradient", "stop_gradient"}
_NO_GRADIENT = re.compile(
    r"shape|size|dtype|device|numel|len|range|int|long|bool|arg(max|min)|sample|multinomial|randint|nonzero"
    r"|\w+_like|new_\w+|one_hot|accuracy|run"
)
_WITHOUT_WEIGHTS = re.compile(
    r"Loss|(?<!P)ReLU|[GS]?ELU|SiLU|Pool|Dropout|[Ss]oft(max|plus)|Tanh|Sigmoid|Flatten|Identity|Pad|Upsample"
)
_FLUID_LAYERS = re.compile(r"fc|conv\dd\w*|embedding|\w+_norm|dynamic_\w+")


def is_constant(node: ast.AST | None, value: object) -> bool:
    return isinstance(node, ast.Constant) and node.value == value


def keyword(call: ast.Call, name: str) -> ast.expr | None:
    return next((k.value for k in call.keywords if k.arg == name), None)


def holder(node: ast.AST) -> ast.expr | None:
    """What a method is called on, or an attribute read from."""
    node = node.func if isinstance(node, ast.Call) else node
    return node.value if isinstance(node, ast.Attribute) else None


class NativeAutograd:
    def __init__(self, origins: Origins, framework: str) -> None:
        self.origins, self.facts, self.framework = origins, origins.facts, framework
        self.differentiations = [found for call in origins.calls for found in self._differentiation(call)]
        self.backwards = [d.call for d in self.differentiations if last_name(d.call) == "backward"]

    def library_name(self, node: ast.AST) -> str:
        """The dotted name of the framework's function or class that `node` calls, if it is one."""
        kinds = only(self.facts.value(getattr(node, "func", node)), Foreign)
        names = [kind.name for kind in kinds if kind.package == self.framework]
        return min(names) if names and not min(names).startswith(f"{self.framework}.object") else ""

    def _differentiation(self, call: ast.Call) -> Iterator[Differentiation]:
        name, receiver = last_name(call), holder(call)
        if call in self.origins.callees and name != "backward" or not (receiver or self.library_name(call)):
            return
        if name == "backward":
            yield Differentiation(call, [*call.args[:1], *filter(None, [receiver])], [])
        elif name in ("minimize", "append_backward") and "scipy" not in ast.unparse(call.func):
            yield Differentiation(call, argument(call, 0, "loss"), [])
        elif name in ("grad", "gradients") and self.library_name(call):
            created = [*argument(call, 4, "create_graph"), None][0]
            again = name == "gradients" or not (created is None or is_constant(created, False))
            yield Differentiation(
                call, argument(call, 0, "outputs", "targets"), argument(call, 1, "inputs"), again
            )

    @cached_property
    def switches(self) -> list[tuple[ast.AST, ast.expr, bool]]:
        """Each place that turns a tensor's gradient on or off, with the tensor and whether it may be on."""
        found = []
        for node in self.origins.scopes:
            match node:
                case ast.Call(ast.Attribute(tensor, "requires_grad_")):
                    found.append(
                        (
                            node,
                            tensor,
                            not any(is_constant(a, False) for a in argument(node, 0, "requires_grad")),
                        )
                    )
                case ast.Assign(
                    [ast.Attribute(tensor, "requires_grad" | "trainable" | "stop_gradient" as flag)], value
                ):
                    found.append((node, tensor, not is_constant(value, flag == "stop_gradient")))  # type: ignore[arg-type]
        return found  # type: ignore[return-value]

    @cached_property
    def switched_on(self) -> dict[ast.AST, ast.AST]:
        """What is later made to require a gradient, and where."""
        return {made: at for at, tensor, on in self.switches if on for made in self.origins.nodes(tensor)}

    def makes_leaf(self, node: ast.AST) -> bool:
        if not isinstance(node, ast.Call):
            return False
        flags = keyword(node, "requires_grad"), keyword(node, "stop_gradient")
        if is_constant(flags[0], False) or is_constant(flags[1], True):
            return False
        if last_name(node) == "requires_grad_":
            return not any(is_constant(given, False) for given in node.args)
        return is_constant(flags[0], True) or is_constant(flags[1], False) or last_name(node) in _LEAF_MAKERS

    def makes_module(self, node: ast.AST) -> bool:
        if not isinstance(node, ast.Call):
            return False
        if classes := only(self.facts.value(node.func), Class):
            return any(foreign_base(self.facts, kind.scope) for kind in classes)
        name, last = self.library_name(node), last_name(node)
        if re.search(r"\.(nn|dygraph)\.", name) and last[:1].isupper():
            return not _WITHOUT_WEIGHTS.search(last) and last not in _LEAF_MAKERS
        return bool(re.search(r"\.(fluid|static)\.", name) and _FLUID_LAYERS.fullmatch(last))

    def is_module_weight(self, node: ast.AST) -> bool:
        """Whether `node` gives parameters that a module or an optimizer holds."""
        if isinstance(node, ast.Subscript):
            inner = self.origins.nodes(node.value)
            return is_constant(node.slice, "params") or any(last_name(n) in PARAMETER_LISTS for n in inner)
        if isinstance(node, ast.Attribute) and node.attr in ("weight", "bias"):
            return any(map(self.makes_module, self.origins.nodes(node.value)))
        return isinstance(node, ast.Call) and last_name(node) in PARAMETER_LISTS

    def learns(self, node: ast.AST) -> bool:
        return self.makes_leaf(node) or node in self.switched_on or self.makes_module(node)

    def is_cut(self, node: ast.AST) -> bool:
        """Whether `node` takes a tensor's numbers out of the graph."""
        if not isinstance(node, ast.Call):
            return False
        name, kinds = last_name(node), only(self.facts.value(node.func), Foreign)
        if name in REBUILDS and self.library_name(node):
            return True
        leaves_framework = any(k.package in ("numpy", "math") or k.name == "builtins.float" for k in kinds)
        return name in CUTS or leaves_framework

    def stops(self, node: ast.AST) -> bool:
        return self.is_cut(node) or self.stops_on_purpose(node)

    def stops_on_purpose(self, node: ast.AST) -> bool:
        name = last_name(node)
        if name in _DETACHING or _NO_GRADIENT.fullmatch(name) or self.makes_leaf(node):
            return True
        return isinstance(node, ast.Constant) or not self.learns(node) and self.is_unrecorded(node)

    def records(self, node: ast.AST, root: Differentiation) -> bool:
        return not is_all(self.facts.value(node), Python)

    def is_unrecorded(self, node: ast.AST, seen: frozenset[ast.AST] = frozenset()) -> bool:
        """Whether `node` always runs with autograd switched off."""
        if node not in self.origins.scopes:
            return False
        for outer in self.facts.ancestors(node):
            headers = [item.context_expr for item in getattr(outer, "items", ())]
            for header in (*headers, *getattr(outer, "decorator_list", ())):
                name = last_name(header)
                off = name == "set_grad_enabled" and any(
                    is_constant(a, False) for a in getattr(header, "args", ())
                )
                if off or name == "enable_grad" or re.search("no_grad|inference_mode|use_grad_for", name):
                    return name != "enable_grad"
        scope = self.origins.scopes[node]
        toggles = (
            n for n in scope.nodes if isinstance(n, ast.Expr) and last_name(n.value) == "set_grad_enabled"
        )
        if any(toggle.lineno < getattr(node, "lineno", 0) for toggle in toggles):
            return True
        callers = [call for call in self.origins.callers.get(scope, ()) if call not in seen]
        return bool(callers) and len(seen) < 6 and all(self.is_unrecorded(c, seen | {c}) for c in callers)
