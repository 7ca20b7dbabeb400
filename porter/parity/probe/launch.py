"""Starts one side: `python launch.py JOB.json`. Loads this folder as a package, without porter."""

import importlib.util
import os
import sys

if __name__ == "__main__":
    folder = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) != os.path.realpath(folder)]
    spec = importlib.util.spec_from_file_location("porter_probe", os.path.join(folder, "__init__.py"))
    assert spec is not None
    sys.modules["porter_probe"] = importlib.util.module_from_spec(spec)
    importlib.import_module("porter_probe.program").main(sys.argv[1])
