"""The edits that need no knowledge of the graph. Each kind is made everywhere at once."""

from __future__ import annotations

import ast

from porter.lift import calls, chains, lowering, moves, names
from porter.lift.effects import has_effect
from porter.lift.errors import Refusal, Restart, shown
from porter.lift.index import Index, is_load
from porter.lift.known import known
from porter.lift.model import Graph
from porter.lift.origins import assigned, made_by, origin, reaching
from porter.lift.text import walk

_CELL = "nn.rnn_cell."
_NAMED = "* reuse name"
_BOTH = "cell_fw cell_bw inputs"
# The name in a lifted program, the parameters, and those that are left out.
_RENAMED = {
    f"{_CELL}BasicRNNCell": ("PlainCell", f"num_units activation {_NAMED}", ""),
    f"{_CELL}GRUCell": (
        "GatedCell",
        f"num_units activation {_NAMED} kernel_initializer bias_initializer",
        "",
    ),
    f"{_CELL}BasicLSTMCell": (
        "MemoryCell",
        f"num_units forget_bias state_is_tuple activation {_NAMED}",
        "state_is_tuple",
    ),
    f"{_CELL}LSTMCell": (
        "MemoryCell",
        f"num_units {_NAMED} forget_bias state_is_tuple activation initializer cell_clip",
        "state_is_tuple",
    ),
    f"{_CELL}MultiRNNCell": ("CellStack", "cells state_is_tuple", "state_is_tuple"),
    f"{_CELL}DropoutWrapper": ("DropoutCell", "cell input_keep_prob output_keep_prob", ""),
    f"{_CELL}LSTMStateTuple": ("LSTMState", "c h", ""),
    "nn.dynamic_rnn": (
        "run_sequence",
        "cell inputs sequence_length initial_state dtype * time_major scope swap_memory",
        "dtype swap_memory",
    ),
    "nn.static_rnn": ("run_steps", "cell inputs initial_state dtype sequence_length scope", "dtype"),
    "nn.bidirectional_dynamic_rnn": (
        "run_both_ways",
        f"{_BOTH} sequence_length initial_state_fw initial_state_bw dtype * time_major scope",
        "dtype",
    ),
    "nn.static_bidirectional_rnn": (
        "run_steps_both_ways",
        f"{_BOTH} initial_state_fw initial_state_bw dtype sequence_length scope",
        "dtype",
    ),
    "distributions.Normal": ("Normal", "loc scale", ""),
    "distributions.Categorical": ("Categorical", "logits probs", ""),
    "distributions.Bernoulli": ("Bernoulli", "logits probs", ""),
}
_POSITIONAL = {"num_units", "cells", "cell", "cell_fw", "cell_bw", "inputs", "c", "h", "loc", "scale"}
_ELSEWHERE = {
    "summary.FileWriter", "summary.merge", "SparseTensorValue", "make_template",
    "distributions.kl_divergence", "data.Iterator.from_structure",
    "data.make_one_shot_iterator", "data.make_initializable_iterator",
    *calls.LAYER_CLASSES, *calls.REPEATERS,
}  # fmt: skip


def refuse_unknown_names(index: Index) -> None:
    for node in sorted(names.whole_names(index), key=lambda node: node.lineno):
        name = index.api(node)
        is_spelled_anew = name in lowering.FORMS or name in _RENAMED or name in _ELSEWHERE
        is_spelled_anew |= any(
            getattr(outer, "arg", "") == "shape_invariants" for outer in index.ancestors(node)
        )
        is_namespace = isinstance(index.parents[node], ast.Assign) and not index.row(node)
        if not (
            names.is_known(index, node)
            or is_spelled_anew
            or is_namespace
            or name.startswith("losses.Reduction.")
        ):
            raise Refusal(node, shown(node))


def spell_plainly(graph: Graph) -> None:
    index = graph.index
    calls.refuse_late_regularizers(graph)
    for edit in (
        _write_out_aliases,
        _write_out_properties,
        calls.spread_keywords,
        calls.name_functions,
        calls.write_out_layers,
        calls.write_out_pops,
        chains.break_chains,
        _rename_calls,
        _respell_methods,
        calls.name_optimizers,
    ):
        edit(graph)
        if any(source.is_edited for source in index.sources):
            raise Restart


