"""What numpy and other common libraries return."""

from __future__ import annotations

import ast

from porter.analysis import builtins, calls, containers
from porter.analysis.dtypes import named_dtypes
from porter.analysis.frame import Arguments, Frame, kept
from porter.analysis.kinds import (
    DTYPES,
    FLOAT,
    FOREIGN,
    INT,
    NONE,
    NOTHING,
    SETTING,
    STR,
    UNKNOWN,
    Array,
    Container,
    DType,
    Foreign,
    Function,
    Instance,
    Method,
    Op,
    Python,
    Shape,
    SupportObject,
    Tensor,
    Tuple,
    TupleClass,
    Unknown,
    Value,
    has,
    is_all,
    is_scalar,
    one,
    only,
    union,
)

# These take arrays, and fail on a tensor that requires a gradient or lives on a GPU.
ARRAY_LIBRARIES = {
    *("numpy", "scipy", "sklearn", "matplotlib", "pylab", "mpl_toolkits", "pandas", "seaborn", "PIL", "cv2"),
    *("skimage", "imageio", "gym", "gymnasium", "h5py", "librosa", "soundfile", "wandb", "statistics", "csv"),
}
_SETTINGS = {"parse_args", "parse_known_args", "FLAGS", "safe_load", "full_load"}
_FLOAT_DRAWS = {
    "rand": 0,
    "randn": 0,
    "random": 0,
    "random_sample": 0,
    "standard_normal": 0,
    "normal": 2,
    "uniform": 2,
}
_MAKES_FLOAT64 = {"zeros", "ones", "empty", "eye", "identity", "linspace", "logspace"}
_KEEPS_DTYPE = {
    *("reshape", "ravel", "flatten", "transpose", "squeeze", "expand_dims", "copy", "swapaxes", "moveaxis"),
    *("array", "asarray", "ascontiguousarray", "tile", "repeat", "take", "roll", "flip", "abs", "pad"),
    *("stack", "concatenate", "vstack", "hstack", "max", "min", "zeros_like", "ones_like", "sort", "T"),
}
_MAY_SHARE = {
    *("reshape", "ravel", "transpose", "squeeze", "expand_dims", "swapaxes", "moveaxis", "view", "flip"),
    *("asarray", "ascontiguousarray", "atleast_1d", "atleast_2d", "split", "array_split", "diagonal"),
}
_FLOATING = {"sqrt", "exp", "log", "log2", "log10", "sin", "cos", "tan", "tanh", "mean", "std", "var", "norm"}
_REDUCTIONS = {"sum", "prod", "mean", "std", "var", "max", "min", "median", "norm", "argmax", "argmin"}
MAKES_NEW_ARRAY = {
    *_FLOATING,
    *_REDUCTIONS,
    *("array", "copy", "abs", "round", "clip", "where", "stack", "concatenate", "vstack", "hstack", "tile"),
    *("repeat", "argsort", "unique", "cumsum", "dot", "matmul", "maximum", "minimum", "square", "floor"),
    *("allclose", "isclose", "array_equal", "isnan", "isfinite", "all", "any", "bincount", "percentile"),
    *("ceil", "choice", "save", "savetxt", "savez", "zeros_like", "ones_like", "count_nonzero"),
}


def foreign_attribute(kind: Foreign, name: str) -> Value:
    if kind.package == "numpy" and name.rstrip("_") in DTYPES:
        return one(DType(name.rstrip("_"), native=False))
    if kind.name in ("numpy", "math") and name in ("pi", "e", "inf", "nan", "tau"):
        return FLOAT
    if kind.name == "numpy" and name in ("newaxis", "r_", "c_", "mgrid", "ogrid"):
        return NONE if name == "newaxis" else one(Array())
    if name == "FLAGS":
        return SETTING
    if name == "shape":
        return one(Shape())
    # Bounding the name keeps a loop such as `x = x.parent` finite.
    return one(
        Foreign(f"{kind.name}.{name}" if kind.name.count(".") < 3 else f"{kind.package}.object.{name}")
    )


