"""The `with` blocks of a graph: scopes, control dependencies, sessions and graphs. A port has none."""

from __future__ import annotations

import ast
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, Any

from porter.lift import moves, names
from porter.lift.effects import effects_of, has_effect
from porter.lift.errors import Refusal, shown
from porter.lift.index import Key
from porter.lift.known import find, known, known_text
from porter.lift.scopes import Scope
from porter.lift.text import walk

if TYPE_CHECKING:
    from porter.lift.building import Builder
    from porter.lift.lifetimes import Lifetimes

_BLOCKS = {*names.SCOPES, "control_dependencies", "contrib.layers.arg_scope"}


class Blocks:
    def __init__(self, builder: Builder, lifetimes: Lifetimes) -> None:
        self.builder, self.lifetimes, self.graph, self.index = (
            builder,
            lifetimes,
            builder.graph,
            builder.index,
        )
        self._templates: dict[object, Scope] = {}
        self._scopes: dict[Key | None, Scope | str | None] = {}  # what `as` has named

    def enter(self, block: ast.With, stack: ExitStack, is_repeated: bool = False) -> None:
        for item in block.items:
            made, name = item.context_expr, self.index.api(item.context_expr)
            if self.lifetimes.sessions.is_plumbing(made):
                if not is_repeated:
                    stack.enter_context(self.lifetimes.opened(made, block))
            elif name in _BLOCKS and isinstance(made, ast.Call):
                self.spell_names(made)
                self._scopes[self.index.key(item.optional_vars)] = self._open(name, made, stack)
                self.graph.accounted.add(item)
            elif names.method_name(made) == "device" and self.lifetimes.sessions.is_plumbing(
                names.receiver(made)
            ):
                moves.replace(self.index, made.func, f"{self.index.tf(made)}.device")  # type: ignore[attr-defined]
        self._scopes.pop(None, None)

    def _open(self, name: str, call: ast.Call, stack: ExitStack) -> Scope | str | None:
        graph, scopes = self.graph, self.graph.built.names
        if name == "name_scope":
            given = names.arguments(call, "name default_name values")
            label = known(graph, given["name"]) if "name" in given else None
            return stack.enter_context(
                scopes.name_scope(
                    known(graph, given["default_name"])
                    if label is None and "default_name" in given
                    else label
                )
            )
        if name == "variable_scope":
            given = names.arguments(
                call,
                "name_or_scope default_name values initializer regularizer * reuse template",
                "use_resource",
            )
            node = given.get("name_or_scope")
            label = self.scope_of(node) or (known(graph, node) if node else None)
            defaults = {
                setting: given[setting] for setting in ("initializer", "regularizer") if setting in given
            }
            for setting, value in defaults.items():
                if has_effect(self.index, value):
                    moves.hoist(self.index, value, setting)
            template = (graph.built, moves.constant(given["template"])) if "template" in given else None
            label = self._templates.get(template, label)
            scope = stack.enter_context(
                scopes.variable_scope(label, known(graph, given.get("default_name")), defaults)  # type: ignore[arg-type]
            )
            return self._templates.setdefault(template, scope) if template else scope
        if name == "control_dependencies":
            listed = names.arguments(call, "control_inputs").get("control_inputs")
            stack.callback(setattr, graph, "awaited", graph.awaited)
            self.builder.simplifier.look_up(call)
            graph.awaited = graph.awaited + self.builder.updates.awaited([listed]) if listed else []
        elif name != "device":
            functions = (
                call.args[0].elts if len(call.args) == 1 and isinstance(call.args[0], ast.List) else None
            )
            if (
                functions is None
                or not all(map(self.index.api, functions))
                or any(not k.arg or has_effect(self.index, k) for k in call.keywords)
            ):
                raise Refusal(call, f"the arguments of {shown(call.func)}")
            graph.argument_scopes.append(
                ({*map(self.index.api, functions)}, {str(k.arg): k.value for k in call.keywords})
            )
            stack.callback(graph.argument_scopes.pop)
        return None

    def scope_of(self, node: ast.AST | None) -> Scope | None:
        if self.index.api(node) == "get_variable_scope":
            return self.graph.built.names.scope
        key = self.index.key(node)
        found = self._scopes.get(key) if key else None
        return found if isinstance(found, Scope) else None

    def only_names(self, statement: ast.stmt) -> bool:
        """In a program that runs, a variable is shared just if it exists. So `reuse` tells nothing."""
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(scope, "reuse_variables"), [])) if self.scope_of(
                scope
            ) or self._is_inner(scope):
                pass
            case ast.If(
                test, [ast.Expr(ast.Call(ast.Attribute(_, "reuse_variables"))) as inner], [] | [ast.Assert()]
            ):
                if has_effect(self.index, test) or not self.only_names(inner):
                    return False
            case ast.Assign([target], value) if self.index.api(
                value
            ) == "get_variable_scope" and self.index.key(target):
                self._scopes[self.index.key(target)] = self.graph.built.names.scope
            case _:
                return False
        self.graph.drop(statement)
        return True

    def _is_inner(self, scope: ast.AST) -> bool:
        return any(
            self.index.api(value) == "variable_scope" for value in self.index.values_of(self.index.key(scope))
        )

    def spell_names(self, root: ast.AST) -> None:
        """Write out what code asks of a scope, and note the tensors that it asks for by name."""
        index, graph = self.index, self.graph
        for node in walk(root):
            if not isinstance(node, (ast.Name, ast.Attribute, ast.Call)) or index.imported(node):
                continue
            text: Any = None
            if isinstance(node, ast.Attribute) and (scope := self.scope_of(node.value)):
                if node.attr in ("trainable_variables", "global_variables") and scope.name:
                    moves.replace(
                        index, index.parents[node], f'{index.tf(node)}.{node.attr}("{scope.name}/")'
                    )
                text = scope.name if node.attr == "name" else None
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and self._scopes:
                text = self._scopes.get(index.key(node))
            elif names.method_name(node) == "get_tensor_by_name" and self.lifetimes.sessions.is_plumbing(
                names.receiver(node)
            ):
                graph.resolved[node] = self.named(node, known_text(graph, node.args[0]))  # type: ignore[union-attr]
            elif (
                isinstance(node, ast.Attribute) and node.attr == "name" and (value := find(graph, node.value))
            ):
                text = value.name and not value.holding and f"{value.name}:0"
            if isinstance(text, str):
                moves.replace(index, node, f'"{text}"')

    def named(self, node: ast.AST, name: str | None) -> Any:
        if not (name and name.endswith(":0") and (value := self.graph.built.named.get(name[:-2]))):
            raise Refusal(node, f"{shown(node)}, a name that no tensor is seen to have")
        return value

    def name_op(self, statement: ast.stmt) -> None:
        """Note the name of the op that a statement makes."""
        index, graph, call = self.index, self.graph, getattr(statement, "value", None)
        name = index.api(call)
        if not isinstance(call, ast.Call) or not name or name in names.MAKERS:
            return
        if name in ("lifted.scalar", "lifted.histogram", "lifted.image"):
            graph.built.names.claim(str(known(graph, call.args[0])))
        label = names.keyword(call, "name") or (
            call.args[2] if name in names.PLACEHOLDERS and call.args[2:] else None
        )
        if label and (text := known_text(graph, label)) and (full := graph.built.names.unique(text)):
            value = find(graph, statement.targets[0]) if isinstance(statement, ast.Assign) else None
            if isinstance(statement, ast.Expr):
                moves.replace(
                    index,
                    call,
                    f"{index.fresh(names.identifier_for(text), index.function(call))} = {index.code(call)}",
                )
            if (
                value
                and value.form == "tensor"
                and (name in names.PLACEHOLDERS or names.gives_one_tensor(name))
            ):
                value.name, graph.built.named[full] = full, value


