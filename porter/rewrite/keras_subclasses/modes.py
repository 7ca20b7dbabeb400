"""Proves that a module's mode can stand for Keras's `training` flag."""

from __future__ import annotations

import ast
from dataclasses import dataclass

from porter.analysis.scopes import Scope
from porter.rewrite.code import is_simple, literal
from porter.rewrite.keras_subclasses.survey import Survey
from porter.rewrite.native_layers.arguments import Obstacle, located
from porter.rewrite.native_layers.running.values import Instance, leaves


@dataclass
class Switch:
    """A call from outside any layer. The port sets the mode on the line before."""

    call: ast.Call
    statement: ast.stmt
    flag: ast.expr
    reach: set[Scope]  # the classes whose mode it sets


def flag_reads(survey: Survey, scope: Scope) -> list[ast.Name]:
    """The mentions of the `training` parameter in a class's `call`."""
    method = survey.method(scope, survey.forward(scope))
    signature = survey.signature(scope, survey.forward(scope))
    if not (method and signature and "training" in signature.parameters):
        return []
    return [node for node in ast.walk(method) if isinstance(node, ast.Name) and node.id == "training"]


def check_flag(survey: Survey, scope: Scope) -> None:
    """A class's `training` must be false unless a caller says otherwise, and must stay as it came."""
    signature = survey.signature(scope, survey.forward(scope))
    parameter = signature.parameters.get("training") if signature else None
    if parameter and parameter.default and literal(parameter.default) not in (None, False):
        raise Obstacle(f"the default `training={ast.unparse(parameter.default)}` of {scope.name}")
    for node in flag_reads(survey, scope):
        own = survey.facts.scope_of(node).owner("training")
        if not isinstance(node.ctx, ast.Load) or (own and own.parent and not own.parent.is_class):
            raise Obstacle(f"the second binding of `training` on line {node.lineno}")
    if survey.uses_threads:
        raise Obstacle("threads, which would share a module's mode")
    if survey.is_keras(scope) and survey.method(scope, "__call__"):
        raise Obstacle(f"the `__call__` of {scope.name}")


def check_one_flag(survey: Survey) -> None:
    """In Keras 3 a layer's flag also holds for the later layers of the outermost call. So all must agree."""
    for call, pairs in survey.run.calls.items() if survey.facts.dialect.keras3 else ():
        flags = [keyword.value for keyword in call.keywords if keyword.arg in ("training", None)]
        for caller, callee in pairs:
            if caller is not None and isinstance(callee, Instance) and callee.is_layer:
                check_flag(survey, callee.scope)
            if isinstance(caller, Instance):
                check_flag(survey, caller.scope)
            handed = flag_reads(survey, caller.scope) if isinstance(caller, Instance) else []
            if caller is not None and any(flag not in handed for flag in flags):
                raise Obstacle(f"the flag of {located(call)}, which Keras 3 also gives to later layers")


def callers_of(survey: Survey, call: ast.Call) -> set[object]:
    return {caller for caller, _ in survey.run.calls.get(call, ())}


def check_follows(survey: Survey, call: ast.Call, flag: ast.expr | None) -> set[Scope]:
    """Prove that a call runs in the mode of the callee's holder, and return the holder's classes."""
    obstacle = Obstacle(f"the training mode of {located(call)}")
    pairs = survey.run.calls.get(call)
    if not pairs:
        raise obstacle
    for caller, callee in pairs:
        if not isinstance(caller, Instance):
            raise obstacle
        if not any(held is callee for value in caller.attributes.values() for held in leaves(value)):
            raise obstacle
        check_flag(survey, caller.scope)
        # Only Keras hands the flag on by itself.
        inherits = survey.is_keras(caller.scope) and (
            not isinstance(callee, Instance) or survey.is_keras(callee.scope)
        )
        if not (inherits if flag is None else flag in flag_reads(survey, caller.scope)):
            raise obstacle
    return {caller.scope for caller, _ in pairs}


def switch_for(survey: Survey, call: ast.Call, flag: ast.expr | None, reach: set[Scope]) -> Switch:
    facts = survey.facts
    outer = list(facts.ancestors(call))
    statement = next(node for node in outer if isinstance(node, ast.stmt))
    deferred = (ast.Lambda, ast.GeneratorExp, ast.Yield, ast.YieldFrom, ast.Await, ast.NamedExpr)
    inner = list(ast.walk(statement))
    flag = flag if flag is not None and literal(flag) is not None else ast.Constant(False)
    bound = {
        n.id
        for n in inner
        if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store) and _is_local(survey, n)
    }
    if (
        not isinstance(statement, (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.Return))
        or any(survey.method(scope, survey.forward(scope)) in outer for scope in survey.classes)
        or not (is_simple(call.func) and is_simple(flag))
        or any(isinstance(node, deferred) for node in inner)
        or any(isinstance(node, (ast.IfExp, ast.BoolOp)) for node in outer[: outer.index(statement)])
        or any(getattr(node, "id", None) in bound for part in (call.func, flag) for node in ast.walk(part))
    ):
        raise Obstacle(f"the training mode of {located(call)}, which cannot be set on the line before")
    return Switch(call, statement, flag, reach)


def _is_local(survey: Survey, name: ast.Name) -> bool:
    """Whether a name is bound by a comprehension."""
    return any(isinstance(outer, ast.comprehension) for outer in survey.facts.ancestors(name))


def check_undisturbed(survey: Survey, switch: Switch, switches: list[Switch]) -> None:
    """Nothing may set another mode between the line before and the call."""
    facts = survey.facts
    inner = list(ast.walk(switch.statement))
    repeats = any(isinstance(node, ast.comprehension) for node in inner)
    later = set() if repeats else set(facts.ancestors(switch.call))
    reached = set(facts.reached_from(node for node in inner if node not in later))
    for other in switches:
        near = other.statement is switch.statement or facts.scope_of(other.call) in reached
        differs = other.statement is not switch.statement or ast.dump(other.flag) != ast.dump(switch.flag)
        if near and differs and other.reach & switch.reach:
            raise Obstacle(f"the training mode of {located(switch.call)}, which another call changes")
