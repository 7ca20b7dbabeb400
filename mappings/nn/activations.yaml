version: 1

tf.nn.relu:
  signature: "features: tensor, name=None"
  returns: like(features)
  native:
    - {when: is_int(features), paddle: ps.nonlinear.relu(features)}
    - both: F.relu(features)
  support: nonlinear.relu
  samples:
    - tf.nn.relu(given([-1, 0, 2], "float32"))
    - tf.nn.relu(tf.constant([-1, 0, 2]))

tf.nn.relu6:
  signature: "features: tensor, name=None"
  returns: like(features)
  native: F.relu6(features)
  support: nonlinear.relu6
  samples:
    - tf.nn.relu6(given([-1, 0, 2, 6, 7], "float32"))

tf.nn.leaky_relu:
  signature: "features: tensor, alpha: number = 0.2, name=None"
  returns: floating(features)
  native:
    - torch: F.leaky_relu(features, alpha)
    # Paddle's has slope 1 at zero.
    - when: is_float(features) and is_constant(features)
      paddle: F.leaky_relu(features, alpha)
    - when: is_tensor(features) and is_float(features)
      paddle: paddle.where(features > 0, features, alpha * features)
  support: nonlinear.leaky_relu
  samples:
    - tf.nn.leaky_relu(given([-1, 0, 2], "float32"))
    - tf.nn.leaky_relu(real(2, 3), alpha=0.01)
    - tf.nn.leaky_relu(tf.constant([-1.0, 0.0, 2.0]), 0.3)

tf.nn.crelu:
  support: nonlinear.crelu
  returns: like(features)
  samples:
    - tf.nn.crelu(real(2, 3), 0)

tf.compat.v1.nn.crelu:
  signature: "features, name=None, axis=-1"
  support: nonlinear.crelu
  returns: like(features)
  samples:
    - tf.nn.crelu(real(2, 3), "both")

tf.nn.elu:
  signature: "features: tensor, name=None"
  returns: floating(features)
  native: F.elu(features)
  support: nonlinear.elu
  samples:
    - tf.nn.elu(given([-1, 0, 2], "float32"))

tf.nn.selu:
  signature: "features: tensor, name=None"
  returns: floating(features)
  support: nonlinear.selu
  samples:
    - tf.nn.selu(real(2, 3))
    - tf.nn.selu(given([-1, 0, 1], "float32"))

tf.math.softplus:
  aliases: [tf.nn.softplus]
  signature: "features: tensor, name=None"
  returns: floating(features)
  native: F.softplus(features)
  support: nonlinear.softplus
  samples:
    - tf.nn.softplus(given([-100, -1, 0, 2, 100], "float32"))

tf.nn.softsign:
  aliases: [tf.math.softsign]
  signature: "features: tensor, name=None"
  returns: floating(features)
  native: F.softsign(features)
  support: nonlinear.softsign
  samples:
    - tf.nn.softsign(real(2, 3))

tf.nn.gelu:
  signature: "features: tensor, approximate=False, name=None"
  returns: floating(features)
  native:
    - {when: not approximate, both: F.gelu(features)}
    - when: approximate == True
      torch: F.gelu(features, approximate="tanh")
  support: nonlinear.gelu
  samples:
    - tf.nn.gelu(real(2, 3))
    - tf.nn.gelu(real(2, 3), approximate=True)

tf.nn.silu:
  aliases: [tf.nn.swish]
  signature: "features: tensor, beta=1.0, name=None"
  returns: floating(features)
  native:
    - {when: beta == 1, both: F.silu(features)}
  support: nonlinear.silu
  samples:
    - tf.nn.silu(real(2, 3))
    - tf.nn.swish(real(2, 3), 1.7)

tf.nn.softmax:
  aliases: [tf.math.softmax]
  signature: "logits: tensor, axis: ints = None, name=None"
  renamed: {dim: axis}
  returns: floating(logits)
  native:
    - when: axis is None
      torch: torch.softmax(logits, dim=-1)
      paddle: F.softmax(logits)
    - when: is_index(axis)
      torch: torch.softmax(logits, dim=axis)
      paddle: F.softmax(logits, axis=axis)
  support: nonlinear.softmax
  samples:
    - tf.nn.softmax(real(2, 3, 4))
    - tf.nn.softmax(real(2, 3, 4), axis=1)

