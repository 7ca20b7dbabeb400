"""Proves that a class uses nothing of Keras but calls, so that it can be a plain module."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field

from porter.analysis import kinds
from porter.analysis.classes import support_base
from porter.analysis.kinds import NONE, Class, Container, Instance, SupportObject, Tensor, Unknown, only
from porter.analysis.scopes import Scope
from porter.rewrite.code import arguments_of, is_simple
from porter.rewrite.keras_subclasses import modes
from porter.rewrite.keras_subclasses.members import Member
from porter.rewrite.keras_subclasses.owners import WEIGHT_LISTS, is_handed_over
from porter.rewrite.keras_subclasses.stacks import suits_module_list
from porter.rewrite.keras_subclasses.survey import Survey
from porter.rewrite.native_layers.arguments import Obstacle, located, may_act, quoted
from porter.rewrite.native_layers.running import values
from porter.tables.signatures import Binding, BindingError

_BASES = ("tf.keras.Model", "tf.keras.layers.Layer", "tf.Module")
# What nn.Module or nn.Layer needs for itself.
_RESERVED = {
    *("training", "train", "eval", "forward", "parameters", "named_parameters", "modules", "named_modules"),
    *("children", "named_children", "buffers", "named_buffers", "sublayers", "named_sublayers", "state_dict"),
    *("apply", "to", "type", "float", "double", "half", "bfloat16", "cpu", "cuda", "astype", "backward"),
    *("full_name", "extra_repr", "zero_grad", "clear_gradients", "create_parameter", "register_buffer"),
    *("_parameters", "_modules", "_sub_layers", "_buffers", "_dtype", "_built", "_helper", "_apply"),
    *("__setattr__", "__getattr__", "__new__"),
}


@dataclass
class PlainClass:
    scope: Scope
    members: list[Member]
    calls: dict[ast.Call, Binding] = field(default_factory=dict)
    lists: list[ast.Attribute] = field(default_factory=list)  # reads of its weights
    module_lists: list[ast.expr] = field(default_factory=list)  # the lists of modules that it holds
    builds: list[ast.stmt] = field(default_factory=list)
    stripped: dict[ast.Call, list[ast.expr]] = field(
        default_factory=dict
    )  # arguments for Keras's constructor
    dropped: list[ast.arg] = field(default_factory=list)  # parameters
    children: set[Scope] = field(default_factory=set)
    needs: dict[Scope, ast.AST] = field(default_factory=dict)  # other classes that must be plain, and where
    tests: list[ast.Name] = field(default_factory=list)  # of `training`


def read_class(survey: Survey, scope: Scope, members: list[Member]) -> PlainClass:
    """Check what a class does on its own. Whether its neighbours allow it is settled later."""
    plain = PlainClass(scope, members)
    _check_definition(survey, plain)
    _check_constructor(survey, plain)
    for node in survey.attributes:
        if isinstance(node.ctx, ast.Store) and Instance(scope) in survey.facts.value(node.value):
            _check_attribute(survey, plain, node)
    for use in survey.mentions(Instance(scope)):
        _check_use(survey, plain, use)
    called = (callee for pairs in survey.run.calls.values() for _, callee in pairs)
    if not members and not any(getattr(callee, "scope", None) is scope for callee in called):
        raise Obstacle("the lack of a call in this program")
    own_calls = {call for member in members for call in member.calls}
    for call, pairs in survey.run.calls.items():
        for caller, callee in pairs if call not in own_calls else ():
            if getattr(caller, "scope", None) is scope and isinstance(callee, values.Layer):
                raise Obstacle(f"the Keras layer in {located(call)}")
            if getattr(caller, "scope", None) is scope and callee.is_layer:
                plain.needs[callee.scope] = call
    return plain


def _check_definition(survey: Survey, plain: PlainClass) -> None:
    scope, node = plain.scope, plain.scope.node
    assert isinstance(node, ast.ClassDef)
    row = survey.facts.row(node.bases[0]) if len(node.bases) == 1 and not node.keywords else None
    if row is None or row.name not in _BASES or len(survey.family(scope)) > 1:
        raise Obstacle("inheritance from, or by, another class")
    if survey.facts.dialect.keras3 and not survey.is_keras(scope):
        raise Obstacle("tf.Module, which does not list the variables of Keras 3's layers")
    if node.decorator_list:
        raise Obstacle(f"the decorator {quoted(node.decorator_list[0])}")
    base = support_base(survey.facts, scope)
    of_keras = {*(base.members() if base else ()), "__call__"} - {"__init__", survey.forward(scope)}
    if names := scope.bound & (of_keras | _RESERVED):
        raise Obstacle(f"its own `{min(names)}`")
    forward = survey.method(scope, survey.forward(scope))
    if forward and (forward.args.vararg or forward.args.kwonlyargs or forward.args.posonlyargs):
        raise Obstacle(f"the parameters of its `{forward.name}`")
    for child in scope.children:
        if "with_name_scope" in child.decorators:
            raise Obstacle(f"the name scope of `{child.name}`")
    if forward:
        plain.dropped += [parameter for parameter in forward.args.args[2:] if parameter.arg == "training"]
        if forward.args.kwarg and _reads(forward, forward.args.kwarg.arg):
            raise Obstacle(f"the `**{forward.args.kwarg.arg}` of its `{forward.name}`")


def _reads(function: ast.FunctionDef, name: str) -> list[ast.Name]:
    return [node for node in ast.walk(function) if isinstance(node, ast.Name) and node.id == name]


def _check_constructor(survey: Survey, plain: PlainClass) -> None:
    init, signature = survey.method(plain.scope, "__init__"), survey.signature(plain.scope, "__init__")
    if init:
        body = init.body[1:] if ast.get_docstring(init) is not None else init.body
        first = next(
            (s for s in body if any(getattr(n, "id", "") in ("self", "super") for n in ast.walk(s))), init
        )
        match first:
            case ast.Expr(
                ast.Call(ast.Attribute(ast.Call(ast.Name("super")), "__init__"), [], keywords) as call
            ):
                rest = init.args.kwarg
                for keyword in keywords:
                    passes_rest = keyword.arg is None and rest and _reads(init, rest.arg) == [keyword.value]
                    if not (passes_rest or (keyword.arg == "name" and is_simple(keyword.value))):
                        raise Obstacle(f"the arguments of {located(call)}")
                    plain.dropped += [rest] if passes_rest and rest else []
                plain.stripped[call] = list(arguments_of(call))
            case _:
                raise Obstacle("an `__init__` that does not begin with a plain `super().__init__()`")
    for node in survey.mentions(Class(plain.scope)):
        made, parent = survey.facts.call_of(node), survey.facts.parents[node]
        if getattr(getattr(parent, "func", None), "id", "") in ("super", "isinstance"):
            continue
        if made is None or len(survey.facts.value(node)) > 1:
            raise Obstacle(f"the use of the class on line {node.lineno}")
        own = signature.parameters if signature else {}
        extra = [keyword for keyword in made.keywords if keyword.arg not in own]
        if init and not any(parameter is init.args.kwarg for parameter in plain.dropped):
            continue
        if (made.args and not init) or any(k.arg != "name" or may_act(k.value) for k in extra):
            raise Obstacle(f"the arguments of {located(made)}")
        plain.stripped[made] = [keyword.value for keyword in extra]


def _check_attribute(survey: Survey, plain: PlainClass, target: ast.Attribute) -> None:
    """The target tracks a module only if it is an attribute, or in a list of its own kind."""
    facts, statement = survey.facts, survey.facts.parents[target]
    if target.attr in _RESERVED | {"trainable"}:
        raise Obstacle(located(target))
    if any(member.statement is statement for member in plain.members):
        return
    value = getattr(statement, "value", None)
    stored = facts.value(value) if isinstance(statement, ast.Assign) and value else None
    stored = stored or facts.heap.peek(("attribute", plain.scope, target.attr))
    held = facts.heap.leaves(stored)
    for kind in held:
        if isinstance(kind, SupportObject) and kind.definition.inherits("Layer"):
            raise Obstacle(f"the Keras layer {located(target)}")
        is_state = isinstance(kind, SupportObject) and not kind.definition.inherits("Loss", "LossLogic")
        if is_state or isinstance(kind, Unknown) or (isinstance(kind, Tensor) and kind.variable):
            raise Obstacle(f"{located(target)}, which may hold variables")
    every = facts.heap.peek(("attribute", plain.scope, target.attr)) - NONE
    if survey.program.target == "paddle" and only(every, Tensor) and not kinds.is_all(every, Tensor):
        raise Obstacle(f"{located(target)}, since Paddle keeps an attribute to tensors once it has held one")
    classes = {kind.scope for kind in only(held, Instance) if survey.forward(kind.scope)}
    if not classes:
        return
    plain.children |= classes
    plain.needs |= dict.fromkeys(classes, target)
    in_init = facts.scope_of(target).name == "__init__" and facts.scope_of(target).parent is plain.scope
    if in_init and value and kinds.is_all(stored, Instance) and plain.scope not in classes:
        return
    flat = all(
        isinstance(kind, Container) and kind.type == "list" and facts.heap.contents(kind) == held
        for kind in stored
    )
    if not (in_init and flat and len(held) == len(classes) and isinstance(value, (ast.List, ast.ListComp))):
        raise Obstacle(f"the layers in {located(target)}")
    for node in survey.attributes:
        if (
            isinstance(node.ctx, ast.Load)
            and facts.value(node) & stored
            and not suits_module_list(survey, node)
        ):
            raise Obstacle(f"the use of the list {located(node)}")
    plain.module_lists.append(value)


def _check_use(survey: Survey, plain: PlainClass, node: ast.expr) -> None:
    facts, scope = survey.facts, plain.scope
    parent, value = facts.parents[node], facts.value(node) - NONE
    if call := is_handed_over(survey, node):
        raise Obstacle(f"{located(call)}, which is given the object")
    if not any(getattr(kind, "receiver", kind) == Instance(scope) for kind in value):
        return  # a list of them
    if call := facts.call_of(node):
        _check_call(survey, plain, call)
    elif isinstance(parent, ast.Attribute):
        inherited = not only(value, Instance)
        statement = facts.parents.get(facts.parents[parent])
        if facts.call_of(parent) in plain.stripped:
            return
        if parent.attr == "build" and not inherited and isinstance(statement, ast.Expr) and len(value) == 1:
            if any(map(may_act, arguments_of(statement.value))):  # type: ignore[arg-type]
                raise Obstacle(located(parent))
            plain.builds.append(statement)
        elif parent.attr in WEIGHT_LISTS and not inherited and not survey.defines(scope, parent.attr):
            plain.lists.append(parent)
        elif inherited or parent.attr == survey.forward(scope) or not survey.defines(scope, parent.attr):
            raise Obstacle(located(parent))
        else:
            return
    else:
        return
    # What may stand in its place must be spelled alike.
    if not all(isinstance(kind, Instance) and survey.forward(kind.scope) for kind in value):
        raise Obstacle(f"{located(node)}, which may be something else too")
    plain.needs |= {kind.scope: node for kind in only(value, Instance)}


def _check_call(survey: Survey, plain: PlainClass, call: ast.Call) -> None:
    facts, scope = survey.facts, plain.scope
    if any(tensor.node for given in arguments_of(call) for tensor in only(facts.leaves(given), Tensor)):
        raise Obstacle(f"the symbolic input of {located(call)}")
    signature = survey.signature(scope, survey.forward(scope))
    others = [keyword for keyword in call.keywords if keyword.arg != "training"]
    try:
        binding = signature.bind(ast.Call(call.func, call.args, others)) if signature else None
    except BindingError:
        binding = None
    if signature is None or binding is None or binding.unpacks or not call.args:
        raise Obstacle(f"the arguments of {located(call)}")
    binding.named |= {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg == "training"}
    flag = binding.named.get("training")
    places = {_place_of_flag(survey, kind.scope) for kind in only(facts.value(call.func), Instance)}
    if (
        (flag is not None and not is_simple(flag))
        or flag is call.args[0]
        or (len(places) > 1 and call.args[1:])
    ):
        raise Obstacle(f"the arguments of {located(call)}")
    plain.calls[call] = binding


def _place_of_flag(survey: Survey, scope: Scope) -> int | None:
    signature = survey.signature(scope, survey.forward(scope))
    return (
        signature.positional.index("training") if signature and "training" in signature.positional else None
    )


def check_flag_uses(survey: Survey, plain: PlainClass, handed_on: set[ast.AST]) -> None:
    """`training` may be handed on, which the port leaves out, or tested, which becomes `self.training`."""
    plain.tests = [node for node in modes.flag_reads(survey, plain.scope) if node not in handed_on]
    for node in plain.tests:
        if not _is_only_tested(survey, node):
            raise Obstacle(f"the use of `training` on line {node.lineno}")


def _is_only_tested(survey: Survey, node: ast.AST) -> bool:
    match parent := survey.facts.parents[node]:
        case ast.If(test) | ast.IfExp(test):
            return test is node
        case ast.UnaryOp(ast.Not()):
            return True
        case ast.BoolOp():
            return _is_only_tested(survey, parent)
    return False
