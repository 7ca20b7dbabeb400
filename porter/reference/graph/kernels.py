"""The reference's side of the ops that plain/v1/ops.py declares."""

# ruff: noqa: F401
from ..convolution import conv_transpose, convolution, depthwise_conv
from ..core.primitives import absolute, equal, exp, log, maximum, minimum, sigmoid, sqrt, stop_gradient, tanh
from ..cross_entropy import (
    bias_add,
    sigmoid_cross_entropy_with_logits,
    softmax_cross_entropy_with_logits,
    sparse_softmax_cross_entropy_with_logits,
)
from ..dropout import dropout
from ..embedding import embedding_lookup
from ..keras.activations import get_activation
from ..keras.initializers import get_initializer
from ..nonlinear import log_softmax, relu, softmax, softplus
from ..normalization import batch_normalization, moments, normalized_by_batch
from ..ops.creation import cast, identity, one_hot, ones, ones_like, zeros, zeros_like
from ..ops.debugging import check_numerics
from ..ops.elementwise import add_n, clip_by_value, divide_no_nan, floor, log1p, scalar_mul, square
from ..ops.indexing import where, where_v1
from ..ops.products import matmul
from ..ops.reductions import argmax, reduce_all, reduce_max, reduce_mean, reduce_sum
from ..ops.segments import confusion_matrix
from ..ops.shaping import (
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
from ..ops.special import erfc, ndtri
from ..pooling import avg_pool, max_pool
from ..random_ops import random_categorical, random_normal, random_uniform, set_seed, truncated_normal
from ..tapes import GradientTape
from ..training.clipping import clip_by_global_norm, clip_by_norm
from ..training.modules import Module
from .modes import enable_eager_execution
from .training import (
    AdagradOptimizer,
    AdamOptimizer,
    FtrlOptimizer,
    GradientDescentOptimizer,
    MomentumOptimizer,
    RMSPropOptimizer,
)
from .values import DatasetV1

candidate_variables = GradientTape.watched_variables
