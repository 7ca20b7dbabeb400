"""What a rule can ask about the program under check."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from porter.analysis import Facts
from porter.analysis.kinds import Container, Tuple, has
from porter.analysis.origins import Origin, Origins, arguments, last_name
from porter.analysis.paths import Paths, closure
from porter.checks.findings import Edit, Finding, Step
from porter.checks.native import NativeAutograd, holder
from porter.checks.text import Text
from porter.sources.files import SourceFile
from porter.sources.project import imported_names
from porter.tables.gradients import GradientTable

LOOPS = (ast.For, ast.While)
_LONGEST_TRAIL = 8
_SAME_STORAGE = {"data", "detach"}


@dataclass(frozen=True)
class Update:
    """A statement that writes to a tensor, or binds its name again."""

    statement: ast.stmt
    tensor: ast.expr
    how: str  # rebind, augment, item, method, or unrecorded: through `.data` or `.detach()`
    values: list[ast.expr]


def without_data(node: ast.expr) -> ast.expr:
    while last_name(node) in _SAME_STORAGE and (inner := holder(node)):
        node = inner
    return node


class Subject:
    """Files that imports connect, and the targets to judge them for."""

    def __init__(self, facts: Facts, tables: list[GradientTable]) -> None:
        self.facts, self.tables, self.origins = facts, tables, Origins(facts)
        self._texts: dict[SourceFile, Text] = {}

    def text(self, node: ast.AST) -> Text:
        file = self.facts.scope_of(node).file
        if file not in self._texts:
            self._texts[file] = Text(file)
        return self._texts[file]

    def statement(self, node: ast.AST) -> Any:
        return next(n for n in (node, *self.facts.ancestors(node)) if isinstance(n, ast.stmt))

    def step(self, node: Any) -> Step:
        line = self.text(node).lines[node.lineno - 1]
        return Step(self.facts.scope_of(node).file.path, node.lineno, line.strip())

    def finding(
        self,
        node: Any,
        message: str,
        fix: str,
        *,
        error: str = "",
        trail: Iterable[ast.AST] = (),
        edits: tuple[Edit, ...] = (),
        level: str = "error",
    ) -> Finding:
        """The rule's name is filled in when the finding is collected."""
        here = self.step(node)
        steps = [step for step in dict.fromkeys(map(self.step, trail)) if step != here]
        del steps[_LONGEST_TRAIL - 2 : -2]
        column = node.col_offset + 1
        return Finding(
            here.path, here.line, column, "", level, message, fix, here.code, error, (*steps,), edits
        )


