"""The target's side of the ops that plain/v1/ops.py declares."""

# ruff: noqa: F401
from ..affine import bias_add
from ..clipping import clip_by_global_norm, clip_by_norm
from ..convolution import conv_transpose, convolution, depthwise_conv
from ..creation import cast, identity, one_hot, ones, ones_like, zeros, zeros_like
from ..cross_entropy import (
    sigmoid_cross_entropy_with_logits,
    softmax_cross_entropy_with_logits,
    sparse_softmax_cross_entropy_with_logits,
)
from ..debugging import check_numerics
from ..dropout import dropout
from ..elementwise import add_n, clip_by_value, divide_no_nan, maximum, minimum, scalar_mul
from ..embedding import embedding_lookup
from ..gradients import stop_gradient
from ..indexing import where, where_v1
from ..keras.activations import get_activation
from ..keras.initializers import get_initializer
from ..modules import Module
from ..native import TARGET, Variable, xp
from ..nonlinear import log_softmax, relu, softmax, softplus
from ..normalization import batch_normalization, moments, normalized_by_batch
from ..pooling import avg_pool, max_pool
from ..products import matmul
from ..random_ops import random_categorical, random_normal, random_uniform, set_seed, truncated_normal
from ..reductions import argmax, reduce_all, reduce_max, reduce_mean, reduce_sum
from ..segments import confusion_matrix
from ..shaping import (
    concat,
    expand_dims,
    reshape,
    reverse,
    reverse_sequence,
    shape,
    split,
    squeeze,
    stack,
    transpose,
    unstack,
)
from ..special import erfc, ndtri
from ..tape import GradientTape, _trainable_variables
from .backend import enable_eager_execution
from .datasets import DatasetV1
from .training import (
    AdagradOptimizer,
    AdamOptimizer,
    FtrlOptimizer,
    GradientDescentOptimizer,
    MomentumOptimizer,
    RMSPropOptimizer,
)

absolute = xp.abs
equal = xp.eq
exp = xp.exp
floor = xp.floor
log = xp.log
log1p = xp.log1p
sigmoid = xp.sigmoid
sqrt = xp.sqrt
square = xp.square
tanh = xp.tanh


def candidate_variables(tape: GradientTape) -> list[Variable]:
    """The variables that the tape may have read. Paddle cannot tell which it did."""
    return list(tape.watched_variables() if TARGET == "torch" else _trainable_variables())
