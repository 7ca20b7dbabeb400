"""What the lifter knows of TensorFlow's names, and how it reads their arguments."""

from __future__ import annotations

import ast
import re

from porter.lift.errors import Refusal, shown
from porter.lift.index import Index

PLACEHOLDERS = {"placeholder", "placeholder_with_default"}
MAKERS = {"Variable", "get_variable"}
SESSIONS = {"Session", "InteractiveSession"}
PLUMBING = SESSIONS | {"ConfigProto", "GPUOptions", "Graph"}
SCOPES = {"name_scope", "variable_scope", "device"}
SWITCHES = {"disable_v2_behavior", "disable_eager_execution", "reset_default_graph"}
ASSIGNS = {"assign", "assign_add", "assign_sub"}
LISTINGS = {"trainable_variables", "get_collection"}
TRAINING = {"minimize", "compute_gradients", "apply_gradients"}
LAYERS = {"layers.dense", "layers.conv2d", "contrib.layers.fully_connected"}
_STRUCTURE = {
    *(PLACEHOLDERS | MAKERS | PLUMBING | SCOPES | SWITCHES | ASSIGNS | LISTINGS | LAYERS),
    *(
        "gradients",
        "add_to_collection",
        "global_variables_initializer",
        "get_variable_scope",
        "AUTO_REUSE",
        "train.global_step",
    ),
}
_OPTIMIZER = re.compile(
    r"train\.(GradientDescent|Momentum|Adam|RMSProp|Adagrad|Adadelta|Ftrl|Proximal\w+)Optimizer"
)
_HARMLESS = re.compile(
    r"(flags|app|logging|errors|gfile|io\.gfile)\b|.*\.read_data_sets$|random\.set_seed|__version__"
)
_OTHER_OPS = re.compile(
    r"stop_gradient|clip_by_\w+|linalg\.global_norm|newaxis|random\.\w+"
    r"|keras\.optimizers\.schedules\.\w+Decay"
)
_SEVERAL_RESULTS = re.compile(
    r"(.*\.)?(split|unstack|moments|weighted_moments|top_k|unique\w*|meshgrid|svd|qr|eigh?|lu|slogdet|shape_n"
    r"|dynamic_partition|clip_by_global_norm|cond|case|while_loop|map_fn|scan|fold[lr]|identity_n"
    r"|\w+_with_argmax|fused_batch_norm|setdiff1d|\w+_sampler|ctc_\w+|sparse\..*)"
)
SAME_SHAPE = re.compile(
    r"(math\.|nn\.)?(relu6?|elu|selu|leaky_relu|softplus|softsign|tanh|sigmoid|softmax|log_softmax|dropout|exp"
    r"|log|sin|cos|abs|square|sqrt|negative|identity|stop_gradient|cast|to_float|bias_add|l2_normalize"
    r"|clip_by_value|zeros_like|ones_like)"
)


def is_optimizer(name: str) -> bool:
    return bool(_OPTIMIZER.fullmatch(name))


def is_harmless(index: Index, node: ast.AST) -> bool:
    """Whether a name has nothing to do with the graph."""
    row = index.row(node)
    return bool(_HARMLESS.match(index.api(node)) or (row and row.path.name == "dtypes.yaml"))


def is_op(index: Index, node: ast.AST) -> bool:
    """Whether a name means the same in a graph and in eager code, and has no effect but its result."""
    row, name = index.row(node), index.api(node)
    if row is None or row.unsupported or is_harmless(index, node):
        return False
    if row.path.name in ("debugging.yaml", "sparse.yaml") or re.search(
        "py_func|numpy_func|TensorArray", name
    ):
        return False
    in_family = row.path.parent.name in ("ops", "nn", "image") or row.path.name == "initializers.yaml"
    return (in_family and name not in _STRUCTURE) or bool(_OTHER_OPS.fullmatch(name))


def is_random(index: Index, node: ast.AST) -> bool:
    row, name = index.row(node), index.api(node)
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Call):
        return "nitializer" in index.api(node.func)
    return bool(row and (row.stateful or name.startswith("random.")) and "nitializer" not in row.path.name)


def is_known(index: Index, node: ast.AST) -> bool:
    name = index.api(node)
    structural = name in _STRUCTURE or is_optimizer(name) or name.startswith(("GraphKeys.", "data.Dataset."))
    return structural or is_op(index, node) or is_harmless(index, node)


def gives_one_tensor(name: str) -> bool:
    return not _SEVERAL_RESULTS.fullmatch(name)


def method_name(node: ast.AST | None) -> str:
    return node.func.attr if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) else ""


def receiver(call: ast.AST) -> ast.expr:
    return call.func.value  # type: ignore[attr-defined, no-any-return]


def is_none(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def arguments(call: ast.Call, order: str, ignored: str = "name") -> dict[str, ast.expr]:
    """Bind a call to the parameters listed in `order`, leaving out those given None. Refuse any other."""
    names = order.split()
    if len(call.args) > len(names) or any(isinstance(value, ast.Starred) for value in call.args):
        raise Refusal(call, f"the arguments of {shown(call.func)}")
    given = dict(zip(names, call.args))
    for keyword in call.keywords:
        if keyword.arg in names:
            given[keyword.arg] = keyword.value
        elif keyword.arg not in ignored.split() and not is_none(keyword.value):
            raise Refusal(call, f"`{keyword.arg or '**'}=` in {shown(call.func)}")
    return {name: value for name, value in given.items() if not is_none(value)}


def whole_names(index: Index) -> list[ast.expr]:
    """Each use of a TensorFlow name, without the namespaces that lead to it."""
    found = [node for node in (*index.all(ast.Name), *index.all(ast.Attribute)) if index.api(node)]
    return [node for node in found if not isinstance(index.parents[node], ast.Attribute)]
