"""Makes a project's own requirement files ask for the port's packages in place of TensorFlow and Keras."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from porter.errors import PorterError
from porter.sources.packages import is_tensorflow, package_of
from porter.sources.storage import decode, with_line_ends_of, with_newlines

_Rewriter = Callable[[str, list[str]], str]


def _missing(wanted: list[str], present: Iterable[str]) -> list[str]:
    names = set(map(package_of, present))
    return [requirement for requirement in wanted if package_of(requirement) not in names]


def _replaced(lines: list[str], gone: list[int], new: list[str], place: int | None = None) -> str:
    place = gone[0] if place is None else place
    kept = [[] if number in gone else [line] for number, line in enumerate(lines)] + [[]]
    kept[place][:0] = new
    return "\n".join(line for group in kept for line in group)


def _pip(text: str, wanted: list[str]) -> str:
    lines = text.split("\n")
    if not (gone := [number for number, line in enumerate(lines) if is_tensorflow(line)]):
        return text
    for number in gone:  # grows: the hashes of a requirement follow on continued lines
        if lines[number].endswith("\\") and number + 1 < len(lines):
            gone.append(number + 1)
    return _replaced(lines, gone, _missing(wanted, lines))


def _conda(text: str, wanted: list[str]) -> str:
    lines = text.split("\n")
    items: dict[int, tuple[str, str]] = {}  # the indentation and text of each dependency
    inside = False
    for number, line in enumerate(lines):
        inside = line.startswith("dependencies:") if re.match(r"\w", line) else inside
        if inside and (found := re.fullmatch(r"(\s*-\s+)[\"']?(.*?)[\"']?\s*", line)):
            items[number] = found[1], found[2]
    if not (gone := [number for number, (_, item) in items.items() if is_tensorflow(item)]):
        return text
    missing = _missing(wanted, (item.replace("pytorch", "torch") for _, item in items.values()))
    pip = next((number for number, (_, item) in items.items() if item.startswith("pip:")), None)
    if pip is not None:
        dash = next((items[number][0] for number in items if number > pip), "")
        dash = dash if len(dash) > len(items[pip][0]) else f"  {items[pip][0]}"
        return _replaced(lines, gone, [dash + item for item in missing], pip + 1)
    dash = items[gone[0]][0]
    head = [dash + item for item in (*_missing(["pip"], (item for _, item in items.values())), "pip:")]
    return _replaced(
        lines, gone, head + [f"  {dash}{item}" for item in missing] if missing else [], max(items) + 1
    )


def _setup_cfg(text: str, wanted: list[str]) -> str:
    def block(found: re.Match[str]) -> str:
        lines = [line.strip() for line in found[2].split("\n")]
        if not any(map(is_tensorflow, lines)):
            return found[0]
        return found[1] + "".join(
            f"\n    {line}" for line in _pip("\n".join(lines), wanted).split("\n") if line
        )

    return re.sub(r"(?m)^(install_requires\s*=)(.*(?:\n[ \t]+.*)*)", block, text)


def _pyproject(text: str, wanted: list[str]) -> str:
    import tomlkit

    try:
        document: Any = tomlkit.parse(text)
    except ValueError:
        return text
    project = document.get("project", {})
    groups = (project.get("optional-dependencies", {}), document.get("dependency-groups", {}))
    for listed in (project.get("dependencies", []), *(part for group in groups for part in group.values())):
        if gone := [place for place, item in enumerate(listed) if is_tensorflow(str(item))]:
            for requirement in _missing(wanted, map(str, (*listed, *project.get("dependencies", ())))):
                listed.append(requirement)
            for place in reversed(gone):
                del listed[place]
    poetry = document.get("tool", {}).get("poetry", {})
    for table in (part.get("dependencies", {}) for part in (poetry, *poetry.get("group", {}).values())):
        if names := list(filter(is_tensorflow, table)):
            for requirement in _missing(wanted, table):
                name = package_of(requirement)
                table[name] = requirement[len(name) :] or "*"
            for name in names:
                del table[name]
    return str(tomlkit.dumps(document))


def _assigned(node: ast.Assign | ast.AugAssign | ast.AnnAssign) -> str:
    return ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)


def rewrite_setup_script(text: str, wanted: list[str]) -> str:
    """Change the requirements that are spelled out in a `*require*` argument, or in a name that one uses."""
    nodes = list(ast.walk(ast.parse(text)))
    holders = [n.value for n in nodes if isinstance(n, ast.keyword) and "require" in (n.arg or "")]
    assignments = [n for n in nodes if isinstance(n, (ast.Assign, ast.AugAssign, ast.AnnAssign)) and n.value]
    appends = [n for n in nodes if isinstance(n, ast.Call) and isinstance(n.func, ast.Attribute)]
    for holder in holders:  # grows
        names = {node.id for node in ast.walk(holder) if isinstance(node, ast.Name)}
        found = [node.value for node in assignments if _assigned(node) in names]
        found += [argument for c in appends if ast.unparse(c.func.value) in names for argument in c.args]  # type: ignore[attr-defined]
        holders += [value for value in found if value and value not in holders]
    inside = [node for holder in holders for node in ast.walk(holder)]
    keys = {key for node in inside if isinstance(node, ast.Dict) for key in node.keys}
    strings = {
        n: n.value
        for n in inside
        if isinstance(n, ast.Constant) and isinstance(n.value, str) and n not in keys
    }
    lists = {item: node for node in inside if isinstance(node, ast.List) for item in node.elts}
    gone = sorted((n for n in strings if is_tensorflow(strings[n])), key=lambda n: (n.lineno, n.col_offset))
    target = [item for item in wanted if package_of(item) in ("torch", "paddlepaddle")]
    data = text.encode()
    starts = [0, *(found.end() for found in re.finditer(b"\n", data))]
    for node in reversed(gone):
        start = starts[node.lineno - 1] + node.col_offset
        end = starts[(node.end_lineno or node.lineno) - 1] + (node.end_col_offset or 0)
        new = target
        if node in lists:
            items = lists[node].elts
            first = next(item for item in items if item in gone)
            new = _missing(wanted, (strings.get(item, "") for item in items)) if node is first else []  # type: ignore[call-overload]
        if not new:
            end += len(re.match(rb"(\s*,\s*)?", data[end:])[0])  # type: ignore[index]
        quote = "'" if data[start : start + 1] == b"'" else '"'
        data = data[:start] + ", ".join(quote + item + quote for item in new).encode() + data[end:]
    return data.decode()


def _rewriter_of(path: Path) -> _Rewriter | None:
    if path.suffix in (".txt", ".in") and (
        "requirements" in path.name.lower() or path.parent.name == "requirements"
    ):
        return _pip
    if path.suffix in (".yml", ".yaml"):
        return _conda
    return {"pyproject.toml": _pyproject, "setup.cfg": _setup_cfg}.get(path.name)


def rewritten_requirements(path: Path, wanted: list[str]) -> bytes | None:
    """Return the new contents of a requirement file, or None for a file that is to be copied as it is."""
    rewriter = _rewriter_of(path)
    try:
        if rewriter is None or path.is_symlink() or path.stat().st_size > 2**20:
            return None
        stored, encoding = decode(path.read_bytes(), path)
    except (OSError, PorterError):
        return None
    text = with_newlines(stored)
    if not re.search("(?i)tensorflow|keras|tf[-_]", text) or (new := rewriter(text, wanted)) == text:
        return None
    return with_line_ends_of(stored, new).encode(encoding)
