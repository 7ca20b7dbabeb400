"""Decides which layers and which classes of a program become the target's own modules."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from functools import partial

from porter.analysis.kinds import Instance, SupportObject, Unknown, Value, has, only, union
from porter.analysis.scopes import Scope
from porter.rewrite.code import argument
from porter.rewrite.keras_subclasses import modes
from porter.rewrite.keras_subclasses.classes import PlainClass, check_flag_uses, read_class
from porter.rewrite.keras_subclasses.members import Member, candidates, read_member
from porter.rewrite.keras_subclasses.owners import check_owners
from porter.rewrite.keras_subclasses.survey import Survey
from porter.rewrite.native_layers.arguments import Obstacle, located, may_act
from porter.rewrite.native_layers.proofs import check_weights
from porter.rewrite.program import Program

_NEED_BUILDING = ("summary", "built", "add_weight", "get_build_config")


@dataclass
class Plan:
    survey: Survey
    members: list[Member] = field(default_factory=list)
    classes: dict[Scope, PlainClass] = field(default_factory=dict)
    builds: list[ast.stmt] = field(default_factory=list)  # that have no weights left to make
    switches: list[modes.Switch] = field(default_factory=list)
    obstacles: dict[ast.AST, str] = field(
        default_factory=dict
    )  # by the class, or the call that makes a layer


def plan_subclasses(program: Program) -> Plan:
    plan = Plan(survey := Survey(program))
    found = {scope: candidates(survey, scope) for scope in survey.classes}
    plan.members = [member for members in found.values() for member in members if _is_exact(plan, member)]
    if not plan.members:
        return plan
    holders = {holder for member in plan.members for holder in survey.holders(member.owner)}
    for scope, members in found.items():
        try:
            for member in (member for member in members if member not in plan.members):
                raise Obstacle(f"its layer `self.{member.name}`")
            check_owners(survey, scope, has_weights=False)
            plan.classes[scope] = read_class(survey, scope, members)
        except Obstacle as obstacle:
            plan.obstacles[scope.node] = str(obstacle)
    while _demote_one(plan):
        pass
    for scope in (scope for scope in found if scope not in plan.classes):
        _keep_what_reads_better(plan, scope)
        plan.builds += _idle_builds(plan, scope)
        if scope not in holders:  # with none of the target's layers in it, it was never a candidate
            del plan.obstacles[scope.node]
    return plan


def takes(program: Program, call: ast.AST) -> bool:
    """Whether the layer or the Sequential that `call` makes becomes a module by this plan."""
    return any(member.call is call for member in program.cached(plan_subclasses).members)


def _is_exact(plan: Plan, member: Member) -> bool:
    survey = plan.survey
    try:
        read_member(survey, member)
        check_owners(survey, member.owner, member.has_weights)
        if member.has_weights:
            check_weights(survey.program, member.lists)
        if member.has("Dropout") or any(argument(call, 1, "training") for call in member.calls):
            modes.check_one_flag(survey)
        for call in member.calls if member.has("Dropout") else ():
            modes.check_follows(survey, call, argument(call, 1, "training"))
    except Obstacle as obstacle:
        plan.obstacles[member.call] = str(obstacle)
        return False
    return True


def _demote_one(plan: Plan) -> bool:
    """A class that stays a Keras class may take its neighbours along."""
    classes = list(plan.classes.values())
    flags = [binding.named.get("training") for plain in classes for binding in plain.calls.values()]
    flags += [argument(call, 1, "training") for member in plan.members for call in member.calls]
    plan.switches = []
    for check in (partial(_check_neighbours, set(filter(None, flags))), _find_switches, _check_switches):
        for plain in classes:
            try:
                check(plan, plain)
            except Obstacle as obstacle:
                plan.obstacles[plan.classes.pop(plain.scope).scope.node] = str(obstacle)
                return True
    return False


def _reach(classes: dict[Scope, PlainClass], plain: PlainClass) -> set[Scope]:
    """A class, and the plain classes inside it."""
    found, pending = {plain.scope}, [plain.scope]
    while pending:
        new = classes[pending.pop()].children.intersection(classes) - found
        found |= new
        pending += new
    return found


def _check_neighbours(handed_on: set[ast.AST], plan: Plan, plain: PlainClass) -> None:
    survey = plan.survey
    for scope, node in plain.needs.items():
        if scope not in plan.classes:
            raise Obstacle(f"{located(node)}, since {scope.name} stays a Keras class")
    holders = [holder for holder in survey.holders(plain.scope) if holder not in plan.classes]
    # Keras 3 lists a layer where it was appended, and the target where its list is.
    lists = [*plain.module_lists, *(member.statement.value for member in plain.members)]
    for holder in holders:
        if not survey.is_keras(holder):
            raise Obstacle(f"the tf.Module {holder.name}, which would not find its variables")
        if survey.facts.dialect.keras3 and any(isinstance(listed, ast.List) for listed in lists):
            raise Obstacle(f"the order in which {holder.name} lists its weights")
    has_layers = any(plan.classes[scope].members for scope in _reach(plan.classes, plain))
    if not has_layers and not any(plain.scope in other.children for other in plan.classes.values()):
        raise Obstacle("the lack of layers")
    check_flag_uses(survey, plain, handed_on)
    if modes.flag_reads(survey, plain.scope) or any(
        "training" in each.named for each in plain.calls.values()
    ):
        modes.check_one_flag(survey)


def _find_switches(plan: Plan, plain: PlainClass) -> None:
    survey, reach = plan.survey, _reach(plan.classes, plain)
    inner = [plan.classes[scope] for scope in reach]
    if not any(each.tests or any(member.has("Dropout") for member in each.members) for each in inner):
        return
    modes.check_flag(survey, plain.scope)
    for call, binding in plain.calls.items():
        flag = binding.named.get("training")
        if modes.callers_of(survey, call) == {None}:
            plan.switches.append(modes.switch_for(survey, call, flag, reach))
        elif not all(
            s in plan.classes or survey.is_keras(s) for s in modes.check_follows(survey, call, flag)
        ):
            raise Obstacle(f"the training mode of {located(call)}")


def _check_switches(plan: Plan, plain: PlainClass) -> None:
    for switch in (switch for switch in plan.switches if switch.call in plain.calls):
        modes.check_undisturbed(plan.survey, switch, plan.switches)


def _keep_what_reads_better(plan: Plan, scope: Scope) -> None:
    """Among many layers of the support code, a module that needs its own initialisation only stands out."""
    survey = plan.survey
    own = [member for member in plan.members if member.owner is scope]
    others = len(_keras_parts(plan, scope))
    for member in own:
        if not survey.is_keras(scope):
            plan.obstacles[member.call] = "its place in a tf.Module that is not a plain module"
        elif isinstance(member.statement.value, ast.List):
            plan.obstacles[member.call] = "its place in a list that grows, in a class that stays Keras's"
        elif others > sum(len(each.layers) for each in own) and member.has("Linear", "Embedding"):
            plan.obstacles[member.call] = (
                f"the {others} Keras layers beside it, among which it would read worse"
            )
        else:
            continue
        plan.members.remove(member)


def _held(plan: Plan, scope: Scope) -> Value:
    heap = plan.survey.facts.heap
    cells = heap.cells.items()
    return union(
        *(heap.leaves(v) for key, v in cells if isinstance(key, tuple) and key[:2] == ("attribute", scope))
    )


def _keras_parts(plan: Plan, scope: Scope) -> set[ast.AST | None]:
    """The calls that make the Keras layers that a class still holds."""
    sites = {
        kind.site for kind in only(_held(plan, scope), SupportObject) if kind.definition.inherits("Layer")
    }
    return sites - {member.call for member in plan.members}


def _idle_builds(plan: Plan, scope: Scope) -> list[ast.stmt]:
    """A model's `self.build(shape)` in `__init__`, if only modules are left in it."""
    survey, held = plan.survey, _held(plan, scope)
    init = survey.method(scope, "__init__")
    lazy = any(survey.forward(kind.scope) and kind.scope not in plan.classes for kind in only(held, Instance))
    if not init or lazy or _keras_parts(plan, scope) or has(held, Unknown) or survey.defines(scope, "build"):
        return []
    if survey.family(scope) != [scope] or any(node.attr in _NEED_BUILDING for node in survey.attributes):
        return []
    match last := init.body[-1]:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("self"), "build"), [shape], [])) if not may_act(shape):
            return [last] if any(member.owner is scope for member in plan.members) else []
    return []
