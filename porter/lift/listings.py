"""What a program looks up in its graph: variables, collections, summaries, and all that a Saver keeps."""

from __future__ import annotations

import ast
import re
from functools import partial

from porter.lift import moves, names, unrolling
from porter.lift.errors import Refusal, Restart, shown
from porter.lift.known import Thing, find, known, known_text, listing, verdict
from porter.lift.model import Graph, Kind, Trainer, Value
from porter.lift.origins import reaching
from porter.lift.text import walk, wrapped
from porter.lift.variables import spell, spelling

_OF_VARIABLES = {"trainable_variables", "variables", "local_variables"}
_FILLED_BY_OTHERS = re.compile(r"\w*variables|global_step|iterators|\w*context|queue_runners|savers|train_op")
_KEYS = {"GLOBAL_VARIABLES": "variables", "METRIC_VARIABLES": "local_variables"}
_SPREAD = {"tensor": "{}", "list": "*{}", "dict": "*{}.values()"}


def collection_key(graph: Graph, node: ast.expr) -> str:
    if (name := graph.index.api(node)).startswith("GraphKeys."):
        return _KEYS.get(name := name.rpartition(".")[2], name.lower())
    if (text := known_text(graph, node)) is None:
        raise Refusal(node, f"the collection {shown(node)}, whose name is not known")
    return text


def collect(graph: Graph, call: ast.Call) -> None:
    given = names.arguments(call, "name value", "")
    key = collection_key(graph, given["name"])
    if _FILLED_BY_OTHERS.fullmatch(key):
        raise Refusal(call, "an addition to one of TensorFlow's own collections")
    if (value := find(graph, given["value"])) is None:
        moves.hoist(
            graph.index, given["value"], "penalty" if "loss" in key else f"{names.identifier_for(key)}_item"
        )
    graph.built.collections.setdefault(key, []).append((value, graph.built.names.op_scope))


def _wanted(graph: Graph, call: ast.Call) -> tuple[str, ast.expr | None]:
    """The collection that a call reads, and the scope within it."""
    name = graph.index.api(call)
    if name == "get_collection":
        given = names.arguments(call, "key scope")
        return collection_key(graph, given["key"]), given.get("scope")
    if name == "summary.merge_all":
        return "summaries", names.arguments(call, "* scope").get("scope")
    key = name.removeprefix("losses.get_").replace("global_", "")
    return key, names.arguments(call, "scope").get("scope")


def _matching(graph: Graph, scope: ast.expr | None, found: list[tuple[Value, str | None]]) -> list[Value]:
    pattern = None if scope is None else known(graph, scope)
    if pattern is None:
        return [value for value, _ in found]
    if not isinstance(pattern, str) or any(name is None for _, name in found):
        raise Refusal(scope, "a search by a name that is not known")
    return [value for value, name in found if re.match(pattern, str(name))]


def look_up(graph: Graph, statement: ast.AST) -> None:
    """Resolve the searches in a statement. Variables are spelled out, and other values noted."""
    index = graph.index
    if not names.uses(index, *names.LISTINGS):
        return
    for call in (n for n in walk(statement) if isinstance(n, ast.Call) and index.api(n) in names.LISTINGS):
        for outer in index.ancestors(call):
            if isinstance(outer, (ast.ListComp, ast.DictComp, ast.GeneratorExp)) and any(
                (index.key(node) or (None,))[0] is outer for node in walk(call)
            ):
                unrolling.unroll_comprehension(graph, outer)  # each round searches for something else
        if index.api(call) == "train.get_global_step":
            if "global_step" not in graph.built.named:
                raise Refusal(call, "a global step that is not seen to be made")
            moves.replace(index, call, spell(graph, graph.built.named["global_step"], call))
        key, scope = _wanted(graph, call)
        if key in _OF_VARIABLES:
            _list_variables(graph, call, key, scope)
            continue
        if _FILLED_BY_OTHERS.fullmatch(key):
            raise Refusal(call, f"TensorFlow's collection {key!r}")
        found = _matching(graph, scope, graph.built.collections.get(key, []))
        if index.api(call) == "summary.merge_all":
            tf = index.tf(call)
            moves.replace(
                index,
                call,
                f'{tf}.lifted.merge({tf}.get_collection("summaries"))'
                if found and not scope
                else "None"
                if not found
                else _refuse(call),
            )
        if found and all(value.kind is Kind.VARIABLE for value in found):
            moves.replace(index, call, listed(graph, found, call))
        graph.resolved[call] = listing(Kind.GROUP, call, found)


def _refuse(call: ast.Call) -> str:
    raise Refusal(call, f"the arguments of {shown(call.func)}")


