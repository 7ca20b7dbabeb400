"""What the lifter knows of TensorFlow's names, and how it reads their arguments."""

from __future__ import annotations

import ast
import functools
import re

from porter.lift.errors import Refusal, shown
from porter.lift.index import Index
from porter.tables import Row

PLACEHOLDERS = {"placeholder", "placeholder_with_default", "sparse_placeholder"}
MAKERS = {"Variable", "get_variable"}
SESSIONS = {"Session", "InteractiveSession"}
PLUMBING = SESSIONS | {"ConfigProto", "GPUOptions", "Graph", "get_default_graph", "get_default_session"}
SCOPES = {"name_scope", "variable_scope", "device"}
SWITCHES = {"disable_v2_behavior", "disable_eager_execution", "reset_default_graph"}
ASSIGNS = {"assign", "assign_add", "assign_sub"}
SCATTERS = {
    f"scatter_{way}" for way in ("update", "add", "sub", "mul", "div", "nd_update", "nd_add", "nd_sub")
}
JOINS = {"group", "no_op"}
INITIALIZERS = {
    *("global_variables_initializer", "local_variables_initializer", "variables_initializer"),
    "tables_initializer",
}
VARIABLE_LISTS = {"trainable_variables", "global_variables", "local_variables"}
LISTINGS = VARIABLE_LISTS | {
    *("get_collection", "summary.merge_all", "train.get_global_step"),
    *(f"losses.get_{part}" for part in ("losses", "regularization_losses")),
}
TRAINING = {"minimize", "compute_gradients", "apply_gradients"}
LAYERS = {
    *(f"layers.{kind}" for kind in ("dense", "conv2d", "conv2d_transpose", "batch_normalization")),
    *(f"contrib.layers.{kind}" for kind in ("fully_connected", "linear", "conv2d", "conv2d_transpose")),
    *("contrib.layers.batch_norm", "contrib.layers.layer_norm"),
}
SUMMARIES = {"summary.scalar", "summary.histogram", "summary.image"}
CELLS = {"lifted.PlainCell", "lifted.GatedCell", "lifted.MemoryCell"}
CELL_WRAPPERS = {"lifted.CellStack", "lifted.DropoutCell"}
RECURRENCES = {f"lifted.run_{way}" for way in ("sequence", "steps", "both_ways", "steps_both_ways")}
DISTRIBUTIONS = {"lifted.Normal", "lifted.Categorical", "lifted.Bernoulli"}
AVERAGES = "train.ExponentialMovingAverage"
_STRUCTURE = {
    *(PLACEHOLDERS | MAKERS | PLUMBING | SCOPES | SWITCHES | ASSIGNS | SCATTERS | JOINS | INITIALIZERS),
    *(LISTINGS | LAYERS | SUMMARIES | CELLS | CELL_WRAPPERS | RECURRENCES),
    *("gradients", "add_to_collection", "get_variable_scope", "AUTO_REUSE", "control_dependencies", AVERAGES),
    *("train.global_step", "train.Saver", "contrib.layers.arg_scope", "lifted.Batches", "lifted.build"),
    "lifted.share",
}
_OPTIMIZER = re.compile(
    r"train\.(GradientDescent|Momentum|Adam|RMSProp|Adagrad|Adadelta|Ftrl|Proximal\w+)Optimizer"
)
_HARMLESS = re.compile(
    r"(flags|app|logging|errors|gfile|io\.gfile|keras\.datasets)\b|.*\.read_data_sets$|random\.set_seed"
    r"|__version__|train\.(latest_checkpoint|get_checkpoint_state|list_variables|load_variable)"
    r"|train\.(NewCheckpointReader|load_checkpoint)|lifted\.FileWriter|Summary\b|contrib\.training\.HParams"
    r"|contrib\.learn\.preprocessing\.|keras\.(preprocessing|utils\.to_categorical)"
)
_OTHER_OPS = re.compile(
    r"stop_gradient|clip_by_\w+|linalg\.global_norm|newaxis|random\.\w+|nest\.\w+|debugging\.(check_numerics|assert_(?!shapes|rank)\w+)"
    r"|keras\.optimizers\.schedules\.\w+Decay(Restarts)?|keras\.regularizers\.\w+|lifted\.\w+"
)
_SEVERAL_RESULTS = re.compile(
    r"(.*\.)?(split|unstack|moments|weighted_moments|top_k|unique\w*|meshgrid|svd|qr|eigh?|lu|slogdet|shape_n"
    r"|dynamic_partition|clip_by_global_norm|cond|case|while_loop|map_fn|scan|fold[lr]|identity_n"
    r"|\w+_with_argmax|fused_batch_norm|setdiff1d|\w+_sampler|ctc_(?!loss)\w+|TensorArray|numpy_function)"
    r"|sparse\.(?!to_dense|sparse_dense_matmul|reduce_sum$).*|nest\..*|keras\.regularizers\..*|data\..*"
    r"|lifted\.([A-Z]\w+|run_\w+|normalize_batch|aligned|fed_sparse)"
)


