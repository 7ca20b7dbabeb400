"""Calls of TensorFlow's names, and the names themselves where they are used as values."""

from __future__ import annotations

import ast
import difflib

from porter.analysis import Reference
from porter.analysis.kinds import Tensor, Unknown, has, only
from porter.rewrite.code import NotLiteral, arguments_of, is_source, literal
from porter.rewrite.context import Rewrite, SupportReference
from porter.rewrite.forms import native_form, support_call
from porter.rewrite.rules import Turn, rule
from porter.rewrite.selections import may_be_empty
from porter.tables import Row, Signature
from porter.tables.signatures import Binding, BindingError

_EXTREMES = ("reduce_max", "reduce_min")


def shown(name: str) -> str:
    return name.replace("tf.compat.v1.contrib", "tf.contrib")


@rule(ast.Call, turn=Turn.AROUND)
def defer_on_symbolic_tensors(rewrite: Rewrite, node: ast.Call) -> None:
    row = rewrite.facts.row(node)
    if row is None or rewrite.defers or not rewrite.facts.has_nodes:
        return
    support = rewrite.facts.support(row)
    if support and (isinstance(support.node, ast.ClassDef) or ".keras.layers" in support.module.name):
        return
    for argument in arguments_of(node):
        leaves = rewrite.facts.leaves(argument)
        rewrite.defers |= any(t.node for t in only(leaves, Tensor)) or (
            has(leaves, Unknown) and has(rewrite.facts.leaves(node), Tensor)
        )


@rule(ast.Call, turn=Turn.GENERAL)
def api_call(rewrite: Rewrite, node: ast.Call) -> ast.expr | None:
    row = rewrite.facts.row(node)
    if row is None or row.unsupported or not (row.native or row.support):
        return None
    name = shown(rewrite.facts.references[node.func].name)
    try:
        made = _ported_call(rewrite, row, node)
    except BindingError as error:
        message = f"{name} {error}; port this call by hand, or give it a row with --mappings"
        rewrite.edits.expressions[node.func] = placeholder = rewrite.unported(node, name, message)
        rewrite.wrap(node.func, lambda _: placeholder)
        return None
    count(rewrite, node, row)
    made = _without_needless_list(rewrite, node, made)
    if isinstance(made, ast.Call):
        rewrite.edits.layouts[made] = node
    return _named(rewrite, node, made)


def _without_needless_list(rewrite: Rewrite, node: ast.Call, made: ast.expr) -> ast.expr:
    """Where TensorFlow gives a list, torch's tuple serves if it is unpacked or looped over at once."""
    parent = rewrite.parent(node)
    unpacked = isinstance(parent, ast.Assign) and all(
        isinstance(t, (ast.Tuple, ast.List)) for t in parent.targets
    )
    if isinstance(made, ast.Call) and getattr(made.func, "id", "") == "list" and not is_source(made):
        return made.args[0] if unpacked or isinstance(parent, (ast.For, ast.comprehension)) else made
    return made


def count(rewrite: Rewrite, node: ast.AST, row: Row) -> None:
    rewrite.converted += 1
    if row.note:
        rewrite.note(node, row.name, row.note)


def _ported_call(rewrite: Rewrite, row: Row, node: ast.Call) -> ast.expr:
    if row.by_position is not None and len(node.args) > row.by_position:
        raise BindingError(
            f"is ported with at most {row.by_position} positional arguments, so name the others"
        )
    signature = rewrite.facts.signature(row)
    if signature is None:
        assert row.support
        return ast.Call(
            SupportReference(row.support), node.args, [ast.keyword(k.arg, k.value) for k in node.keywords]
        )
    binding = signature.bind(node, row.renamed)
    reduced = binding.named.get("input_tensor") if row.name.endswith(_EXTREMES) else None
    refuses_empty = reduced and may_be_empty(rewrite.program, reduced)
    if not refuses_empty and (made := native_form(rewrite, row, binding)) is not None:
        return made
    if row.support:
        return support_call(rewrite, row, node, signature, binding)
    if binding.unpacks and (function := _as_lambda(rewrite, row, signature, everything=True)):
        return ast.Call(function, node.args, [ast.keyword(k.arg, k.value) for k in node.keywords])
    raise BindingError(f"has no exact form on {rewrite.target} for these arguments")