def _list_variables(graph: Graph, call: ast.Call, key: str, scope: ast.expr | None) -> None:
    index, built, parent = graph.index, graph.built, graph.index.parents[call]
    owner = index.parents[parent] if isinstance(parent, ast.keyword) else parent
    if key == "variables" and not scope and index.api(owner) == "train.Saver":
        moves.replace(index, call, "None")
    function = index.function(call)
    if function not in graph.functions and len(index.calls.get(function, ())) > 1:
        makers = (c for c in index.all(ast.Call) if index.api(c) in names.MAKERS | names.LAYERS | names.CELLS)
        if not all(
            graph.is_accounted(maker) or not index.calls.get(index.function(maker), [0]) for maker in makers
        ):
            raise Refusal(
                call, f"{shown(call.func)}, in a function that is called before all variables are made"
            )
    found = [v for v in built.variables if v.is_local == (key == "local_variables")]
    found = [v for v in found if v.trainable or key != "trainable_variables"]
    for trainer in reversed(built.trainers) if key == "variables" else ():
        at = sum(variable in found for variable in built.variables[: trainer.position])
        found[at:at] = _state_of(graph, trainer)
    if any(variable.form != "tensor" for variable in found) and len(found) > 1:
        raise Refusal(call, f"{shown(call.func)}, in a program that makes variables in a loop")
    chosen = _matching(graph, scope, [(v, v.name and f"{v.name}:0") for v in found])
    if any(variable.kind is Kind.HIDDEN for variable in chosen):
        loop = index.parents.get(call)
        whole = index.parents[loop] if isinstance(loop, ast.comprehension) and loop.ifs else None
        match loop:
            case ast.For(target, _, [ast.If(test, _, [])], []) if _is_private(graph, loop):
                chosen = _filtered(graph, target, [test], chosen)
            case ast.comprehension(target, _, [_, *_] as tests):
                chosen = _filtered(graph, target, tests, chosen)
                if isinstance(whole, ast.ListComp) and ast.unparse(whole.elt) == ast.unparse(target):
                    call = whole if len(whole.generators) == 1 else call  # type: ignore[assignment]
            case _:
                raise Refusal(call, "a list of all variables, which holds an optimizer's state too")
    moves.replace(index, call, listed(graph, chosen, call))


def _is_private(graph: Graph, loop: ast.For) -> bool:
    """Whether nothing after a loop sees the item of its last round."""
    index, key = graph.index, graph.index.key(loop.target)
    return key is not None and all(
        index.is_inside(use, loop) or reaching(index, key, use) not in (None, loop.target)
        for use in index.loads(key)
    )


def _filtered(graph: Graph, target: ast.expr, tests: list[ast.expr], variables: list[Value]) -> list[Value]:
    kept = []
    for variable in variables:
        thing = {graph.index.key(target): Thing(name=variable.name and f"{variable.name}:0")}
        choices = [verdict(graph, test, thing) for test in tests]  # type: ignore[arg-type]
        if None in choices or (all(choices) and variable.kind is Kind.HIDDEN):
            raise Refusal(target, "a list of all variables, which holds an optimizer's state too")
        kept += [variable] * all(choices)
    return kept


def _state_of(graph: Graph, trainer: Trainer) -> list[Value]:
    """Stand-ins that have the names of an optimizer's state, or at least their beginnings."""
    made = trainer.optimizer.node
    kind = graph.index.api(made).removeprefix("train.").removesuffix("Optimizer")
    if kind == "GradientDescent":
        return []
    title = known_text(graph, names.keyword(made, "name") or ast.Constant(kind)) if kind else None  # type: ignore[arg-type]
    is_sure = title and trainer.scope is not None and trainer.op_scope is not None
    labels = [f"{trainer.op_scope}beta1_power", f"{trainer.op_scope}beta2_power"] * (kind == "Adam")
    slots = [f"{title}{number}" for number in ("", "_1", "_2", "_3")]  # as many as there may be
    labels += [v.name and f"{trainer.scope}{v.name}/{slot}" for v in trainer.variables for slot in slots]  # type: ignore[misc]
    return [Value(Kind.HIDDEN, (made, "state"), made, name=label if is_sure else None) for label in labels]


def listed(graph: Graph, variables: list[Value], place: ast.AST) -> str:
    items = [_SPREAD[variable.form].format(spell(graph, variable, place)) for variable in variables]
    if len(variables) == 1 and variables[0].form != "tensor":
        return f"list({items[0][1:]})"
    return wrapped("[", items, "]", graph.index.statement(place).col_offset + 12)