def plan_unwrapping(builder: Builder, lifetimes: Lifetimes) -> None:
    """Plan to take away the blocks that only name nodes, or hold a session."""
    index, graph, sessions = builder.index, builder.graph, lifetimes.sessions
    for block in sorted(index.all(ast.With), key=lambda block: -block.col_offset):
        gone = []
        for item in block.items:
            made = item.context_expr
            if not (index.api(made) in names.SCOPES or item in graph.accounted or sessions.is_plumbing(made)):
                continue
            if index.api(made) == "variable_scope" and item not in graph.accounted:
                names.arguments(made, "name_or_scope default_name values * reuse template")  # type: ignore[arg-type]
            key = index.key(item.optional_vars)
            for use in index.loads(key) if key and key not in sessions.keys else ():
                if not any(
                    outer in graph.removed or isinstance(outer, ast.withitem)
                    for outer in index.ancestors(use)
                ):
                    raise Refusal(use, f"a use of the scope `{key[1]}`")  # type: ignore[index]
            given = [*getattr(made, "args", ()), *(k.value for k in getattr(made, "keywords", ()))]
            impure = effects_of(graph, made, [part for part in given if isinstance(part, ast.Name)]).impure
            if any(not index.api(node) for node in impure if not sessions.is_plumbing(node)):
                raise Refusal(made, f"{shown(made)}, whose arguments have an effect")
            graph.accounted.add(item)
            gone.append(item)
        if len(gone) == len(block.items):
            graph.unwrapped.append(block)
        else:
            graph.edits += [partial(index.source_of[block].drop_item, _extent(item)) for item in gone]


def _extent(item: ast.withitem) -> ast.AST:
    """A stand-in for an item of a `with`, which has no position of its own."""
    extent, last = ast.copy_location(ast.Pass(), item.context_expr), item.optional_vars or item.context_expr
    extent.end_lineno, extent.end_col_offset = last.end_lineno, last.end_col_offset
    return extent
