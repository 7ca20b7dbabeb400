"""Times `porter convert` against peers in the same run, in CPU seconds.

    python benchmarks/convert_speed.py [FOLDER ...]

The folders' Python files are the load; without any, the programs of the tests are.
"""

from __future__ import annotations

import ast
import os
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

ROOT = Path(__file__).parent.parent
SMALL_FILE = ROOT / "benchmarks/programs/fifty_lines.py"
UPGRADE = """
import sys, time
from tensorflow.tools.compatibility import ast_edits, tf_upgrade_v2
start = time.process_time()
ast_edits.ASTCodeUpgrader(tf_upgrade_v2.TFAPIChangeSpec()).process_tree(sys.argv[1], sys.argv[2], False)
print(time.process_time() - start)
"""


class Bench:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        # An installed package has its bytecode, so give both sides theirs.
        self.environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
        self.environment.setdefault("PYTHONPYCACHEPREFIX", str(scratch / "bytecode"))

    def python(self, *arguments: object) -> tuple[float, float]:
        """Return the CPU seconds, with those of any workers, and the peak megabytes of one process."""
        command = [sys.executable, *map(str, arguments)]
        with subprocess.Popen(command, env=self.environment, stderr=subprocess.PIPE, text=True) as process:
            said = process.stderr.read()
            _, status, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(status) not in (0, 1) or "Traceback" in said:
            sys.exit(said)
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024

    def convert(self, source: Path) -> tuple[float, float]:
        with tempfile.TemporaryDirectory() as output:
            return self.python(
                "-m", "porter", "convert", source, "--to", "torch", "-j", 1, "-o", Path(output, source.name)
            )

    def upgrade(self, source: Path) -> float:
        command = [sys.executable, "-c", UPGRADE, source, self.scratch / "upgraded"]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"tf_upgrade_v2 failed on these folders; give fewer\n{done.stderr[-2000:]}")
        return float(done.stdout.split()[-1])


def gather(folders: list[Path], load: Path) -> int:
    """Copy the files that are valid Python 3, and count their lines."""
    lines = 0
    for number, folder in enumerate(folders):
        for path in folder.rglob("*.py"):
            try:
                with warnings.catch_warnings(action="ignore"):
                    ast.parse(text := path.read_text("utf-8"))
            except (SyntaxError, ValueError):
                continue
            copy = load / f"project{number}" / path.relative_to(folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(text, "utf-8")
            lines += text.count("\n")
    return lines


def repeated(count: int, path: Path) -> Path:
    """Write one program with `count` copies of the small file's code, each with names of its own."""
    imports, body = SMALL_FILE.read_text().split("\n\n", 1)
    indented = "".join(f"    {line}\n" if line else "\n" for line in body.splitlines())
    path.write_text(
        imports + "".join(f"\n\ndef part{n}():\n{indented}\npart{n}()" for n in range(count)) + "\n"
    )
    return path


def report(label: str, figures: str, holds: bool) -> bool:
    print(f"{'ok  ' if holds else 'MISS'} {label}: {figures}", flush=True)
    return holds


def main(folders: list[Path], scratch: Path) -> bool:
    bench = Bench(scratch)
    rounds = [
        (bench.convert(SMALL_FILE)[0], bench.python("-c", "import libcst, yaml, click")[0]) for _ in range(6)
    ]
    ours, imports = map(min, zip(*rounds))
    held = report(
        "50 lines", f"{ours:.2f} s, {ours / imports:.2f} times the imports (at most 2)", ours <= 2 * imports
    )

    small, large = (bench.convert(repeated(count, scratch / f"times{count}.py"))[0] for count in (20, 200))
    figures = f"{small:.1f} s to {large:.1f} s, {large / small:.1f} times as long (at most 12)"
    held &= report("ten times the code", figures, large <= 12 * small)

    lines = gather(folders, scratch / "load")
    ours, theirs = bench.convert(scratch / "load")[0], bench.upgrade(scratch / "load")
    figures = f"{lines / ours:.0f} lines a second, {theirs / ours:.2f} times tf_upgrade_v2's (at least 1.25)"
    held &= report(f"{lines} lines", figures, theirs >= 1.25 * ours)

    largest = max(
        folders, key=lambda f: sum(p.stat().st_size for p in f.rglob("*") if p.suffix in (".py", ".ipynb"))
    )
    peak = bench.convert(largest.resolve())[1]
    return held & report(f"memory on {largest.name}", f"{peak:.0f} MB (under 500)", peak < 500)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(not main([*map(Path, sys.argv[1:])] or [ROOT / "tests/programs"], Path(folder)))