def make_saver(graph: Graph, call: ast.Call) -> None:
    index, built, source = graph.index, graph.built, graph.index.source_of[call]
    kept = "max_to_keep keep_checkpoint_every_n_hours pad_step_number"
    given = names.arguments(call, f"var_list * {kept}", "name write_version save_relative_paths")
    chosen, trainers = given.pop("var_list", None), []
    if isinstance(chosen, (ast.ListComp, ast.DictComp)):
        unrolling.unroll_comprehension(graph, chosen)
    if chosen is None:
        variables, trainers = [v for v in built.variables if not v.is_local], built.trainers
    elif names.method_name(chosen) == "variables_to_restore":
        raise Refusal(chosen, shown(chosen))
    elif isinstance(chosen, ast.Dict) or getattr(find(graph, chosen), "container", "") == "dict":
        variables = []
    else:
        whole = find(graph, chosen)
        parts = (
            [find(graph, part) for part in chosen.elts]
            if isinstance(chosen, ast.List)
            else [*(whole and whole.items or {0: None}).values()]  # type: ignore[dict-item]
        )
        variables = [part for part in parts if part and part.kind is Kind.VARIABLE]
        if len(variables) < len(parts):
            raise Refusal(chosen, f"a Saver of {shown(chosen)}, whose variables are not known")
    if unnamed := next((v for v in variables if not v.name), None):
        raise Refusal(unnamed.node, "a variable whose name is not known, in a program with a Saver")
    entries = [f'"{variable.name}": {spell(graph, variable, call)}' for variable in variables]
    column = index.statement(call).col_offset + 30
    listing_text = index.code(chosen) if chosen and not variables else wrapped("{", entries, "}", column)
    settings = [f"{name}={index.code(value)}" for name, value in given.items()]
    text = f"{index.tf(call)}.lifted.Saver({', '.join([listing_text, *settings])})"
    for trainer in trainers:
        if trainer.scope is None or trainer.op_scope is None:
            raise Refusal(call, "an optimizer in a scope whose name is not known, in a program with a Saver")
        scopes = [f'{k}="{v}"' for k, v in (("scope", trainer.scope), ("op_scope", trainer.op_scope)) if v]
        text += _with_state(graph, trainer, call, scopes)
    built.savers.append((len(built.variables), len(trainers)) if chosen is None else (0, 0))
    graph.accounted.add(call)
    graph.edits.append(partial(source.replace, call, text))


def _with_state(graph: Graph, trainer: Trainer, place: ast.AST, more: list[str]) -> str:
    if graph.index.api(trainer.optimizer.node) == "train.GradientDescentOptimizer":
        return ""
    same = (v for v in graph.values.values() if v.items and list(v.items.values()) == trainer.variables)
    variables = next(
        filter(
            None,
            (spelling(graph, v, place) for v in same if v.kind is Kind.VARIABLE and v.container != "dict"),
        ),
        None,
    )
    given = [
        spell(graph, trainer.optimizer, place),
        variables or listed(graph, trainer.variables, place),
        *more,
    ]
    return f".with_state({', '.join(given)})"


def first_values(graph: Graph, place: ast.AST) -> str:
    """The code that remembers all that an initializer sets."""
    variables = [variable for variable in graph.built.variables if not variable.is_local]
    if drawn := next((variable for variable in variables if variable.is_random), None):
        raise Refusal(drawn.node, "a random variable, in a graph whose initializer runs twice")
    text = f"{graph.index.tf(place)}.lifted.FirstValues({listed(graph, variables, place)})"
    return text + "".join(_with_state(graph, trainer, place, []) for trainer in graph.built.trainers)


def lower_summary(graph: Graph, call: ast.Call) -> None:
    index, statement, source = graph.index, graph.index.statement(call), graph.index.source_of[call]
    kind, tf = index.api(call).rpartition(".")[2], index.tf(call)
    given = names.arguments(
        call,
        "name values" if kind == "histogram" else "name tensor max_outputs"[: 23 if kind == "image" else 11],
        "",
    )
    label = known_text(graph, given.pop("name"))
    tag = graph.built.names.unique(label and re.sub(r"[^-/\w.]", "_", label).lstrip("/"))
    if tag is None:
        raise Refusal(call, "a summary whose name is not known")
    if getattr(statement, "value", None) is not call:
        moves.hoist(index, call, names.identifier_for(f"{label}_summary"))
    if isinstance(statement, ast.Assign):
        name = index.code(statement.targets[0])
    else:
        name = index.fresh(names.identifier_for(f"{label}_summary"), index.function(call))
    made = f'{name} = {tf}.lifted.{kind}("{tag}", {", ".join(map(index.code, given.values()))})'
    source.rewrite(statement, [made, f'{tf}.add_to_collection("summaries", {name})'])
    raise Restart
