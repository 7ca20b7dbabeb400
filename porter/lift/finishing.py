"""Tidies lifted source: joins copies again, drops what has become idle, and makes classes modules."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from pathlib import Path

from porter.lift import moves, names
from porter.lift.effects import has_effect
from porter.lift.index import Index, is_load
from porter.lift.inlining import COPY, imports_of, original_name
from porter.lift.origins import changes_in_place
from porter.lift.text import Source, title, walk

Definition = ast.FunctionDef | ast.ClassDef
_MOST_ROUNDS = 12
# What a module of either target has, or takes for its own.
_RESERVED = re.compile(
    r"train|eval|training|forward|to|apply|type|float|double|half|cpu|cuda|compile|name|full_name|name_scope"
    r"|(named_)?(parameters|buffers|children|modules|sublayers)|(load_|set_)?state_dict|zero_grad|astype"
    r"|clear_gradients|backward|(non_)?(trainable_)?variables|submodules|_(parameters|modules|buffers|dtype)"
    r"|__(?!init__)\w+__"
)


def finished(
    sources: list[Source], originals: list[Source], read: Callable[[list[Source]], Index]
) -> list[Source]:
    own = {Index.identifier(node) for source in originals for node in source.nodes}
    used = {(s.path, n.id) for s in originals for n in s.nodes if isinstance(n, ast.Name) and is_load(n)}
    for _ in range(_MOST_ROUNDS):
        index = read(sources)
        _join_copies(index) or _drop_idle(index, own, used) or _shorten(index, own) or _share_lists(index)
        if not any(source.is_edited for source in sources):
            break
        sources = [source.edited() for source in sources]
    else:
        index = read(sources)
    _make_modules(index)
    _drop_leftovers(
        index, {ast.dump(n) for s in originals for n in s.nodes if isinstance(n, ast.FunctionDef)}
    )
    return [source.edited() for source in sources]


def _is_alike(first: ast.AST, second: ast.AST, copy: Definition) -> bool:
    return ast.unparse(first) == re.sub(rf"\b{copy.name}\b", original_name(copy.name), ast.unparse(second))


def _join_copies(index: Index) -> bool:
    """A copy that came out like its original goes. One that differs gets a name from its use."""
    for copy in (d for d in index.definitions.values() if COPY.fullmatch(d.name)):
        first = index.definitions.get((index.scope(copy), original_name(copy.name)))
        is_same = first is not None and _is_alike(first, copy, copy)
        if isinstance(copy, ast.ClassDef) and isinstance(first, ast.ClassDef):
            methods = {item.name: item for item in first.body if isinstance(item, ast.FunctionDef)}
            others = [item for item in copy.body if isinstance(item, ast.FunctionDef)]
            is_same = all(_is_alike(methods[i.name], i, copy) for i in others if i.name in methods)
            is_same &= list(map(ast.unparse, first.bases)) == list(map(ast.unparse, copy.bases))
            for item in (item for item in others if is_same and item.name not in methods):
                index.source_of[first].insert(
                    first.body[-1], ["", *index.source_of[item].statement(item)], after=True
                )
        name = original_name(copy.name) if is_same or first is None else _name_for(index, copy)
        source = index.source_of[copy]
        source.remove(copy) if is_same else source.replace(title(copy), name)
        for use in index.loads((index.scope(copy), copy.name)):
            if not (is_same and index.is_inside(use, copy)):
                index.source_of[use].replace(use, index.code(use).replace(copy.name, name))
        for _, alias in imports_of(index, copy):
            index.source_of[alias].drop_item(alias) if is_same else index.source_of[alias].replace(
                alias, name
            )
        return True
    return False


def _name_for(index: Index, copy: Definition) -> str:
    stem, uses = original_name(copy.name), index.loads((index.scope(copy), copy.name))
    words = [
        w
        for use in uses[:1]
        for w in moves.target_name(index, index.statement(use)).split("_")
        if w.isalpha()
    ]
    words = [word for word in words if word.lower() not in stem.lower()]
    words = words or [
        w
        for use in uses[:1]
        for w in index.identifier(index.function(use)).split("_")
        if w.isalpha() and w != "main"
    ]
    is_class = isinstance(copy, ast.ClassDef)
    wish = "".join(map(str.capitalize, words)) + stem if is_class else stem
    taken = {index.identifier(node) for node in index.source_of}
    return next(
        name
        for n in range(1, 99)
        if (name := f"{wish}{'_' * (not is_class)}{n}" if n > 1 else wish) not in taken
    )


def _drop_idle(index: Index, own: set[str], used: set[tuple[Path, str]]) -> bool:
    """Names that only the graph read, and those of lifting's making that are idle or only second names."""
    gone: set[ast.stmt] = set()
    for statement in index.all(ast.Assign):
        target, value, source = statement.targets[0], statement.value, index.source_of[statement]
        key = index.key(target)
        if not (isinstance(target, ast.Name) and key and len(statement.targets) == 1) or isinstance(
            key[0], ast.ClassDef
        ):
            continue
        if target.id == "_":
            continue
        is_new, uses = target.id not in own, index.loads(key)
        is_local = isinstance(key[0], ast.FunctionDef) and (source.path, target.id) in used
        is_alone = (
            source.lines[statement.lineno - 1].strip().startswith(target.id)
            and ";" not in source.lines[(statement.end_lineno or 1) - 1]
        )
        if not is_alone or gone & set(index.block(statement)) and len(index.block(statement)) < 4:
            continue
        if (
            not uses
            and (is_new or is_local)
            and len(index.block(statement)) > 1
            and index.api(value) != "Variable"
        ):
            apis = [index.api(node) for node in walk(value) if isinstance(node, ast.Call)]
            if has_effect(index, value) or any(
                api and not re.search("nitializer|egularizer", api) for api in apis
            ):
                head = "" if isinstance(value, ast.Call) else "_ = "
                source.rewrite(
                    statement, [source.code(statement, {target: "_"}).removeprefix("_ = " * (not head))]
                )
            else:
                source.rewrite(statement, [], keep_comments=True)
            gone.add(statement)
        elif is_new and uses and len(index.stores(key)) == 1 and _is_fixed(index, value, uses, gone):
            for use in uses:
                index.source_of[use].replace(use, source.code(value))
            source.rewrite(statement, [], keep_comments=True)
            gone.add(statement)
    for line in (s for s in index.all(ast.ImportFrom) if s.module == "functools" and not gone):
        for alias in line.names:
            name = alias.asname or alias.name
            if (index.source_of[alias].path, name) in used and not index.loads((index.scope(line), name)):
                moves.remove(index, line) if len(line.names) == 1 else index.source_of[alias].drop_item(alias)
    return bool(gone)


