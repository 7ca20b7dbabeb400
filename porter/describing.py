"""`porter ops` as a library: what a name maps to, and its gradients."""

from __future__ import annotations

import ast
import difflib
from dataclasses import dataclass

from porter.analysis.gaps import row_entries
from porter.bundle.catalog import catalog_for
from porter.errors import PorterError
from porter.tables import TARGETS, Row, Signature, Table
from porter.tables.gradients import ORDERS, ORDINALS, Entry, GradientTable, first_gap

_GAPS = {"raises": "raises", "missing": "silently missing", "wrong": "wrong", "crashes": "crashes"}


@dataclass(frozen=True)
class Mapping:
    """One thing that a name may become on a target."""

    target: str
    code: str
    when: str = ""


def find_row(table: Table, name: str) -> Row | None:
    """The row of a name in any spelling, with or without its `tf.`, or that of its namespace."""
    spellings = [table.canonical(spelling) for spelling in (name, f"tf.{name}", f"tf.keras.{name}")]
    found = (find(s) for find in (table.find, table.find_namespace) for s in spellings)
    return next(filter(None, found), None)


def rows_under(table: Table, namespace: str) -> list[Row]:
    """The rows with a name in a namespace. Raise PorterError, with the nearest names, if there are none."""
    starts = tuple(f"{table.canonical(spelling)}." for spelling in (namespace, f"tf.{namespace}"))
    if rows := [row for row in table.rows() if any(n.startswith(starts) for n in (row.name, *row.aliases))]:
        return rows
    last = namespace.rpartition(".")[2].lower()
    names = [name for name in table.names() if not name.endswith("*")]
    near = sorted((name for name in names if name.rpartition(".")[2].lower() == last), key=len)[:5]
    near = near or difflib.get_close_matches(
        starts[0][:-1] if "tf." in starts[0] else starts[1][:-1], names, 3, 0.8
    )
    cure = (
        f"did you mean {' or '.join(near)}?"
        if near
        else "`porter ops` lists the names, and --mappings adds one"
    )
    raise PorterError(f"porter has no row for {namespace}; {cure}")


def signature_of(row: Row) -> Signature | None:
    support = catalog_for(TARGETS[0]).find(row.support) if row.support else None
    return row.signature or (support.followed().signature() if support else None)


def signature_text(row: Row) -> str:
    if (signature := signature_of(row)) is None:
        return row.name
    parts = [
        f"{p.name}={ast.unparse(p.default)}" if p.default else p.name for p in signature.parameters.values()
    ]
    if signature.rest:
        parts.insert(len(signature.positional), f"*{signature.rest.name}")
    return f"{row.name}({', '.join(parts + ([f'**{signature.extra.name}'] if signature.extra else []))})"


def mappings_of(row: Row, target: str) -> list[Mapping]:
    """The forms in the order that they are tried."""

    def shown(code: ast.expr) -> str:
        return ast.unparse(code).replace("xp.", f"{target}.")

    found = [Mapping(target, shown(row.value[target]))] if target in row.value else []
    for form in (form for form in row.native if target in form.code):
        found.append(Mapping(target, shown(form.code[target]), ast.unparse(form.when) if form.when else ""))
    if row.support:
        found.append(Mapping(target, f"ps.{row.support.exported}", "otherwise" if found else ""))
    return found


def kind_of(row: Row, target: str) -> str:
    if row.unsupported:
        return "not ported"
    is_native = target in row.value or any(target in form.code for form in row.native)
    return " or ".join(["native"] * is_native + ["support"] * bool(row.support))


def gradients_of(row: Row, table: GradientTable) -> list[Entry]:
    signature = None if row.unsupported else signature_of(row)
    if signature is None or row.name.rpartition(".")[2][:1].isupper():
        return []
    return [entry for entry in row_entries(table, row, signature.positional) if not entry.input.isdigit()]


def verdict_text(entry: Entry) -> str:
    """An entry in a few words."""
    gap = first_gap(entry.plain)
    if gap is None:
        return (
            "zero"
            if entry.plain[0] == "zero"
            else "yes"
            if len(entry.plain) == ORDERS
            else f"to order {len(entry.plain)}"
        )
    text = f"{ORDINALS[gap - 1]}: {_GAPS[entry.plain[-1]]}"
    later = first_gap(entry.ported)
    return (
        f"{text}; mended"
        if later is None
        else f"{text}; mended below the {ORDINALS[later - 1]}"
        if later > gap
        else text
    )
