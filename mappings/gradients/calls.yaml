# The frameworks' own calls that `porter probe` measures and `porter check` reads.
# Inputs are written as in a row's samples. `layers` is `paddle.fluid.layers`.
version: 1

# Rows whose gradient is TensorFlow's, and by design not that of the result. Differences cannot judge them, so
# the probe only sees whether they raise. The rows' own tests compare their gradients with TensorFlow's.
as_in_tensorflow:
  tf.compat.v1.nn.fused_batch_norm: the running statistics have no gradient
  tf.nn.softmax_cross_entropy_with_logits: the labels are taken to sum to one
  tf.compat.v1.nn.softmax_cross_entropy_with_logits: the labels have no gradient
  tf.math.betainc: a and b have no gradient
  tf.tensor_scatter_nd_update: an update that a later one overwrites has a gradient too

operators:
  "+": real(2, 4) + real(2, 4)
  "-": real(2, 4) - real(2, 4)
  "*": real(2, 4) * real(2, 4)
  "/": real(2, 4) / positive(2, 4)
  "//": positive(2, 4) // unit(2, 4)
  "%": positive(2, 4) % unit(2, 4)
  "**": positive(2, 4) ** real(2, 4)
  "@": real(2, 3) @ real(3, 2)
  "/ number": real(2, 4) / 3.0
  "** number": real(2, 4) ** 2
  "number **": 2.0 ** real(2, 4)
  "[:]": real(2, 4)[:, 1:3]
  "[::step]": real(2, 4)[:, ::2]