class NativeSubject(Subject):
    """A program in torch, Paddle or Fluid."""

    def __init__(self, facts: Facts, tables: list[GradientTable], framework: str) -> None:
        super().__init__(facts, tables)
        self.framework, self.autograd = framework, NativeAutograd(self.origins, framework)

    @cached_property
    def paths(self) -> Paths:
        return Paths(self.origins, self.autograd)

    @cached_property
    def is_static(self) -> bool:
        """Whether this is a static graph, where names stand for nodes and nothing is updated by hand."""
        text = "\n".join(module.file.text for module in self.facts.modules.values())
        return (
            self.framework == "paddle"
            and bool(re.search(r"enable_static|Executor\(|program_guard|Program\(", text))
            or ("fluid" in text and "dygraph" not in text)
        )

    def pick(self, torch: str, paddle: str) -> str:
        return torch if self.framework == "torch" else paddle

    def imports_framework(self, node: ast.AST) -> bool:
        body = self.facts.scope_of(node).file.tree.body
        aliases = (
            alias for statement in body if isinstance(statement, ast.Import) for alias in statement.names
        )
        return any(alias.name.partition(".")[0] == self.framework and not alias.asname for alias in aliases)

    def leaves(self, made: set[ast.AST]) -> set[ast.AST]:
        """Those of these nodes that make or hand out leaves."""
        autograd = self.autograd
        return {
            n
            for n in made
            if autograd.makes_leaf(n) or n in autograd.switched_on or autograd.is_module_weight(n)
        }

    @cached_property
    def updates(self) -> list[Update]:
        return [update for node in self.origins.scopes for update in self._updates(node)]

    def _updates(self, node: ast.AST) -> Iterator[Update]:
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                for target, value in zip(targets, values):
                    if isinstance(target, (ast.Name, ast.Attribute, ast.Subscript)):
                        yield self._assignment(node, target, value)
            case ast.Assign([ast.Tuple() | ast.List()]):
                return
            case ast.Assign([target], value) | ast.AugAssign(target, _, value):
                yield self._assignment(node, target, value)
            case ast.Expr(ast.Call(ast.Attribute(tensor, name)) as call):
                if re.fullmatch(r"[a-z]\w*[a-z]_|set_value", name) and not re.match(
                    "requires_|detach|share", name
                ):
                    bare = without_data(tensor)
                    how = "method" if bare is tensor and name != "set_value" else "unrecorded"
                    yield Update(node, bare, how, arguments(call))

    def _assignment(self, node: Any, target: ast.expr, value: ast.expr) -> Update:
        how = "augment" if isinstance(node, ast.AugAssign) else "rebind"
        if isinstance(target, ast.Subscript) and not self._is_collection(target.value):
            target, how = target.value, "item"
        bare = without_data(target)
        return Update(node, bare, how if bare is target else "unrecorded", [value])

    def _is_collection(self, node: ast.expr) -> bool:
        return has(self.facts.value(node), Container, Tuple)

    def former(self, update: Update) -> set[ast.AST]:
        """What made the tensor that an update starts from."""
        tensor = update.tensor.value if isinstance(update.tensor, ast.Subscript) else update.tensor
        return self.makers(tensor) - set(ast.walk(update.statement))

    def makers(self, tensor: ast.AST) -> set[ast.AST]:
        """What made a tensor, looking back past `-=` and its kin."""
        found: set[ast.AST] = set()
        pending, seen = [tensor], {tensor}
        for node in pending:
            is_target = isinstance(node, (ast.Name, ast.Attribute)) and isinstance(node.ctx, ast.Store)
            for store in self.origins.definitions.stores(node) if is_target else [node]:  # type: ignore[arg-type]
                for made in self.origins.nodes(store):
                    if not isinstance(made, ast.AugAssign):
                        found.add(made)
                    elif made.target not in seen:
                        seen.add(made.target)
                        pending.append(made.target)
        return found

    def gradients_in(self, values: Iterable[ast.AST]) -> list[ast.expr]:
        """The tensors whose `.grad` these values are computed from."""
        starts = [origin for value in values for origin in self.origins.of(value)]

        def inputs(origin: Origin) -> list[Origin]:
            name = last_name(origin.node)
            stops = name in ("grad", "gradient") or self.autograd.learns(origin.node)
            return [] if stops else self.paths.inputs(origin)

        reads = (origin.node for origin in closure(starts, inputs))
        return [tensor for node in reads if self.is_gradient(node) and (tensor := holder(node))]

    def is_gradient(self, node: ast.AST) -> bool:
        """Whether `node` reads the gradient that `backward` has left on a tensor."""
        if isinstance(node, ast.Call):
            return last_name(node) == "gradient" and not node.args
        return isinstance(node, ast.Attribute) and node.attr == "grad" and not self.facts.call_of(node)

    def descends(self, update: Update) -> bool:
        """Whether an update moves a tensor by that tensor's own `.grad`."""
        former, name = self.former(update), ast.unparse(update.tensor)
        return any(
            ast.unparse(owner) == name or not former.isdisjoint(self.makers(owner))
            for owner in self.gradients_in(update.values)
        )

    @cached_property
    def descents(self) -> list[Update]:
        """The steps of hand-written optimizers."""
        if not any(map(self.is_gradient, self.origins.scopes)):
            return []
        return [u for u in self.updates if not self.is_gradient(u.tensor) and self.descends(u)]

    def loops_around(self, node: ast.AST, seen: frozenset[ast.AST] = frozenset()) -> list[ast.AST]:
        """The loops that may repeat `node`, in its own function and in the callers."""
        scope = self.facts.scope_of(node)
        found: list[ast.AST] = [
            outer
            for outer in self.facts.ancestors(node)
            if isinstance(outer, LOOPS) and self.origins.scopes[outer] is scope
        ]
        for call in self.origins.callers.get(scope, ()) if len(seen) < 4 else ():
            found += self.loops_around(call, seen | {call}) if call not in seen else []
        return list(dict.fromkeys(found))

    def training_region(self, node: ast.AST) -> set[ast.AST]:
        """All that runs in the loops that repeat both `node` and a `backward`."""
        regions = (set(self.origins.region([loop])) for loop in self.loops_around(node))
        return set().union(*(region for region in regions if not region.isdisjoint(self.autograd.backwards)))

    def is_optimizer(self, node: ast.AST) -> bool:
        names = (self.autograd.library_name(made) for made in self.origins.nodes(node))
        return any(re.search(r"\.optim(izer)?\.", name) and not re.search(r"\.lr", name) for name in names)

    def trail_of(self, nodes: Iterable[ast.AST]) -> list[ast.AST]:
        """The way from one of these nodes to a differentiated value."""
        wanted = set(nodes)
        use = next((use for use in self.paths.uses if use.origin.node in wanted), None)
        return list(use.trail()) if use else [*self.autograd.backwards[:1]]


def frameworks_of(files: Iterable[SourceFile]) -> set[str]:
    return {name.partition(".")[0] for file in files for name, level in imported_names(file) if not level}