tf.nn.log_softmax:
  aliases: [tf.math.log_softmax]
  signature: "logits: tensor, axis: ints = None, name=None"
  renamed: {dim: axis}
  returns: floating(logits)
  native:
    - when: axis is None
      torch: torch.log_softmax(logits, dim=-1)
    - when: is_index(axis)
      torch: torch.log_softmax(logits, dim=axis)
  support: nonlinear.log_softmax
  samples:
    - tf.nn.log_softmax(given([[90, -90, 0]], "float32"))
    - tf.nn.log_softmax(real(2, 3, 4), 0)

tf.nn.dropout:
  signature: "x: tensor, rate: number, noise_shape=None, seed=None, name=None"
  returns: view(x)
  stateful: true
  native:
    - when: noise_shape is None and seed is None
      both: F.dropout(x, rate)
  support: dropout.dropout
  samples:
    - tf.nn.dropout(real(2, 3), 0.0)
    - {code: "tf.nn.dropout(positive(200, 100), 0.8)", compare: distribution}
    - {code: "tf.nn.dropout(positive(9000, 2), 0.3, [9000, 1], seed=1)", compare: distribution}

tf.compat.v1.nn.dropout:
  signature: "x: tensor, keep_prob=None, noise_shape=None, seed=None, name=None, rate=None"
  returns: view(x)
  stateful: true
  native:
    - when: is_number(keep_prob) and rate is None and noise_shape is None and seed is None
      both: F.dropout(x, 1 - keep_prob)
    - when: is_number(rate) and keep_prob is None and noise_shape is None and seed is None
      both: F.dropout(x, rate)
  support: dropout.dropout_v1
  samples:
    - tf.nn.dropout(real(2, 3), 1.0)
    - {code: "tf.nn.dropout(positive(200, 100), 0.8)", compare: distribution}
    - {code: "tf.nn.dropout(positive(200, 100), rate=0.3)", compare: distribution}

tf.nn.experimental.stateless_dropout:
  by_position: 3
  support: dropout.stateless_dropout
  returns: view(x)
  note: The same seed gives the same mask, but not the one that TensorFlow gives.
  samples:
    - {code: "tf.nn.experimental.stateless_dropout(positive(200, 100), 0.3, [1, 2])", compare: distribution}

tf.nn.bias_add:
  signature: "value: tensor, bias: tensor, data_format=None, name=None"
  returns: like(value)
  native:
    - when: data_format is None or data_format == "NHWC"
      both: value + bias
  support: affine.bias_add
  samples:
    - tf.nn.bias_add(real(2, 3), real(3))
    - tf.nn.bias_add(real(2, 3, 3, 3), real(3), "NCHW")

tf.compat.v1.nn.xw_plus_b:
  signature: "x: tensor, weights: tensor, biases: tensor, name=None"
  returns: like(x)
  native: x @ weights + biases
  support: affine.xw_plus_b
  samples:
    - tf.nn.xw_plus_b(real(2, 3), real(3, 4), real(4))

tf.compat.v1.nn.relu_layer:
  signature: "x: tensor, weights: tensor, biases: tensor, name=None"
  returns: like(x)
  native: F.relu(x @ weights + biases)
  support: affine.relu_layer
  samples:
    - tf.nn.relu_layer(real(2, 3), real(3, 4), real(4))

tf.math.zero_fraction:
  aliases: [tf.nn.zero_fraction]
  support: affine.zero_fraction
  returns: float32
  gradient: false
  samples:
    - tf.nn.zero_fraction(index(3, 4, 5))

tf.math.in_top_k:
  aliases: [tf.nn.in_top_k]
  support: affine.in_top_k
  returns: boolean
  gradient: false
  samples:
    - tf.math.in_top_k(given([1, 2, 5], "int32"), given([[1, 1, 1], [3, 2, 1], [1, 2, 3]], "float32"), 2)

tf.compat.v1.math.in_top_k:
  aliases: [tf.compat.v1.nn.in_top_k]
  signature: "predictions, targets, k, name=None"
  support: affine.in_top_k
  returns: boolean
  gradient: false
  samples:
    - tf.nn.in_top_k(real(6, 3), index(3, 6), 1)

tf.nn.isotonic_regression:
  unsupported: Neither target has it. Use sklearn.isotonic on the host.

tf.nn.approx_max_k:
  aliases: [tf.nn.approx_min_k]
  unsupported: Use the target's exact topk.