def _write_out_aliases(graph: Graph) -> None:
    """`layers = tf.layers` and `conv = partial(tf.layers.conv2d, ...)` hide what a call does."""
    index = graph.index
    for statement in index.all(ast.Assign):
        target, value, extra = statement.targets[0], statement.value, []
        key, source = index.key(target), index.source_of[statement]
        if not (
            isinstance(target, ast.Name) and key and len(statement.targets) == len(index.stores(key)) == 1
        ):
            continue
        if isinstance(value, ast.Lambda) and any(
            index.api(n) or index.callee(n) for n in walk(value.body) if isinstance(n, ast.Call)
        ):
            body = [f"return {moves.bare(source.code(value.body), value.body)}"]
            source.rewrite(
                statement, moves.block(f"def {target.id}({ast.unparse(value.args)}):", body, source.unit)
            )
            return
        if (
            isinstance(value, ast.Call)
            and index.imported(value.func) == "functools.partial"
            and len(value.args) == 1
        ):
            value, extra = value.args[0], value.keywords  # type: ignore[attr-defined]
            is_fixed = all(len(index.stores(index.key(n))) < 2 for k in extra for n in walk(k))
            if not is_fixed or any(has_effect(index, k.value) or not k.arg for k in extra):
                continue
        is_hidden = index.api(value) and not (names.is_op(index, value) or names.is_harmless(index, value))
        if not moves.is_simple(value) or not (
            is_hidden or (extra and (index.api(value) or index.key(value) in index.definitions))
        ):
            continue
        for use in index.loads(key):
            call = index.parents[use]
            words = [n for part in (value, *extra) for n in walk(part) if isinstance(n, ast.Name)]
            if any(index.lookup(index.scope(use), n.id) != index.key(n) for n in words) or (
                extra and getattr(call, "func", None) is not use
            ):
                raise Refusal(use, f"`{target.id}`, another name for {shown(value)}")
            index.source_of[use].replace(use, index.code(value))
            if more := [index.code(k) for k in extra if k.arg not in [own.arg for own in call.keywords]]:  # type: ignore[attr-defined]
                if any(index.key(n) == key and n is not use for n in walk(call)):
                    moves.hoist(
                        index,
                        next(index.parents[n] for n in walk(call) if index.key(n) == key and n is not use),
                        "inputs",
                    )
                index.source_of[use].replace(call, moves.with_keywords(index, call, *more))  # type: ignore[arg-type]
        moves.remove(index, statement)
        return


def _write_out_properties(graph: Graph) -> None:
    index = graph.index
    for function in index.all(ast.FunctionDef):
        match function:
            case ast.FunctionDef(name, _, [ast.Return(ast.Attribute() as held)], [ast.Name("property")]):
                owner = index.class_of(function)
                is_graph = owner and any(
                    index.api(node) for node in walk(owner) if isinstance(node, ast.Call)
                )
                uses = [
                    node
                    for node in index.all(ast.Attribute)
                    if node.attr == name and not index.imported(node)
                ]
                is_seen = all(index.key(use) and is_load(use) for use in uses)
                if is_graph and is_seen and (index.key(held) or [0])[0] is owner:
                    for use in index.uses.get((owner, name), ()):
                        index.source_of[use].replace(use, f"{index.code(use.value)}.{held.attr}")  # type: ignore[attr-defined]
                    moves.remove(index, function)
            case ast.FunctionDef(name, _, body, [ast.Name("property")]) if any(
                index.api(n) for s in body for n in walk(s)
            ):
                uses = [
                    node
                    for node in index.all(ast.Attribute)
                    if node.attr == name and not index.imported(node)
                ]
                if all(
                    index.key(use) and is_load(use) or index.key(use.value) in index.mixed for use in uses
                ):
                    source = index.source_of[function]
                    source.rewrite(function, [source.code(function)], keep_comments=False)
                    for use in uses:  # a method, which can be written out at its calls
                        index.source_of[use].replace(use, f"{index.code(use)}()")


