"""The built-in tables are whole, agree with TensorFlow's own names, and agree with the reference."""

import ast
import collections
import functools
import inspect
import re
from pathlib import Path

import pytest
import tensorflow as tf

from porter.bundle.catalog import catalog_for
from porter.reference.modules import find
from porter.tables import SupportName, load_table
from porter.tables.table import read_file, table_files

ROOT = Path(__file__).parent.parent
TABLE = load_table()
PORTED = [row for row in TABLE.rows() if not row.unsupported]


def in_tensorflow(name):
    try:
        return functools.reduce(getattr, name.split(".")[1:], tf) if name.startswith("tf.") else None
    except (AttributeError, ImportError):
        return None


def test_every_file_is_valid_and_no_name_has_two_rows():
    rows = [
        row for path in table_files() if not path.name.endswith("namespaces.yaml") for row in read_file(path)
    ]
    names = collections.Counter(name for row in rows for name in (row.name, *row.aliases))
    assert [name for name, count in names.items() if count > 1] == []
    assert sorted(names) == TABLE.names()


def test_every_name_can_be_reached():
    assert [
        name
        for name in TABLE.names()
        if TABLE.canonical(name) != name and not TABLE.find(TABLE.canonical(name))
    ] == []


@functools.cache
def words_of(path):
    """The words of a test file, and of the helpers, case files and folders of programs that it names."""
    text = path.read_text("utf-8")
    words = set(re.findall(r"\w+", text))
    for module in re.findall(r"^from (tests\.[\w.]+) import", text, re.M):
        words |= words_of(ROOT.joinpath(*module.split(".")).with_suffix(".py"))
    folders = re.findall(r'"programs" / "(\w+)"', text)
    cases = [path.parent / name for name in re.findall(r'"(\w+\.txt)"', text)]
    for file in (*cases, *(f for folder in folders for f in (ROOT / "tests/programs" / folder).glob("*.py"))):
        words |= set(re.findall(r"\w+", file.read_text("utf-8"))) if file.is_file() else set()
    return words


def is_tested(row):
    file, _, sweep = row.tested_in.partition("::")
    names = {name.rpartition(".")[2] for name in (row.name, *row.aliases)}
    names |= {row.support.name} if row.support else set()
    return (ROOT / file).is_file() and not words_of(ROOT / file).isdisjoint({sweep} if sweep else names)


def test_every_row_is_tested():
    assert [row.name for row in PORTED if not row.samples and not is_tested(row)] == []


def test_whatever_converts_runs_on_the_reference():
    assert [row.name for row in PORTED if find(row.name, row.name.startswith("keras3."))[0] is None] == []


def needs_of(row, target):
    codes = [form.code.get(target) for form in row.native] + [row.value.get(target)]
    dotted = [node for code in codes if code for node in ast.walk(code) if isinstance(node, ast.Attribute)]
    names = [text[3:] for node in dotted if (text := ast.unparse(node)).startswith("ps.") and "(" not in text]
    longest = [name for name in names if not any(other.startswith(f"{name}.") for other in names)]
    return [*map(SupportName.parse, longest), *filter(None, [row.support])]


def test_support_names_exist_and_mean_one_thing(target):
    meanings = collections.defaultdict(set)
    for row in PORTED:
        for need in needs_of(row, target):
            found = catalog_for(target).find(need)
            assert found, f"{row.name}: {need}"
            meanings[need.exported].add((found.followed().module.name, found.followed().name))
    assert {name: homes for name, homes in meanings.items() if len(homes) > 1} == {}


def parameters_of(function):
    found = inspect.signature(function).parameters.values()
    return [p.name for p in found if p.kind is p.POSITIONAL_OR_KEYWORD]


@pytest.mark.parametrize("v1", [False, True])
def test_positional_arguments_mean_what_they_mean_in_tensorflow(v1):
    """A v1 name without a row takes the v2 row, which is right only if their parameters agree."""
    wrong, compared = {}, 0
    for name in TABLE.names():
        name = name.replace("tf.", "tf.compat.v1.", 1) if v1 and not name.startswith("tf.compat.") else name
        real, row = in_tensorflow(name), TABLE.find(TABLE.canonical(name))
        if not inspect.isfunction(real) or row is None or row.unsupported or ".keras." in name:
            continue
        definition = catalog_for("torch").find(row.support) if row.support else None
        signature = row.signature or (definition and definition.followed().signature())
        if signature:
            compared += 1
            theirs = [row.renamed.get(parameter, parameter) for parameter in parameters_of(real)]
            pairs = enumerate(zip(signature.positional[: row.by_position], theirs))
            known = {*signature.parameters, "name"}
            moved = [
                place
                for place, (ours, other) in pairs
                if ours != other and (ours in theirs or other in known)
            ]
            if moved:
                wrong[row.name] = min(moved[0], wrong.get(row.name, moved[0]))
    assert compared > 500
    assert wrong == {}