calls:
  - arguments: "(unit(2, 4))"
    torch: >-
      xp.abs xp.exp xp.expm1 xp.log xp.log1p xp.log2 xp.log10 xp.sqrt xp.rsqrt xp.square xp.reciprocal xp.sin
      xp.cos xp.tan xp.asin xp.acos xp.atan xp.sinh xp.cosh xp.tanh xp.asinh xp.atanh xp.erf xp.erfinv
      xp.lgamma xp.digamma xp.logit xp.i0 xp.floor xp.ceil xp.round xp.sign xp.sum xp.mean xp.max xp.min
      xp.amax xp.amin xp.prod xp.std xp.var xp.median xp.flatten xp.tril xp.triu xp.trace xp.diagonal
      xp.linalg.norm xp.norm xp.sort xp.unique xp.diag_embed xp.fft.fft xp.fft.rfft xp.erfc
    paddle: >-
      xp.abs xp.exp xp.expm1 xp.log xp.log1p xp.log2 xp.log10 xp.sqrt xp.rsqrt xp.square xp.reciprocal xp.sin
      xp.cos xp.tan xp.asin xp.acos xp.atan xp.sinh xp.cosh xp.tanh xp.asinh xp.atanh xp.erf xp.erfinv
      xp.lgamma xp.digamma xp.logit xp.i0 xp.floor xp.ceil xp.round xp.sign xp.sum xp.mean xp.max xp.min
      xp.amax xp.amin xp.prod xp.std xp.var xp.median xp.flatten xp.tril xp.triu xp.trace xp.diagonal
      xp.linalg.norm xp.norm xp.sort xp.unique xp.diag_embed xp.fft.fft xp.fft.rfft
    fluid: >-
      layers.abs layers.exp layers.log layers.log1p layers.sqrt layers.rsqrt layers.square layers.reciprocal
      layers.sin layers.cos layers.asin layers.acos layers.atan layers.tanh layers.erf layers.floor
      layers.ceil layers.round layers.sign layers.reduce_sum layers.reduce_mean layers.reduce_max
      layers.reduce_min layers.reduce_prod layers.mean layers.cumsum layers.flatten layers.tril layers.trace
      layers.logsumexp layers.diag_embed layers.argsort layers.unique
  - arguments: "(real(2, 4))"
    torch: >-
      F.relu F.relu6 F.leaky_relu F.elu F.selu F.celu F.gelu F.silu F.mish F.softplus F.softsign F.sigmoid
      F.tanh F.hardsigmoid F.hardswish F.hardtanh F.dropout F.normalize F.logsigmoid
    paddle: >-
      F.relu F.relu6 F.leaky_relu F.elu F.selu F.celu F.gelu F.silu F.mish F.softplus F.softsign F.sigmoid
      F.tanh F.hardsigmoid F.hardswish F.hardtanh F.dropout F.normalize F.log_sigmoid F.swish
    fluid: >-
      layers.relu layers.relu6 layers.leaky_relu layers.elu layers.selu layers.gelu layers.swish
      layers.softplus layers.softsign layers.sigmoid layers.logsigmoid layers.hard_sigmoid layers.hard_swish
      layers.softmax
  - arguments: "(real(2, 4), 1)"
    torch: >-
      xp.cumsum xp.cumprod xp.logsumexp xp.logcumsumexp xp.roll xp.unbind xp.topk xp.repeat_interleave
      xp.softmax xp.log_softmax F.softmax F.log_softmax
    paddle: >-
      xp.cumsum xp.cumprod xp.logsumexp xp.logcumsumexp xp.roll xp.unbind xp.topk xp.repeat_interleave
      F.softmax F.log_softmax
    fluid: layers.l2_normalize layers.roll layers.topk
  - arguments: "(positive(2, 4), positive(2, 4))"
    torch: >-
      xp.add xp.subtract xp.multiply xp.divide xp.pow xp.maximum xp.minimum xp.remainder xp.atan2
      xp.floor_divide xp.nextafter xp.dist xp.igamma xp.igammac xp.special.gammainc xp.special.gammaincc
      xp.special.zeta xp.div xp.fmod xp.xlogy F.mse_loss F.l1_loss F.smooth_l1_loss F.kl_div
      F.cosine_similarity
    paddle: >-
      xp.add xp.subtract xp.multiply xp.divide xp.pow xp.maximum xp.minimum xp.remainder xp.atan2
      xp.floor_divide xp.nextafter xp.dist xp.gammainc xp.gammaincc xp.mod F.mse_loss F.l1_loss
      F.smooth_l1_loss F.kl_div F.cosine_similarity
    fluid: >-
      layers.elementwise_add layers.elementwise_sub layers.elementwise_mul layers.elementwise_div
      layers.elementwise_pow layers.elementwise_max layers.elementwise_min layers.elementwise_mod
      layers.square_error_cost layers.mse_loss layers.cos_sim layers.kldiv_loss layers.smooth_l1
  - arguments: "(unit(2, 4), unit(2, 4))"
    torch: F.binary_cross_entropy F.binary_cross_entropy_with_logits
    paddle: F.binary_cross_entropy F.binary_cross_entropy_with_logits
    fluid: layers.sigmoid_cross_entropy_with_logits
  - arguments: "(real(2, 4), index(4, 2, dtype='int64'))"
    torch: F.cross_entropy F.nll_loss
    paddle: F.cross_entropy F.nll_loss
  - arguments: "(real(2, 4), index(4, 2, 1, dtype='int64'))"
    fluid: layers.softmax_with_cross_entropy
  - arguments: "(unit(2, 4), index(4, 2, 1, dtype='int64'))"
    fluid: layers.cross_entropy
  - arguments: "(real(2, 4), -0.5, 0.5)"
    torch: xp.clip xp.clamp
    paddle: xp.clip
    fluid: layers.clip
  - arguments: "(positive(2, 4), 1.5)"
    fluid: layers.pow layers.clip_by_norm layers.scale
  - arguments: "(real(2, 4), [4, 2])"
    torch: xp.reshape
    paddle: xp.reshape
    fluid: layers.reshape
  - arguments: "([real(2, 4), real(2, 4)])"
    torch: xp.concat xp.stack xp.cat
    paddle: xp.concat xp.stack
    fluid: layers.concat layers.stack layers.sums
  - arguments: "(real(2, 3), real(3, 2))"
    torch: xp.matmul xp.mm
    paddle: xp.matmul xp.mm
    fluid: layers.matmul layers.mul
  - arguments: "('ij,jk->ik', real(2, 3), real(3, 2))"
    torch: xp.einsum
    paddle: xp.einsum
  - arguments: "(real(), real(), 4)"
    torch: xp.linspace
    paddle: xp.linspace
  - arguments: "(spd(3, 3))"
    torch: >-
      xp.linalg.inv xp.linalg.det xp.linalg.slogdet xp.linalg.cholesky xp.linalg.pinv xp.linalg.eigvalsh
      xp.linalg.matrix_exp
    paddle: >-
      xp.linalg.inv xp.linalg.det xp.linalg.slogdet xp.linalg.cholesky xp.linalg.pinv xp.linalg.eigvalsh
      xp.linalg.matrix_exp
  - arguments: "(spd(3, 3), real(3, 2))"
    torch: xp.linalg.solve xp.linalg.lstsq
    paddle: xp.linalg.solve xp.linalg.lstsq
  - arguments: "(index(4, 3, dtype='int64'), real(4, 2))"
    torch: F.embedding
    paddle: F.embedding
  - arguments: "(index(3, 4, dtype='int64'), real(4))"
    torch: xp.bincount
    paddle: xp.bincount
  - arguments: "(real(2, 4), [4])"
    torch: F.layer_norm
    paddle: F.layer_norm
  - arguments: "(real(1, 2, 4, 4), real(2, 2, 3, 3))"
    torch: F.conv2d F.conv_transpose2d
    paddle: F.conv2d F.conv2d_transpose
  - arguments: "(real(1, 2, 4, 4), 2)"
    torch: F.max_pool2d F.avg_pool2d F.adaptive_avg_pool2d F.unfold
    paddle: F.max_pool2d F.avg_pool2d F.adaptive_avg_pool2d F.unfold
    fluid: layers.pool2d
  - arguments: "(real(1, 2, 4, 4), [6, 6])"
    torch: F.interpolate
    paddle: F.interpolate
    fluid: layers.resize_bilinear layers.resize_nearest
  - arguments: "(real(1, 2, 4, 4), 2, 3)"
    fluid: layers.conv2d
  - arguments: "(real(2, 4), 3)"
    fluid: layers.fc
  - arguments: "(real(4, 2, 2, 2))"
    fluid: layers.batch_norm layers.layer_norm layers.instance_norm
  - arguments: "(real(1, 2, 3, 4), real(1, 2, 3, 4), real(1, 2, 3, 4))"
    torch: F.scaled_dot_product_attention
    paddle: F.scaled_dot_product_attention