def _rename_calls(graph: Graph) -> None:
    index = graph.index
    for call in reversed(index.all(ast.Call)):  # inner calls first, so that an outer one holds their edits
        name, source = index.api(call), index.source_of[call]
        if name in lowering.FORMS and name not in lowering.IN_ORDER:
            source.replace(call, lowering.FORMS[name](graph, call))
        elif name in _RENAMED:
            source.replace(call, _renamed(graph, call))
        elif name in ("summary.FileWriter", "summary.merge"):
            source.replace(call.func, f"{index.tf(call)}.lifted.{name.rpartition('.')[2]}")
        elif name == "distributions.kl_divergence" and len(call.args) == 2:
            source.replace(call, f"{index.code(call.args[0])}.kl_divergence({index.code(call.args[1])})")
        elif name == "SparseTensorValue" and not any(
            n.attr in ("indices", "dense_shape") for n in index.all(ast.Attribute)
        ):
            given = names.arguments(call, "indices values dense_shape")
            source.replace(
                call, f"({', '.join(index.code(given[n]) for n in ('indices', 'values', 'dense_shape'))})"
            )
        elif name == "while_loop":  # eager code has no static shapes to keep
            for item in (item for item in call.keywords if item.arg == "shape_invariants"):
                source.drop_item(item)
        elif name == "variables_initializer" and ast.unparse(call).endswith("_variables())"):
            if (listed := index.api(call.args[0]) if call.args else "") in (
                "global_variables",
                "local_variables",
            ):
                source.replace(call, f"{index.tf(call)}.{listed}_initializer()")
        elif name == "make_template":
            _write_out_template(index, call)
        elif name == "data.Iterator.from_structure":
            source.replace(call, f"{index.tf(call)}.lifted.Batches()")
        elif name.endswith("_iterator") and len(call.args) == 1:
            source.replace(
                call,
                f"{moves.as_operand(call.args[0], index.code(call.args[0]))}.{name.rpartition('.')[2]}()",
            )
        elif name.startswith("data.Dataset.") and ".compat.v2." not in index.imported(call.func):
            source.replace(call.func, f"{index.tf(call)}.compat.v2.{name}")  # datasets that know no graph


def _write_out_template(index: Index, call: ast.Call) -> None:
    """A template calls its function in the scope that its first call opened."""
    given, statement, source = (
        names.arguments(call, "name_ func_", ""),
        index.statement(call),
        index.source_of[call],
    )
    function = index.definitions.get(index.key(given["func_"]))
    is_named = (
        isinstance(statement, ast.Assign)
        and statement.value is call
        and isinstance(statement.targets[0], ast.Name)
    )
    if not (
        is_named
        and isinstance(function, ast.FunctionDef)
        and isinstance(index.function(call), ast.Module)
        and statement in index.source_of[call].tree.body
    ):
        raise Refusal(call, "a template that is not a plain function's, or is not made at the top level")
    passed = ", ".join(parameter.arg for parameter in function.args.args)
    opened = (
        f"with {index.tf(call)}.variable_scope(None, "
        f"{index.code(given['name_'])}, template={statement.lineno}):"
    )
    body = moves.block(opened, [f"return {index.code(given['func_'])}({passed})"], source.unit)
    source.rewrite(
        statement,
        moves.block(
            f"def {index.code(statement.targets[0])}({ast.unparse(function.args)}):",  # type: ignore[attr-defined]
            body,
            source.unit,
        ),
    )


def _renamed(graph: Graph, call: ast.Call) -> str:
    index = graph.index
    new, order, left_out = _RENAMED[index.api(call)]
    given = names.arguments(call, order)
    if "state_is_tuple" in given and known(graph, given["state_is_tuple"]) is not True:
        raise Refusal(call, "a cell whose state is not a tuple")
    if new.endswith("Cell") and names.uses(index, "float64", "float16"):
        raise Refusal(call, "a cell in a program with several float dtypes")
    listed = [index.code(given[name]) for name in order.split() if name in _POSITIONAL]
    listed += [
        f"{n}={index.code(v)}" for n, v in given.items() if n not in _POSITIONAL and n not in left_out.split()
    ]
    listed += ['kind="basic_lstm_cell"'] * index.api(call).endswith("BasicLSTMCell")
    return f"{index.tf(call)}.lifted.{new}({', '.join(listed)})"