def _is_fixed(index: Index, value: ast.expr, uses: list[ast.AST], gone: set[ast.stmt]) -> bool:
    """Whether a name or a number may stand for itself wherever its second name is read."""
    if isinstance(value, ast.Constant):
        return type(value.value) is int and not any(
            isinstance(index.parents[use], ast.Attribute) for use in uses
        )
    key = index.key(value)
    if (
        not isinstance(value, ast.Name)
        or len(stores := index.stores(key)) != 1
        or index.statement(stores[0]) in gone
    ):
        return False
    is_looped = any(isinstance(outer, (ast.For, ast.While)) for outer in index.ancestors(stores[0]))
    is_free = not any(
        index.statement(use) in gone
        or isinstance(index.statement(use), ast.Assign)
        and index.statement(use).value is use  # type: ignore[attr-defined]
        for use in uses
    )
    return is_free and not is_looped and all(index.lookup(index.scope(use), value.id) == key for use in uses)


def _shorten(index: Index, own: set[str]) -> bool:
    """A numbered name loses its number where nothing has the plain one, and a last bare `return` goes."""
    claimed: set[tuple[ast.AST, str]] = set()
    for (scope, name), uses in index.uses.items():
        stem = re.sub(r"_2$", "", name)
        if (
            stem == name
            or name in own
            or any(isinstance(use, ast.arg) for use in uses)
            or (scope, name) in index.definitions
            or any(_is_hidden(index, use, stem, scope) for use in uses)
        ):
            continue
        if (scope, stem) not in claimed and index.fresh(stem, scope) == stem:
            claimed.add((scope, stem))
            for use in uses:
                index.source_of[use].replace(use, index.code(use).removesuffix("_2"))
    for function in index.all(ast.FunctionDef):
        if function.name == "__init__" and function.body[1:] and ast.unparse(function.body[-1]) == "return":
            index.source_of[function].remove(function.body[-1])
    return bool(claimed)


def _is_hidden(index: Index, use: ast.AST, name: str, scope: ast.AST) -> bool:
    """Whether, at a use, a local of an inner function would hide a name of `scope`."""
    key = index.lookup(index.scope(use), name) if isinstance(use, ast.Name) else None
    return key is not None and key[0] is not scope and index.is_inside(key[0], scope)