def array_attribute(array: Array, name: str) -> Value:
    fixed = {"shape": one(Shape()), "ndim": INT, "size": INT, "dtype": one(DType(array.dtype, native=False))}
    if name in ("T", "flat", "real", "imag"):
        return one(Array(array.dtype if name in ("T", "flat") else "", source=array.source))
    return fixed.get(name) or one(Method(array, name))


def call_array_method(frame: Frame, site: ast.AST, array: Array, name: str, arguments: Arguments) -> Value:
    if name == "astype":
        return frozenset(Array(dtype, array.scalar) for dtype in _numpy_dtypes(arguments.get(0, "dtype")))
    if name in ("item", "tolist"):
        return SETTING
    if name == "numpy":  # an array that stands for a tensor, as tf.function would have made it
        return one(array)
    return _call_numpy(frame, name, arguments.after(one(array)))


def _numpy_dtypes(value: Value) -> set[str]:
    builtin = {
        Foreign("builtins.float"): "float64",
        Foreign("builtins.int"): "int64",
        Foreign("builtins.bool"): "bool",
    }
    named = named_dtypes(frozenset(kind for kind in value if kind not in builtin))
    return {"float64" if name == "float" else name for name in named} | {
        builtin[k] for k in value if k in builtin
    }  # type: ignore[index]


def _call_numpy(frame: Frame, name: str, arguments: Arguments) -> Value:
    given, first = arguments.every(), arguments.get(0)
    if not all(given):
        return NOTHING
    if name in ("shape", "ndim", "size"):
        return one(Shape()) if name == "shape" else INT
    place = 1 if name in ("array", "asarray", "zeros", "ones", "empty") else 99
    if dtype := (arguments.keywords.get("dtype") or arguments.get(place)) - NONE:
        return frozenset(Array(dtype) for dtype in _numpy_dtypes(dtype))
    if name in _MAKES_FLOAT64:
        return one(Array("float64"))
    leaves = frame.heap.leaves(first)
    dtypes = {_numpy_dtype(kind) for kind in leaves} or {""}
    scalar = name in _REDUCTIONS and len(given) == 1
    scalar |= name in _FLOATING | {"abs", "power", "ceil", "floor", "maximum", "minimum"} and all(
        is_scalar(kind) for value in given for kind in value
    )
    if name in _FLOATING:
        dtypes = {dtype if "float" in dtype else "float" for dtype in dtypes}
    elif name in ("argmax", "argmin", "argsort", "nonzero"):
        dtypes = {"int64"}
    elif name == "arange":
        dtypes = {"int64" if union(*given) == INT else ""}
    elif name not in _KEEPS_DTYPE:
        dtypes = {""}
    sources = {array.source for array in only(first, Array) if name in _MAY_SHARE} or {None}
    return frozenset(Array(dtype, scalar, source) for dtype in dtypes for source in sources)


def _numpy_dtype(kind: object) -> str:
    if isinstance(kind, Python):
        return {"int": "int64", "float": "float64", "bool": "bool"}.get(kind.type, "")
    return kind.dtype if isinstance(kind, (Array, Tensor)) else ""


def _call_numpy_random(name: str, arguments: Arguments) -> Value:
    if name in ("RandomState", "default_rng", "Generator"):
        return one(Foreign("numpy.random"))
    if name in ("seed", "shuffle"):
        return NONE
    sizeless = "size" not in arguments.keywords and all(map(is_scalar, union(*arguments.every())))
    count = len(arguments.positional) + 99 * (arguments.starred is not None)
    if "dtype" in arguments.keywords:
        return frozenset(Array(dtype) for dtype in _numpy_dtypes(arguments.keywords["dtype"]))
    if name in _FLOAT_DRAWS:
        return FLOAT if sizeless and count <= _FLOAT_DRAWS[name] else one(Array("float64"))
    if name in ("randint", "integers"):
        return INT if sizeless and count <= 2 else one(Array("int64"))
    return one(Array("int64" if name in ("permutation", "choice") and arguments.get(0) == INT else ""))