def _respell_methods(graph: Graph) -> None:
    index = graph.index
    for call in index.all(ast.Call):
        source, method, statement = index.source_of[call], names.method_name(call), index.statement(call)
        if index.imported(call.func) in ("builtins.dict", "builtins.list") and not (
            call.args or call.keywords
        ):
            if any(index.api(node) for node in walk(index.function(call))) and isinstance(
                index.parents[call], ast.Assign
            ):
                source.replace(call, "{}" if index.identifier(call.func) == "dict" else "[]")
        elif (
            method == "load"
            and isinstance(statement, ast.Expr)
            and not index.imported(call.func)
            and not index.callee(call)
        ):
            if len(call.args) + len(call.keywords) in (1, 2) and _may_be_variable(
                index, names.receiver(call)
            ):
                value = index.code(names.arguments(call, "value session")["value"])
                session = names.arguments(call, "value session").get("session")
                assigned = f"{index.code(names.receiver(call))}.assign({value})"
                source.replace(
                    call, f"{index.code(session)}.run({assigned})" if session else f"{assigned}.eval()"
                )
        elif method == "run" and (feed := _idle_feed(index, call)):
            source.drop_item(feed)
        elif method in ("initialized_value", "read_value") and not call.args:
            owner = index.code(names.receiver(call))
            source.replace(call, f"{index.tf(call)}.identity({owner})" if method == "read_value" else owner)
        elif method in ("get_collection", "add_to_collection") and made_by(index, names.receiver(call)) == {
            "get_default_graph"
        }:
            source.replace(call.func, f"{index.tf(call)}.{method}")
        elif (
            not index.imported(call.func)
            and names.is_optimizer(index.api(maker := origin(index, call.func)))
            and not isinstance(maker, ast.Call)
            and index.source_of[maker] is source
        ):
            source.replace(call.func, index.code(maker))
    for grown in index.all(ast.AugAssign):
        _append_one(index, grown)
    for loop in index.all(ast.For):
        _feed_state_whole(index, loop)


def _append_one(index: Index, statement: ast.AugAssign) -> None:
    """`outputs += [h]` is `outputs.append(h)`, where the name holds nothing but lists."""
    match statement:
        case ast.AugAssign(ast.Name() as target, ast.Add(), ast.List([item])):
            key, source = index.key(target), index.source_of[statement]
            others = [s for s in index.stores(key) if not isinstance(index.parents[s], ast.AugAssign)]
            is_list = others and all(isinstance(assigned(index, store), ast.List) for store in others)
            is_graph = any(map(index.api, walk(index.parents[statement])))
            if is_list and is_graph and not isinstance(item, ast.Starred) and not source.is_edited:
                source.replace(statement, f"{target.id}.append({index.code(item)})")


def _idle_feed(index: Index, call: ast.Call) -> ast.AST | None:
    """What an initializer is fed. A program in which a first value reads a placeholder is not lifted."""
    match [*call.args, *call.keywords]:
        case [fetch, ast.Dict(keys, values) | ast.keyword("feed_dict", ast.Dict(keys, values)) as feed]:
            is_idle = index.api(origin(index, fetch)) in names.INITIALIZERS and not index.callee(call)
            is_idle &= all(key and index.api(origin(index, key)) == "placeholder" for key in keys)
            return feed if is_idle and not any(has_effect(index, value) for value in values) else None
    return None


def _may_be_variable(index: Index, node: ast.expr) -> bool:
    key = index.key(node)
    return key not in index.instances and not (
        key and isinstance(reaching(index, key, node), ast.ExceptHandler)
    )


def _feed_state_whole(index: Index, loop: ast.For) -> None:
    """`for i, (c, h) in enumerate(first): feed[c] = state[i].c; feed[h] = state[i].h`."""
    match loop:
        case ast.For(
            ast.Tuple([ast.Name(i), ast.Tuple([ast.Name(c), ast.Name(h)])]),
            ast.Call(ast.Name("enumerate"), [first]),
            [ast.Assign([ast.Subscript(feed)], ast.Attribute(ast.Subscript(state))), _],
        ):
            to, of = ast.unparse(feed), ast.unparse(state)
            wanted = {f"{to}[{c}] = {of}[{i}].c", f"{to}[{h}] = {of}[{i}].h"}
            if set(map(ast.unparse, loop.body)) == wanted:
                index.source_of[loop].rewrite(loop, [f"{to}[{index.code(first)}] = {of}"])