def _named(rewrite: Rewrite, node: ast.Call, made: ast.expr) -> ast.expr:
    """Keep a node's name where the program finds tensors by name."""
    name = next((keyword.value for keyword in node.keywords if keyword.arg == "name"), None)
    if name is None or not rewrite.facts.dialect.graph or not rewrite.program.looks_up_names:
        return made
    passed = isinstance(made, ast.Call) and name in arguments_of(made)
    return (
        made
        if passed or not has(rewrite.value(node), Tensor)
        else rewrite.ps("plain.graph.ops.named", made, name)
    )


@rule(ast.Expr)
def call_without_effect(rewrite: Rewrite, node: ast.Expr) -> None:
    row = rewrite.facts.row(node.value) if isinstance(node.value, ast.Call) else None
    if row and row.signature and any(literal(form.code.get(rewrite.target)) is None for form in row.native):
        try:
            made = native_form(rewrite, row, row.signature.bind(node.value, row.renamed))  # type: ignore[arg-type]
        except BindingError:
            return
        if made is not None and literal(made) is None:
            count(rewrite, node, row)
            rewrite.replace_statement(node, [])


@rule(ast.Name, ast.Attribute, ast.Call, turn=Turn.GENERAL)
def api_name(rewrite: Rewrite, node: ast.expr) -> ast.expr | None:
    reference = rewrite.facts.references.get(node)
    if reference is None or node in rewrite.edits.expressions:
        return None
    row = reference.row
    made = _as_value(rewrite, row) if row and not row.unsupported else None
    if row and made is not None:
        count(rewrite, node, row)
        return made
    placeholder = rewrite.unported(node, shown(reference.name), _why_not(rewrite, reference))
    used = rewrite.facts.call_of(node) or node
    if used in getattr(rewrite.parent(used), "decorator_list", ()):  # the file must still import
        return ast.Attribute(placeholder, "as_decorator" if used is node else "make_decorator")
    return placeholder


def _why_not(rewrite: Rewrite, reference: Reference) -> str:
    table, name, row = rewrite.facts.table, shown(reference.name), reference.row
    if row and not row.unsupported:
        return f"{name} is ported only where it is called; wrap it in a lambda and convert again"
    if row := row or table.find_namespace(reference.name):
        return f"{name} is not ported: {row.unsupported}"
    if reference.is_namespace:
        return f"{name} is used as a value, and the port has no such module; name its members directly"
    stem, _, last = reference.name.rpartition(".")
    near = difflib.get_close_matches(last, table.members(stem), 1, 0.85)
    hint = f" (it knows {shown(stem)}.{near[0]})" if near else ""
    return f"porter has no row for {name}{hint}; port it by hand, or add a row with --mappings"


def _as_value(rewrite: Rewrite, row: Row) -> ast.expr | None:
    if rewrite.facts.dialect.graph and row.name in _NODE_CLASSES:
        return rewrite.code(_NODE_CLASSES[row.name])
    if rewrite.target in row.value:
        return rewrite.code(row.value[rewrite.target])
    if row not in rewrite.facts.loosely_called and (plain := _plain_function(rewrite, row)):
        return plain
    if row.support:
        return _adapter(rewrite, row) or SupportReference(row.support)
    return _as_lambda(rewrite, row, row.signature) if row.signature else None


