version: 1

tf.keras.activations.linear:
  returns: same(x)
  support: keras.activations.linear as linear_activation
  tested_in: tests/convert/test_names.py

tf.keras.activations.relu:
  signature: "x: tensor, alpha=0.0, max_value=None, threshold=0.0, negative_slope=0.0"
  returns: like(x)
  native:
    - when: is_float(x)
      both: F.relu(x)
    - when: is_tensor(x)
      torch: F.relu(x)
  support: keras.activations.relu as relu_activation
  tested_in: tests/keras/test_functions.py

tf.keras.activations.leaky_relu:
  support: keras.activations.leaky_relu as leaky_relu_activation
  tested_in: tests/keras/test_weight_options.py

tf.keras.activations.relu6:
  support: keras.activations.relu6 as relu6_activation
  tested_in: tests/convert/test_names.py

tf.keras.activations.elu:
  support: keras.activations.elu as elu_activation
  tested_in: tests/keras/test_weight_options.py

tf.keras.activations.celu:
  support: keras.activations.celu as celu_activation
  tested_in: tests/keras/test_weight_options.py

tf.keras.activations.selu:
  support: keras.activations.selu as selu_activation
  tested_in: tests/convert/test_names.py

tf.keras.activations.gelu:
  support: keras.activations.gelu as gelu_activation
  tested_in: tests/keras/test_weight_options.py

tf.keras.activations.silu:
  aliases: [tf.keras.activations.swish]
  signature: "x: tensor"
  returns: floating(x)
  native: F.silu(x)
  samples:
    - tf.keras.activations.swish(real(2, 3))
  support: keras.activations.silu as silu_activation

tf.keras.activations.mish:
  support: keras.activations.mish as mish_activation
  tested_in: tests/convert/test_names.py

tf.keras.activations.softplus:
  signature: "x: tensor"
  returns: floating(x)
  native: F.softplus(x)
  samples:
    - tf.keras.activations.softplus(real(2, 3))
  support: keras.activations.softplus as softplus_activation

tf.keras.activations.softsign:
  signature: "x: tensor"
  returns: floating(x)
  native: F.softsign(x)
  samples:
    - tf.keras.activations.softsign(real(2, 3))
  support: keras.activations.softsign as softsign_activation

tf.keras.activations.tanh:
  signature: "x: tensor"
  returns: floating(x)
  native: xp.tanh(x)
  samples:
    - tf.keras.activations.tanh(real(2, 3))
  support: keras.activations.tanh as tanh_activation

tf.keras.activations.exponential:
  signature: "x: tensor"
  returns: floating(x)
  native: xp.exp(x)
  samples:
    - tf.keras.activations.exponential(real(2, 3))
  support: keras.activations.exponential as exponential_activation

tf.keras.activations.sigmoid:
  support: keras.activations.sigmoid as sigmoid_activation
  tested_in: tests/keras/test_weight_options.py

tf.keras.activations.softmax:
  support: keras.activations.softmax as softmax_activation
  tested_in: tests/keras/test_weight_options.py

tf.keras.activations.log_softmax:
  support: keras.activations.log_softmax as log_softmax_activation
  tested_in: tests/convert/test_names.py

tf.keras.activations.log_sigmoid:
  support: keras.activations.log_sigmoid as log_sigmoid_activation
  tested_in: tests/keras/test_weight_options.py

tf.keras.activations.hard_sigmoid:
  support: keras.activations.hard_sigmoid as hard_sigmoid_activation
  tested_in: tests/convert/test_names.py

tf.keras.activations.hard_silu:
  aliases: [tf.keras.activations.hard_swish]
  support: keras.activations.hard_silu as hard_silu_activation
  tested_in: tests/keras/test_weight_options.py

tf.keras.activations.hard_tanh:
  support: keras.activations.hard_tanh as hard_tanh_activation
  tested_in: tests/keras/test_weight_options.py

tf.keras.activations.hard_shrink:
  support: keras.activations.hard_shrink as hard_shrink_activation
  tested_in: tests/keras/test_weight_options.py

tf.keras.activations.soft_shrink:
  support: keras.activations.soft_shrink as soft_shrink_activation
  tested_in: tests/keras/test_weight_options.py

tf.keras.activations.tanh_shrink:
  support: keras.activations.tanh_shrink as tanh_shrink_activation
  tested_in: tests/keras/test_weight_options.py

tf.keras.activations.sparse_plus:
  support: keras.activations.sparse_plus as sparse_plus_activation
  tested_in: tests/keras/test_weight_options.py

tf.keras.activations.sparse_sigmoid:
  support: keras.activations.sparse_sigmoid as sparse_sigmoid_activation
  tested_in: tests/keras/test_weight_options.py

tf.keras.activations.squareplus:
  support: keras.activations.squareplus as squareplus_activation
  tested_in: tests/keras/test_weight_options.py

tf.keras.activations.threshold:
  support: keras.activations.threshold as threshold_activation
  tested_in: tests/keras/test_weight_options.py

tf.keras.activations.glu:
  support: keras.activations.glu as glu_activation
  tested_in: tests/keras/test_weight_options.py

tf.keras.activations.sparsemax:
  support: keras.activations.sparsemax as sparsemax_activation
  tested_in: tests/keras/test_weight_options.py

tf.keras.activations.get:
  support: keras.activations.get_activation
  tested_in: tests/keras/test_weight_options.py

tf.keras.activations.deserialize:
  support: keras.activations.deserialize_activation
  tested_in: tests/convert/test_names.py

tf.keras.activations.serialize:
  aliases: [tf.keras.initializers.serialize, tf.keras.regularizers.serialize, tf.keras.constraints.serialize]
  support: plain.keras.identifiers.serialize_object
  tested_in: tests/keras/test_weight_options.py