def call(frame: Frame, site: ast.AST, callee: Foreign, arguments: Arguments) -> Value:
    package, name = callee.package, callee.name.rpartition(".")[2]
    if package == "numpy":
        calls.escape(frame, site, arguments, one(Array()))
        if name == "dtype":
            return frozenset(DType(dtype, native=False) for dtype in _numpy_dtypes(arguments.get(0)))
        if name in ("vectorize", "errstate", "printoptions", "finfo", "iinfo", "poly1d"):
            return SETTING if name.endswith("info") else FOREIGN
        random = callee.name.startswith("numpy.random.")
        return _call_numpy_random(name, arguments) if random else _call_numpy(frame, name, arguments)
    if (known := _call_standard(frame, site, package, name, arguments)) is not None:
        return known
    ours = frame.heap.leaves(union(*arguments.every()))
    holds_tensors = has(ours, Tensor, Unknown, SupportObject, Op) and package not in ARRAY_LIBRARIES
    calls.escape(frame, site, arguments, UNKNOWN if holds_tensors else FOREIGN)
    if holds_tensors or (
        has(ours, Function, Instance) and package in ("functools", "copy", "multiprocessing")
    ):
        return UNKNOWN
    return one(Foreign(f"{package}.object")) if package else FOREIGN


def _call_standard(
    frame: Frame, site: ast.AST, package: str, name: str, arguments: Arguments
) -> Value | None:
    heap, first = frame.heap, arguments.get(0)
    if name in _SETTINGS or (package in ("json", "yaml", "tomllib") and name in ("load", "loads")):
        return SETTING
    match package, name:
        case "math", _:
            return (
                INT if name in ("ceil", "floor", "gcd", "factorial") else SETTING if name == "prod" else FLOAT
            )
        case ("time", "time" | "perf_counter" | "monotonic") | ("random", "random" | "uniform" | "gauss"):
            return FLOAT
        case "random", "randint" | "randrange":
            return INT
        case "random", "choice":
            return kept(containers.iterate(frame, site, first))
        case ("random", "sample" | "choices") | ("itertools", "islice" | "cycle") | ("collections", "deque"):
            return heap.container(site, kept(containers.iterate(frame, site, first)))
        case "itertools", "chain":
            return heap.container(site, kept(containers.iterate(frame, site, union(*arguments.every()))))
        case ("tqdm", "trange") | ("itertools", "count") | ("six", "range" | "xrange"):
            return heap.container(site, INT, "iterator")
        case "tqdm", "tqdm" if first:
            return heap.container(site, kept(containers.iterate(frame, site, first)), "iterator")
        case "einops", "rearrange" | "reduce" | "repeat" if is_all(first, Tensor) or (
            arguments.positional and not first
        ):
            return frame.derive({tensor.dtype for tensor in only(first, Tensor)}, [first])
        case "copy", "copy" | "deepcopy":
            return first
        case "os", "join" | "basename" | "dirname" | "abspath":
            return STR
        case ("collections", "OrderedDict") | ("six", "zip" | "map"):
            return builtins.call(frame, site, "dict" if package == "collections" else name, arguments)
        case "collections", "defaultdict":
            return heap.container(site, calls.call(frame, site, first, Arguments()), "dict")
        case "collections", "namedtuple":
            return _named_tuple(site)
        case "functools", "partial":
            return _partial(frame, site, arguments)
    return None


def _named_tuple(site: ast.AST) -> Value | None:
    given = [
        *getattr(site, "args", ())[1:2],
        *(k.value for k in getattr(site, "keywords", ()) if k.arg == "field_names"),
    ]
    try:
        names = ast.literal_eval(given[0])
    except (ValueError, IndexError):
        return UNKNOWN
    fields = tuple(names.replace(",", " ").split() if isinstance(names, str) else names)
    return one(TupleClass(Tuple(site, len(fields), fields)))


def _partial(frame: Frame, site: ast.AST, arguments: Arguments) -> Value:
    """With keywords only, later positions keep their meaning, so the function itself stands in."""
    function, heap = arguments.get(0), frame.heap
    for kind in only(function, Function):
        for name, value in arguments.keywords.items():
            heap.write(("default", kind.scope, name), value)
    frame.facts.loosely_called |= {kind.row for kind in only(function, Op)}
    if len(arguments.positional) == 1 and not has(function, Op, Container) and arguments.starred is None:
        return function
    calls.escape(frame, site, arguments, UNKNOWN | union(*arguments.every()[1:]))
    return UNKNOWN