def is_optimizer(name: str) -> bool:
    return bool(_OPTIMIZER.fullmatch(name))


def is_harmless(index: Index, node: ast.AST) -> bool:
    """Whether a name has nothing to do with the graph."""
    return _is_harmless(index.api(node), index.row(node))


@functools.lru_cache(4096)
def _is_harmless(name: str, row: Row | None) -> bool:
    return bool(_HARMLESS.match(name) or (row and row.path.name == "dtypes.yaml"))


def is_op(index: Index, node: ast.AST) -> bool:
    """Whether a name means the same in a graph and in eager code, and has no effect but its result."""
    row, name = index.row(node), index.api(node)
    if row is None or row.unsupported or name in _STRUCTURE or is_harmless(index, node):
        return False
    if _OTHER_OPS.fullmatch(name):
        return True
    if row.path.name == "debugging.yaml" or name == "py_function":
        return False
    return row.path.parent.name in ("ops", "nn", "image") or row.path.name == "initializers.yaml"


def is_structural(index: Index, call: ast.Call) -> bool:
    """Whether a call of a TensorFlow function does more to the graph than compute."""
    name = index.api(call)
    is_plain = name in SCOPES or name.startswith("data.Dataset.") or is_harmless(index, call)
    return bool(name) and not (is_plain or is_op(index, call))


def is_random(index: Index, node: ast.AST) -> bool:
    """Whether a call draws, or makes an object that does or that holds a run's state."""
    row, name = index.row(node), index.api(node)
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Call):
        maker = index.api(node.func)
        return "nitializer" in maker and not re.search("[cC]onstant|Zeros|Ones", maker)
    if name in DISTRIBUTIONS or name == "TensorArray":
        return True
    is_drawn = row and (row.stateful or name.startswith("random.")) and "nitializer" not in row.path.name
    return bool(is_drawn) and not is_harmless(index, node)


def is_known(index: Index, node: ast.AST) -> bool:
    name = index.api(node)
    structural = name in _STRUCTURE or is_optimizer(name) or name.startswith(("GraphKeys.", "data.Dataset."))
    return structural or is_op(index, node) or is_harmless(index, node)


def gives_one_tensor(name: str) -> bool:
    return not _SEVERAL_RESULTS.fullmatch(name)


def method_name(node: ast.AST | None) -> str:
    return node.func.attr if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) else ""


def receiver(call: ast.AST) -> ast.expr:
    return call.func.value  # type: ignore[attr-defined]


def is_none(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def keyword(call: ast.Call, name: str) -> ast.expr | None:
    return next((item.value for item in call.keywords if item.arg == name), None)


def arguments(call: ast.Call, order: str, ignored: str = "name", nones: bool = False) -> dict[str, ast.expr]:
    """Bind a call to the parameters listed in `order`, of which those after `*` are only keywords.

    Any other is refused. Those given None are left out, unless `nones`.
    """
    positional, _, others = (part.split() for part in order.partition("*"))
    if len(call.args) > len(positional) or any(isinstance(value, ast.Starred) for value in call.args):
        raise Refusal(call, f"the arguments of {shown(call.func)}")
    given = dict(zip(positional, call.args))
    for item in call.keywords:
        if item.arg and item.arg in positional + others:
            given[item.arg] = item.value
        elif item.arg not in ignored.split() and not is_none(item.value):
            raise Refusal(call, f"`{item.arg or '**'}=` in {shown(call.func)}")
    return {name: value for name, value in given.items() if nones or not is_none(value)}


def bound(index: Index, call: ast.Call) -> dict[str, ast.expr]:
    """The arguments of an op by the names in its row, which may be none."""
    row = index.row(call)
    listed = list(row.signature.parameters) if row and row.signature else []
    renamed = row.renamed if row else {}
    given = dict(zip(listed, call.args)) | {
        renamed.get(str(k.arg), str(k.arg)): k.value for k in call.keywords
    }
    return {name: value for name, value in given.items() if not is_none(value)}


def whole_names(index: Index) -> list[ast.expr]:
    """Each use of a TensorFlow name, without the namespaces that lead to it."""
    if "whole names" not in index.facts:
        found = [node for node in (*index.all(ast.Name), *index.all(ast.Attribute)) if index.api(node)]
        index.facts["whole names"] = [n for n in found if not isinstance(index.parents[n], ast.Attribute)]
    return index.facts["whole names"]


def uses(index: Index, *wanted: str) -> bool:
    """Whether the program names any of these."""
    if "apis" not in index.facts:
        index.facts["apis"] = {index.api(node) for node in whole_names(index)}
    return not index.facts["apis"].isdisjoint(wanted)


def identifier_for(name: str) -> str:
    return re.sub(r"\W+", "_", name if name[:1].isalpha() else f"v_{name}").strip("_")
