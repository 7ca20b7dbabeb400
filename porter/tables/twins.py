"""Names whose row follows how the program runs, and not how it spells them."""

from porter.tables.table import V1

_RULES = (
    *("GradientDescent", "Momentum", "Adam", "RMSProp", "Adagrad", "Adadelta", "Ftrl"),
    *("ProximalGradientDescent", "ProximalAdagrad"),
)
_SAME_IN_EAGER = frozenset(
    {
        "Variable",
        "TensorArray",
        "SparseTensor",
        "sparse.SparseTensor",
        "IndexedSlices",
        "train.ExponentialMovingAverage",
        *(f"train.{rule}Optimizer" for rule in _RULES),
    }
)
GRAPH_TWINS = _SAME_IN_EAGER | {
    "Tensor",
    "name_scope",
    "data.Dataset",
    "data.TFRecordDataset",
    "data.TextLineDataset",
}


def short_name(name: str) -> str:
    return name.removeprefix(f"{V1}.").removeprefix("tf.")


def for_mode(name: str, graph: bool) -> str:
    """The TensorFlow 1 row builds nodes, and the TensorFlow 2 row brings no graph into an eager port."""
    short = short_name(name)
    if not name.startswith("tf.") or short not in (GRAPH_TWINS if graph else _SAME_IN_EAGER):
        return name
    return f"{V1}.{short}" if graph else f"tf.{short}"