def _share_lists(index: Index) -> bool:
    """A long list of names that is written a second time takes the name of the first."""
    seen: dict[str, ast.Assign] = {}
    for node in index.all(ast.List):
        keys = [
            index.key(item)
            if not isinstance(item, ast.Attribute) or index.key(item)
            else index.key(item.value)
            for item in node.elts
        ]
        if len(keys) < 4 or not is_load(node) or not all(key and len(index.stores(key)) == 1 for key in keys):
            continue
        parent, text = (
            index.parents[node],
            repr([(id(k[0]), k[1], index.identifier(n)) for k, n in zip(keys, node.elts)]),  # type: ignore[index]
        )
        if first := seen.get(text):
            is_after = index.function(first) is index.function(node) and any(
                a in index.block(first) for a in (index.statement(node), *index.ancestors(node))
            )
            name = index.spell(index.key(first.targets[0]), index.scope(node))  # type: ignore[arg-type]
            is_kept = isinstance(parent, ast.Assign) and any(
                changes_in_place(index, index.key(parent.targets[0]) or keys[0])  # type: ignore[arg-type]
            )
            if is_after and name and not is_kept:
                index.source_of[node].replace(node, name)
        elif (
            isinstance(parent, ast.Assign)
            and (key := index.key(parent.targets[0]))
            and len(index.stores(key)) == 1
            and not any(changes_in_place(index, key))
        ):
            seen[text] = parent
    return False


def _drop_leftovers(index: Index, untouched: set[str]) -> None:
    """A `pass` among other statements, and the names of unpacked values that nothing reads any more."""
    for statement in index.all(ast.Pass):
        block = index.block(statement)
        is_needless = any(not isinstance(other, ast.Pass) for other in block) or statement is not block[0]
        if (
            is_needless
            and ast.dump(index.function(statement)) not in untouched
            and ast.unparse(statement) == index.source_of[statement].lines[statement.lineno - 1].strip()
        ):
            index.source_of[statement].rewrite(statement, [])
    for node in (
        n for n in index.all(ast.Name) if isinstance(index.parents[n], ast.Tuple) and not is_load(n)
    ):
        key, source = index.key(node), index.source_of[node]
        is_local = key and isinstance(key[0], ast.FunctionDef) and not index.loads((key[0], "_"))
        if (
            is_local
            and not index.loads(key)
            and isinstance(index.statement(node), ast.Assign)
            and ast.dump(index.function(node)) not in untouched
        ):
            source.replace(node, "_")


def _make_modules(index: Index) -> None:
    """A class that holds variables becomes a module, unless it uses a name that modules reserve."""
    for owner in index.all(ast.ClassDef):
        members = {name for holder, name in (*index.uses, *index.definitions) if holder is owner}
        start = index.definitions.get((owner, "__init__"))
        is_base = any(owner in index.lineage(other)[1:] for other in index.all(ast.ClassDef))
        if (
            [ast.unparse(base) for base in owner.bases] not in ([], ["object"])
            or owner.decorator_list
            or owner.keywords
        ):
            continue
        if is_base or not isinstance(start, ast.FunctionDef) or any(map(_RESERVED.fullmatch, members)):
            continue
        makers = [
            call
            for call in index.all(ast.Call)
            if index.is_inside(call, owner) and _makes_variables(index, call)
        ]
        if (
            not makers
            or not names.whole_names(index)
            or any(index.identifier(n) == "super" for n in walk(owner))
        ):
            continue
        source, tf = index.source_of[owner], index.tf(owner)
        is_flat = all(_is_attribute(index, call, owner) for call in makers)
        header = source.lines[owner.lineno - 1]
        if not (found := re.match(r"\s*class\s+\w+\s*(\(\s*(object)?\s*\))?\s*(?=:)", header)):
            continue
        span = title(owner)
        span.end_col_offset = len(found[0].encode())
        source.replace(span, f"{owner.name}({tf}.{'lifted.Module' if is_flat else 'Module'})")
        first = start.body[bool(ast.get_docstring(start)) and len(start.body) > 1]
        source.insert(first, ["super().__init__()"])


def _makes_variables(index: Index, call: ast.Call) -> bool:
    function = index.callee(call)
    is_helper = (
        function and not index.class_of(function) and any(index.api(n) == "Variable" for n in walk(function))
    )
    return index.api(call) in {"Variable", *names.CELLS} or bool(is_helper)


def _is_attribute(index: Index, call: ast.Call, owner: ast.ClassDef) -> bool:
    """Whether a variable is an attribute by itself, which is how the target's own module finds it."""
    statement = index.statement(call)
    key = (
        index.key(statement.targets[0])
        if isinstance(statement, ast.Assign) and statement.value is call
        else None
    )
    return bool(key and key[0] is owner and len(index.stores(key)) == 1 and index.api(call))
