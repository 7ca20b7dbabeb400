"""Runs the `>>>` examples of the installed TensorFlow's docstrings, for every name that porter maps.

    python benchmarks/conformance.py [PART_OF_A_NAME]

Each docstring's examples run under TensorFlow, as ports for both targets, and on the reference. The exit
status is 1 if a result differs where the port is not marked.
"""

import ast
import collections
import contextlib
import doctest
import functools
import importlib
import io
import os
import re
import sys
import tempfile
import warnings
from pathlib import Path

os.environ.setdefault("TF_USE_LEGACY_KERAS", "1")
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import numpy as np  # noqa: E402
import tensorflow as tf  # noqa: E402

import porter  # noqa: E402
from porter.tables import load_table  # noqa: E402
from tests import live  # noqa: E402
from tests.rows.sides import TargetSide, TensorFlowSide, leaves, reference_side  # noqa: E402

PRELUDE = "import os\nimport numpy as np\nimport tensorflow as tf\nresults = {}\n"
# Examples that touch files, the network, devices or the settings of the whole process.
OUTSIDE = re.compile(
    r"http|/tmp|\.io\.gfile|get_file|load_data|applications|distribute|tf\.config|tempfile|set_global_policy|"
    r"set_floatx|set_epsilon|set_image_data|disable_|enable_|Session|Graph\(|summary|\.save|Checkpoint|\.fit\("
)
# A seed repeats TensorFlow's numbers, and a port has the same distribution but other numbers.
DRAWS = re.compile(r"(?<!np\.)random|[dD]ropout|shuffle|[sS]ampl|seed|Noise")
SIDES = ("torch", "paddle", "reference")


def docstrings(part):
    seen = set()
    for row in load_table().rows():
        for name in (row.name, *row.aliases) if part in row.name and not row.unsupported else ():
            with contextlib.suppress(AttributeError, ImportError):
                found = functools.reduce(getattr, name.split(".")[1:], tf)
                members = vars(found).items() if isinstance(found, type) else ()
                for label, thing in ((name, found), *((f"{name}.{k}", v) for k, v in members if k[0] != "_")):
                    text = getattr(thing, "__doc__", None)
                    if isinstance(text, str) and ">>>" in text and text not in seen:
                        seen.add(text)
                        yield label, text


def statements_of(text):
    """Yield the examples' statements. Each expression, and each name assigned, is stored in `results`."""
    with contextlib.suppress(ValueError, SyntaxError):
        examples = [e for e in doctest.DocTestParser().get_examples(text) if not e.exc_msg]
        for place, node in enumerate(n for example in examples for n in ast.parse(example.source).body):
            if isinstance(node, ast.Expr):
                printed = isinstance(node.value, ast.Call) and ast.unparse(node.value.func) == "print"
                value = ast.Tuple(node.value.args) if printed else node.value
                yield f"results[{place}] = {ast.unparse(value)}"
            elif isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "_") != "_":
                yield f"{ast.unparse(node)}\nresults[{place}] = {node.targets[0].id}"
            else:
                yield ast.unparse(node)


def run(statements, scope, side):
    """Return each stored result as arrays, and the places of the statements that raised."""
    np.random.seed(0)
    found, failed = {}, set()
    for place, statement in enumerate(statements):
        try:
            with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
                exec(statement, scope)
            for key, value in scope.get("results", {}).items():
                if key not in found:
                    found[key] = None
                    found[key] = [np.array(side.array(leaf)) for leaf in leaves(value)]
        except Exception:
            failed.add(place)
            break
    return found, failed


def is_numeric(arrays):
    return bool(arrays) and all(array.dtype.kind in "biufc" for array in arrays)


def same(got, want):
    if got is None or len(got) != len(want):
        return False
    loose = any(array.dtype == np.float16 for array in want)
    return all(
        a.shape == b.shape
        and a.dtype.kind in "biufc"
        and np.allclose(a, b, 1e-2 if loose else 1e-3, 1e-4, True)
        for a, b in zip(got, want)
    )


def expected_of(text):
    """The statements that TensorFlow runs, and the results that are the same in every run."""
    statements = [PRELUDE, *statements_of(text)]
    source = "\n".join(statements)
    if OUTSIDE.search(source) or DRAWS.search(source):
        return [], {}
    # Initial weights are random, and rounding can hide that in a few runs.
    runs = 12 if re.search(r"Dense\(", source) else 2
    (first, failed), *others = (run(statements, {}, TensorFlowSide(tf)) for _ in range(runs))
    steady = {k: v for k, v in first.items() if is_numeric(v) and all(same(o.get(k), v) for o, _ in others)}
    return statements[: min(failed, default=None)], steady


def outcome(name, code, expected):
    """Return a verdict for each result: same, marked, raises or differs."""
    marked = False
    if name == "reference":
        scope, side, ported = live.execute_on_reference(""), reference_side(), code
        marked = "(porter):" in porter.convert_source(code, "torch", tf="2", keras="2").code
    else:
        port = porter.convert_source(code, name, tf="2", keras="2")
        live.install_support(name, port.needs)
        scope, side, ported, marked = {}, TargetSide(name), port.code, "(porter):" in port.code
    found, _ = run([ast.unparse(node) for node in ast.parse(ported).body], scope, side)
    for key, want in expected.items():
        if same(found.get(key), want):
            yield key, "same", None
        else:
            yield key, "marked" if marked else "differs" if key in found else "raises", found.get(key)


def main(part=""):
    warnings.simplefilter("ignore")
    for target in SIDES[:2]:
        importlib.import_module(target)
    counts = {name: collections.Counter() for name in SIDES}
    for label, text in docstrings(part):
        statements, expected = expected_of(text)
        for name in SIDES if expected else ():
            verdicts = list(outcome(name, "\n".join(statements), expected))
            counts[name].update(verdict for _, verdict, _ in verdicts)
            for key, verdict, got in [entry for entry in verdicts if entry[1] in ("differs", "raises")][:1]:
                line = next(s for s in statements if f"results[{key}]" in s).splitlines()[0]
                detail = f" gave {got}, not {expected[key]}" if verdict == "differs" else ""
                print(" ".join(f"{verdict} [{name}] {label}: {line[:110]}{detail}".split())[:330], flush=True)
    for name, count in counts.items():
        print(
            f"{name}: {count.total()} results;",
            ", ".join(f"{n} {verdict}" for verdict, n in count.most_common()),
        )
    return int(any(count["differs"] for count in counts.values()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        status = main(*sys.argv[1:])
    sys.exit(status)
