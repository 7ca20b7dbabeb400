"""Finds the keys that a run's feed dict may have. In the port each becomes the name of a parameter."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field

from porter.lift import names
from porter.lift.errors import Refusal, shown
from porter.lift.index import Index, Key, is_load
from porter.lift.origins import reaching, returned

_MOST_DEPTH = 10


@dataclass
class Feed:
    ways: list[list[ast.expr]] = field(default_factory=lambda: [[]])  # the keys of each dict that may be fed
    extras: list[ast.expr] = field(default_factory=list)  # keys that may be added, or lists of such

    @property
    def keys(self) -> list[ast.expr]:
        return [key for listed in (*self.ways, self.extras) for key in listed]


class Feeds:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.fields: dict[
            ast.expr, list[ast.Attribute]
        ] = {}  # by list of records, the keys taken from its items
        self._names: set[Key] = set()
        self._seen: set[ast.AST] = set()

    def of(self, node: ast.expr | None) -> Feed:
        feed = Feed()
        if node:
            ways = self._dicts(node, feed, 0)
            feed.extras = [self._source(key) for key in feed.extras]
            feed.extras += [self._source(key) for way in ways for key in way if self._source(key) is not key]
            feed.ways = [[key for key in way if self._source(key) is key] for way in ways]
        return feed

    def check(self) -> None:
        for use in (use for key in self._names for use in self.index.loads(key) if use not in self._seen):
            if reaching(self.index, self.index.key(use), use) in (None, *self._seen):  # type: ignore[arg-type]
                raise Refusal(use, f"{shown(self.index.parents[use])}, which uses a feed dict outside a run")

    def names_of(self, keys: list[ast.expr]) -> set[Key | None]:
        """The names whose values may be fed, also by way of a dict or a record: `feed[graph["state"]]`."""
        index = self.index
        labels = {_label(key) for key in keys if not index.key(key)} - {None}
        entries: list[tuple[object, ast.expr]] = [
            *((k.arg, k.value) for k in index.all(ast.keyword) if not index.api(index.parents[k])),
            *((getattr(k, "value", None), v) for d in index.all(ast.Dict) for k, v in zip(d.keys, d.values)),
            *((_label(statement.targets[0]), statement.value) for statement in index.all(ast.Assign)),
        ]
        held = [value for label, value in entries if label in labels]
        return index.reached_back({index.key(node) for node in (*keys, *held)})

    def _source(self, key: ast.expr) -> ast.expr:
        """The list that a loop takes a key from, or else the key itself."""
        index = self.index
        root = key.value if isinstance(key, ast.Attribute) and not index.key(key) else key
        store = (
            reaching(index, name, root) if isinstance(root, ast.Name) and (name := index.key(root)) else None
        )
        loop = (
            next((a for a in index.ancestors(store) if not isinstance(a, ast.Tuple)), None) if store else None
        )
        if not isinstance(loop, (ast.For, ast.comprehension)):
            return key
        listed = _column(loop.target, loop.iter, store)
        for use in index.loads(index.key(root)):
            if reaching(index, index.key(root), use) in (None, store):  # type: ignore[arg-type]
                whole = index.parents[use] if root is not key else use
                parent = index.parents[whole]
                is_key = whole in (getattr(parent, "key", None), *getattr(parent, "keys", ()))
                if listed is None or not (
                    is_key or getattr(parent, "slice", None) is whole and not is_load(parent)
                ):
                    return key  # the loop may yet be written out
        assert listed
        if root is not key:
            self.fields.setdefault(listed, []).append(key)  # type: ignore[arg-type]
        return listed

    def _dicts(self, node: ast.expr, feed: Feed, depth: int) -> list[list[ast.expr]]:
        index = self.index

        def inner(part: ast.expr) -> list[list[ast.expr]]:
            return self._dicts(part, feed, depth + 1)

        match node:
            case _ if depth > _MOST_DEPTH:
                pass
            case ast.Constant(None) | ast.Call(ast.Name("dict"), [], []):
                return [[]]
            case ast.Dict(keys, items):
                ways = [[key for key in keys if key]]
                for other in (item for key, item in zip(keys, items) if key is None):
                    ways = [way + more for way in ways for more in inner(other)]
                return ways
            case ast.DictComp(key):
                feed.extras.append(key)
                return [[]]
            case ast.Call(ast.Name("dict"), [ast.Call(ast.Name("zip"), [listed, _])], []):
                if isinstance(listed, (ast.List, ast.Tuple)):
                    return [listed.elts]
                feed.extras.append(listed)
                return [[]]
            case ast.Call(ast.Name("dict"), [other], []) | ast.Call(ast.Attribute(other, "copy"), []):
                return inner(other)
            case ast.IfExp(_, first, second):
                return inner(first) + inner(second)
            case ast.Call(ast.Name("next"), [several]) if found := self._items(several):
                return [way for item in found for way in inner(item)]
            case ast.Call() if (function := index.callee(node)) and index.is_only_called(function):
                self._seen.add(node)
                return [way for result in returned(index, function) for way in inner(result)]
            case _ if (name := index.key(node)) and (found := self._origins(node, name, feed, depth)):
                return [way for item in found for way in inner(item)]
        raise Refusal(node, f"the feed {shown(node)}, whose keys are not known")

    def _items(self, several: ast.expr | None) -> list[ast.expr] | None:
        """The dicts that a generator or a list gives."""
        index = self.index
        if function := index.callee(several):
            given = [n.value for n in index.all(ast.Yield) if index.function(n) is function and n.value]
            return given if index.is_only_called(function) else None
        return list(several.elts) if isinstance(several, (ast.List, ast.Tuple)) else None

    def _origins(self, node: ast.expr, key: Key, feed: Feed, depth: int) -> list[ast.expr]:
        index, values = self.index, []
        self._names.add(key)
        self._seen.add(node)
        for store in [only] if (only := reaching(index, key, node)) else index.stores(key):
            self._seen.add(store)
            loop = next(a for a in index.ancestors(store) if not isinstance(a, ast.Tuple))
            if isinstance(store, ast.arg):
                given = index.arguments_for(key)
            elif isinstance(loop, (ast.For, ast.comprehension)):
                given = self._items(_column(loop.target, loop.iter, store))
            else:
                given = [v for v in index.values_of(key) if index.statement(v) is index.statement(store)]
            if not given:
                return []
            values += given
        added: list[ast.expr] = []
        for use in (u for u in index.loads(key) if not only or reaching(index, key, u) in (None, only)):
            parent = index.parents[use]
            if isinstance(parent, ast.Subscript) and not is_load(parent):
                self._seen.add(use)
                is_sure = (
                    len(values) == 1
                    and isinstance(values[0], ast.Dict)
                    and self._is_between(values[0], use, node)
                )
                (added if is_sure else feed.extras).append(parent.slice)
            elif (
                getattr(parent, "attr", "") == "update"
                and len(getattr(index.parents[parent], "args", ())) == 1
            ):
                self._seen.add(use)
                feed.extras += [
                    k
                    for way in self._dicts(index.parents[parent].args[0], feed, depth + 1)  # type: ignore[attr-defined]
                    for k in way
                ]
            elif isinstance(parent, ast.Compare) and names.is_none(parent.comparators[0]):
                self._seen.add(use)
        if added:
            return [ast.Dict([*values[0].keys, *added], [*values[0].values, *added])]  # type: ignore[attr-defined]
        return values

    def _is_between(self, made: ast.AST, middle: ast.AST, use: ast.AST) -> bool:
        """Whether the statement of `middle` runs between those of `made` and `use`."""
        index = self.index
        first, second = index.statement(made), index.statement(middle)
        block = index.block(first)
        if (
            second not in block
            or first.lineno > second.lineno
            or index.function(use) is not index.function(made)
        ):
            return False
        return any(index.is_inside(use, later) for later in block[block.index(second) + 1 :])


def _label(node: ast.expr) -> str | None:
    match node:
        case ast.Subscript(_, ast.Constant(str(label))) | ast.Attribute(_, label):
            return label
    return None


def _column(target: ast.expr, listed: ast.expr, store: ast.AST | None) -> ast.expr | None:
    """What a loop's one name runs over."""
    match target, listed:
        case _ if target is store:
            return listed
        case ast.Tuple(parts), ast.Call(ast.Name("zip"), columns, []):
            return next(filter(None, (_column(p, c, store) for p, c in zip(parts, columns))), None)
        case ast.Tuple([_, part]), ast.Call(ast.Name("enumerate"), [column, *_]):
            return _column(part, column, store)
    return None
