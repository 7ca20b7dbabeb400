"""Lays out a conversion on disk, without ever overwriting the source."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from porter.bundle.installing import Installation
from porter.bundle.manifest import FILE_NAME, Manifest, PortRecord, runs_of
from porter.bundle.requirements import optional_libraries, requirements_of
from porter.bundle.trimming import Selection
from porter.errors import PorterError
from porter.results import Conversion, FilePort, Mark
from porter.sources.finding import files_under
from porter.sources.project import Project
from porter.sources.storage import with_newlines
from porter.tables import SupportName

_DIALECT_FILE = "plain/dialect.py"
_LINT_SETTINGS = """\
# The rules that this package is written to. ruff uses them here in place of the project's.
line-length = 110

[lint]
select = ["E", "F", "W", "B", "UP", "SIM", "RET"]
ignore = ["B905"]
"""
_SIGNPOST = '''"""Lets a script started in this folder find the port's {package}. Written by porter."""

from pathlib import Path

__path__ = [str(Path(__file__).resolve().parents[{depth}] / "{package}")]
'''


class Output:
    def __init__(self, source: Path, path: Path | None, target: str, support_package: str) -> None:
        if not all(part.isidentifier() for part in support_package.split(".")):
            raise PorterError(
                f"--support-package {support_package} is not a module name; give one such as app.support"
            )
        named = source if source.name not in ("", "..") else source.resolve()
        stem, suffix = (named.name, "") if source.is_dir() else (named.stem, named.suffix)
        self.source, self.target, self.package = source, target, support_package
        self.path = path or named.with_name(f"{stem}_{target}{suffix}")
        self.root = self.path if source.is_dir() else self.path.parent
        self.support = self._support_folder()
        self._check_paths()

    def _check_paths(self) -> None:
        if not self.source.exists():
            return
        source, path = self.source.resolve(), Path(os.path.realpath(self.path))
        wanted = "folder" if source.is_dir() else "file"
        problem = None
        if source == path or (path.exists() and source.samefile(path)):
            problem = "the output is the source, which porter never overwrites; give another -o"
        elif source.is_dir() and source.is_relative_to(path):
            problem = "the output folder holds the source; give a folder of its own with -o"
        elif path.exists() and (source.is_dir() != path.is_dir() or not (path.is_dir() or path.is_file())):
            problem = f"the source is a {wanted}, so -o must name a {wanted}"
        elif source.is_file() and (self.source.suffix == ".ipynb") != (self.path.suffix == ".ipynb"):
            problem = f"the port is of the source's kind; give -o the ending {self.source.suffix or '.py'}"
        elif (
            path.is_relative_to(source) and path.exists() and any(path.iterdir()) and not self._has_manifest()
        ):
            problem = "the output folder is a part of the source; give a new or empty folder with -o"
        elif source.is_relative_to(self.support.resolve()):
            problem = f"the source lies where {self.package} would go; give another -o or --support-package"
        if problem:
            raise PorterError(problem, self.path)

    def _has_manifest(self) -> bool:
        return (self.support / FILE_NAME).is_file()

    def _support_folder(self) -> Path:
        """A dotted package starts at the output, unless the output is itself that package."""
        parts = self.package.split(".")
        own = {
            self.root.absolute().name,
            self.source.absolute().name if self.source.is_dir() else self.source.absolute().parent.name,
        }
        inside = len(parts) > 1 and parts[0] in own and not (self.source / parts[0]).is_dir()
        return self.root.joinpath(*parts[inside:])

    def earlier_ports(self) -> Iterator[Path]:
        """Yield what porter has written into the source folder, which is no part of the source."""
        yield self.path
        if not self.source.is_dir():
            return
        home = self.source.resolve()
        for path in files_under(
            self.source, lambda path, is_folder: not is_folder and path.name != FILE_NAME, {}
        ):
            if path.parent.name != self.support.name or path.parent == self.source:
                continue
            root = path.parent.parent
            try:
                manifest = Manifest.read(path)
            except PorterError:
                continue
            if any((root / port.source).resolve().is_relative_to(home) for port in manifest.ports.values()):
                yield path.parent
                yield from (root / key for key in (*manifest.hashes, *manifest.copies))

    def plan(self, project: Project, conversion: Conversion, merge: bool = False) -> Installation:
        """Work out every file to write, and fill in each port's path and the requirements."""
        plan = Installation(self.root, self.support)
        ports = plan.manifest.ports
        for key in [key for key in ports if not (self.root / key).exists()]:
            del ports[key]
        for file in conversion.files:
            self._plan_record(plan, file, merge)
        selection = _selection_for(ports.values())
        own = [ports[plan.key(file.output)] for file in conversion.files if file.output]
        conversion.requirements = requirements_of(
            own, selection if len(own) == len(ports) else _selection_for(own)
        )
        for file in conversion.files:
            self._plan_port(plan, project, file, conversion.requirements)
        if self.source.is_dir():
            self._plan_other_files(plan, project, conversion)
        files = selection.files() if selection.exports else {}
        if files:
            files["ruff.toml"] = _LINT_SETTINGS
        if _DIALECT_FILE in files:
            files[_DIALECT_FILE] = self._with_versions(files[_DIALECT_FILE], ports, conversion)
        files["requirements.txt"] = "".join(
            f"{n}\n" for n in requirements_of(list(ports.values()), selection)
        )
        self._check_support(project, files)
        plan.texts |= {self.support / name: text.encode() for name, text in files.items()}
        for path in plan.texts:
            plan.copies.pop(path, None)
        self._check_source_is_safe(plan)
        return plan

    def _destination(self, path: Path) -> Path:
        return self.path / path.relative_to(self.source) if self.source.is_dir() else self.path

    def _plan_record(self, plan: Installation, file: FilePort, merge: bool) -> None:
        file.output = self._destination(file.source)
        key, needs = plan.key(file.output), set(file.needs)
        earlier = plan.manifest.ports.get(key)
        if merge and earlier and earlier.target == self.target and plan.is_edited(file.output):
            needs |= earlier.support  # the user's edits may call them
        plan.manifest.ports[key] = PortRecord(
            self.target,
            Path(os.path.relpath(file.source, self.root)).as_posix(),
            [[need.module, need.name, need.exported] for need in sorted(needs)],
            list(file.dialect.tensorflow),
            list(file.dialect.keras),
            runs_of(file.source_map),
            bool(re.search(r"(?m)^\s*(import|from) numpy\b", file.code)),
            optional_libraries(file.code),
        )

    def _plan_port(
        self, plan: Installation, project: Project, file: FilePort, requirements: list[str]
    ) -> None:
        assert file.output
        source = project.files[file.source]
        if file.source.name == "setup.py":
            from porter.bundle.requirement_files import rewrite_setup_script

            file.code = rewrite_setup_script(file.code, requirements)
        plan.texts[file.output] = source.encode(file.code, requirements)
        file.original, file.code = source.shown(with_newlines(source.stored)), source.shown(file.code)
        if os.access(file.source, os.X_OK):
            plan.executable.add(file.output)
        depth = len(file.output.parent.relative_to(self.root).parts)
        if depth and "." not in self.package and (file.needs or _may_import_a_port(project, file)):
            text = _SIGNPOST.format(package=self.package, depth=depth)
            plan.texts.setdefault(file.output.parent / f"{self.package}.py", text.encode())

    def _plan_other_files(self, plan: Installation, project: Project, conversion: Conversion) -> None:
        from porter.bundle.requirement_files import rewritten_requirements

        failed = (project.files.keys() | project.unreadable.keys()) - {
            file.source for file in conversion.files
        }
        for path in (*project.other_files, *sorted(failed)):
            destination = self._destination(path)
            if path in failed and (destination.exists() and plan.key(destination) in plan.manifest.ports):
                continue  # its last good port stays
            if path.is_symlink():
                plan.copies[destination] = path
                plan.links[destination] = self._link_target(path)
            elif not os.access(path, os.R_OK) or path.is_dir():
                if path not in failed:
                    conversion.errors.append(PorterError("cannot copy it; check its permissions", path))
            elif (data := rewritten_requirements(path, conversion.requirements)) is not None:
                plan.texts[destination] = data
            else:
                plan.copies[destination] = path

    def _link_target(self, link: Path) -> Path:
        """A link into the source leads to the same place in the port; any other, to where it led."""
        home = self.source.resolve()
        target = Path(os.path.normpath(link.parent.resolve() / link.readlink()))
        return Path(os.path.relpath(target, link.parent.resolve())) if target.is_relative_to(home) else target

    def _check_support(self, project: Project, files: dict[str, str]) -> None:
        theirs = (self._destination(path) for path in (*project.files, *project.other_files))
        ours = {self.support / name for name in (*files, FILE_NAME)} | {self.support.with_suffix(".py")}
        if clash := next((path for path in theirs if path in ours), None):
            message = (
                f"this file of the project is in the way of {self.package}; give another --support-package"
            )
            raise PorterError(message, clash)

    def _check_source_is_safe(self, plan: Installation) -> None:
        """A link inside the output could lead back into the source."""
        source, path = self.source.resolve(), self.path.resolve()
        for folder in {file.parent for file in (*plan.texts, *plan.copies)}:
            real = folder.resolve()
            if real.is_relative_to(source) and not (
                real.is_relative_to(path) and path.is_relative_to(source)
            ):
                message = "leads into the source, which is never overwritten; remove the link"
                raise PorterError(message, folder)

    def _with_versions(self, text: str, ports: dict[str, PortRecord], conversion: Conversion) -> str:
        """Write the detected versions into the support code, which all ports of the folder share."""
        own = {file.output: file for file in conversion.files}
        for name, option in (("tensorflow", "tf"), ("keras", "keras")):
            chosen = getattr(conversion.dialect, name)
            found = {key: tuple(getattr(port, name)) for key, port in ports.items() if port.needs}
            # Only a port whose support code reads a version has a say in it.
            rivals = [key for key in found if found[key] != chosen and _reads(ports[key], name.upper())]
            if rivals and not any(found[key] == chosen and _reads(ports[key], name.upper()) for key in found):
                chosen = found[rivals[0]]
            for key in (key for key in rivals if found[key] != chosen):
                flag = "--{} {}.{}".format(option, *found[key])
                if (file := own.get(self.root / key)) is None:
                    message = f"{key} beside it was ported with {flag}; pass that, or use another folder"
                    raise PorterError(message, self.path)
                message = "{} follows {} {}.{} in this folder".format(self.package, name, *chosen)
                message += f", and some defaults differ; convert this program apart, with {flag}"
                file.marks.append(Mark(file.source, 1, 1, "todo", "mixed versions", message))
            text = re.sub(rf"(?m)^({name.upper()}\b.*= ).*", rf"\g<1>{chosen}", text)
        return text


def _may_import_a_port(project: Project, file: FilePort) -> bool:
    source = project.files[file.source]
    return bool(project.imported_by(source)) or "sys.path" in source.text


def _selection_for(ports: Iterable[PortRecord]) -> Selection:
    needs: dict[str, set[SupportName]] = {}
    for port in ports:
        if port.needs:
            needs.setdefault(port.target, set()).update(port.support)
    selection = Selection()
    for target, names in needs.items():
        selection.add(target, names)
    return selection


def _reads(port: PortRecord, version: str) -> bool:
    return version in _versions_read(port.target, frozenset(port.support))


@functools.lru_cache(256)
def _versions_read(target: str, needs: frozenset[SupportName]) -> set[str]:
    selection = Selection()
    selection.add(target, needs)
    return selection.names.get("plain.dialect", set())
