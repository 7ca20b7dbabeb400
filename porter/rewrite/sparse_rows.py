"""Whether a program can tell a sparse gradient's rows from their dense sum."""

from __future__ import annotations

import ast
import re
from typing import TYPE_CHECKING

from porter.analysis.kinds import SupportObject, Tensor, Unknown, has, is_all, only
from porter.analysis.origins import last_name
from porter.rewrite.code import argument, arguments_of, literal
from porter.sources.dialect import LAST_LEGACY_OPTIMIZERS

if TYPE_CHECKING:
    from porter.rewrite.program import Program

# The optimizers that sum the rows first and then update every row, by generation.
_DENSE_RULES = {
    "v1": {"GradientDescentOptimizer", "AdamOptimizer"},
    "legacy": {"Adam"},
    "keras2": {"SGD", "Adam", "AdamW", "RMSprop"},
    "keras3": {"SGD"},
}
_CLIPS = re.compile("(global_)?clipnorm|clipvalue")
_UNTRACED_GRADIENTS = {
    "compute_gradients",
    "_compute_gradients",
    "get_gradients",
    "gradients",
    "map_structure",
}


def gathers_variable(program: Program) -> bool:
    facts = program.facts
    tables = (facts.value(argument(call, 0, "params") or call.func) for call in program.calls_of("gather"))
    return (
        any(has(kinds, Unknown) or any(t.variable for t in only(kinds, Tensor)) for kinds in tables)
        or any("gather" in row.name for row in facts.held_calls)
        or program.uses("[eE]mbedding|nce_loss|sampled_softmax")
    )


def rows_matter(program: Program) -> bool:
    if not (program.tapes or any(getattr(node, "attr", "") == "fit" for node in program.nodes())):
        return True  # a library, whose caller takes the gradients
    for node, reference in program.facts.references.items():
        if reference.is_namespace and isinstance(program.facts.parents.get(node), ast.Attribute):
            continue
        name = reference.row.name if reference.row else reference.name
        call = program.facts.call_of(node)
        if re.search("[oO]ptimizer", name) and ".schedules." not in name:
            if call is None or not _updates_densely(program, name, call):
                return True
        elif re.search("clip_by|global_norm|scalar_mul", name) and (
            not call or _may_get_gradient(program, call)
        ):
            return True
    return any(_reads_rows(program, node) for node in program.nodes())


def _updates_densely(program: Program, name: str, call: ast.Call) -> bool:
    dialect, keywords = program.facts.dialect, [keyword.arg for keyword in call.keywords]
    if name.endswith("Optimizer"):
        generation = "v1"
    elif ".legacy." in name or dialect.keras <= LAST_LEGACY_OPTIMIZERS or "decay" in keywords:
        generation = "legacy"
    else:
        generation = "keras3" if dialect.keras3 else "keras2"
    # A limit could hide among unpacked arguments, or late positional ones.
    plain = None not in keywords and len(call.args) <= 4
    plain = plain and not any(isinstance(given, ast.Starred) for given in call.args)
    return plain and name.rpartition(".")[2] in _DENSE_RULES[generation]


def _compiles_densely(program: Program, call: ast.Call | None) -> bool:
    """An optimizer that the program makes is judged where it is made."""
    given = argument(call, 0, "optimizer") if call else None
    if given is None or is_all(program.facts.value(given), SupportObject):
        return given is not None and not program.uses("load_model")
    names = [name for name in _DENSE_RULES["keras2"] if name.lower() == str(literal(given)).lower()]
    return any(_updates_densely(program, name, ast.Call(given, [], [])) for name in names)


def _reads_rows(program: Program, node: ast.AST) -> bool:
    match node:
        case ast.keyword(str(name)) | ast.Attribute(_, name) if _CLIPS.fullmatch(name):
            return True
        case ast.Attribute(holder, "values" | "indices" | "dense_shape"):
            return program.facts.call_of(node) is None and _may_be_gradient(program, holder)
        case ast.Attribute(_, "compile"):
            return not _compiles_densely(program, program.facts.call_of(node))
        case ast.Call(ast.Attribute(_, name), [given]) if name.startswith("scatter_"):
            return not program.facts.row(given) and _may_be_gradient(program, given)
        case ast.Call(ast.Name("isinstance"), [given, classes]):
            return "IndexedSlices" in ast.unparse(classes)
    return False


def _may_get_gradient(program: Program, call: ast.Call) -> bool:
    return any(_may_be_gradient(program, given) for given in arguments_of(call))


def _may_be_gradient(program: Program, node: ast.expr) -> bool:
    leaves = program.facts.leaves(node)
    if has(leaves, Unknown) or any(tensor.gradient for tensor in only(leaves, Tensor)):
        return True
    return has(leaves, Tensor) and program.cached(_has_untraced_gradients)


def _has_untraced_gradients(program: Program) -> bool:
    """The analysis flags only what a tape gives."""
    calls = (node for node in program.nodes() if isinstance(node, ast.Call))
    return any(last_name(call) in _UNTRACED_GRADIENTS for call in calls)