def _adapter(rewrite: Rewrite, row: Row) -> ast.expr | None:
    """A lambda with TensorFlow's parameters, if some call of the held function does not fit its support."""
    signature, definition = rewrite.facts.signature(row), rewrite.facts.support(row)
    if signature is None or definition is None or signature.rest or isinstance(definition.node, ast.ClassDef):
        return None
    fits, count = True, 0
    keywords: set[str] = set()
    for positional, *named in sorted(rewrite.facts.held_calls.get(row, ())):
        trial = _trial_call(signature.positional[:positional], named)
        try:
            made = support_call(rewrite, row, trial, signature, signature.bind(trial, row.renamed))
        except BindingError:
            continue  # the port raises as well
        fits &= (len(made.args), [k.arg for k in made.keywords]) == (positional, named)
        count, keywords = max(count, positional), keywords | set(named)
    if fits:
        return None
    first = signature.positional[:count]
    trial = _trial_call(first, sorted(name for name in keywords if row.renamed.get(name, name) not in first))
    try:
        body = support_call(rewrite, row, trial, signature, signature.bind(trial, row.renamed))
    except BindingError:
        return None
    names = [*first, *(keyword.arg or "" for keyword in trial.keywords)]
    given = (signature.parameters.get(row.renamed.get(name, name)) for name in names)
    defaults = [parameter.default if parameter else ast.Constant(None) for parameter in given]
    start = next((place for place, default in enumerate(defaults) if default), len(names))
    return _lambda(names, [_default(rewrite, default) for default in defaults[start:]], body)


def _default(rewrite: Rewrite, node: ast.expr | None) -> ast.expr:
    """A default as the support code spells it, where only a dtype is not a literal."""
    if node is None or literal(node) is not NotLiteral:
        return rewrite.code(node or "None")
    return ast.Constant(ast.unparse(node).rpartition(".")[2])


def _trial_call(positional: list[str], named: list[str]) -> ast.Call:
    keywords = [ast.keyword(name, ast.Name(name)) for name in named]
    return ast.Call(ast.Name("function"), [ast.Name(name) for name in positional], keywords)


def _lambda(names: list[str], defaults: list[ast.expr], body: ast.expr) -> ast.Lambda:
    return ast.Lambda(
        ast.arguments([], [ast.arg(name) for name in names], None, [], [], None, defaults), body
    )


_NODE_CLASSES = {
    "tf.Tensor": "ps.plain.graph.nodes.Node",
    "tf.compat.v1.Variable": "ps.plain.graph.variables.VariableNode",
}


def _plain_function(rewrite: Rewrite, row: Row) -> ast.expr | None:
    """The target's own function, if it takes the same tensors in the same order."""
    form = row.native[0] if row.native else None
    code = form.code.get(rewrite.target) if form and form.when is None else None
    if not isinstance(code, ast.Call) or code.keywords or row.signature is None:
        return None
    wanted = [p.name for p in row.signature.parameters.values() if p.role != "ignored"]
    if any(row.signature.parameters[name].default for name in wanted):
        return None  # the target's default may differ
    on_parameter = any(isinstance(n, ast.Name) and n.id in wanted for n in ast.walk(code.func))
    return (
        rewrite.code(code.func) if list(map(ast.unparse, code.args)) == wanted and not on_parameter else None
    )


def _as_lambda(rewrite: Rewrite, row: Row, signature: Signature, everything: bool = False) -> ast.expr | None:
    """Wrap the native form, for arguments of unknown kind."""
    kept = [
        p
        for p in signature.parameters.values()
        if everything or p.role != "ignored" or row in rewrite.facts.loosely_called
    ]
    names = {p.name: ast.Name(p.name) for p in kept}
    body = native_form(rewrite, row, Binding(dict(names)))
    if body is None:
        kept = [p for p in kept if p.default is None]
        body = native_form(rewrite, row, Binding({p.name: names[p.name] for p in kept}))
    if body is None:
        return None
    return _lambda([p.name for p in kept], [_default(rewrite, p.default) for p in kept if p.default], body)
