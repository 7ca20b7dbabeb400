version: 1

tf.keras.initializers.Initializer:
  support: keras.initializers.Initializer
  tested_in: tests/keras/test_weight_options.py

tf.keras.initializers.Zeros:
  aliases:
    [tf.keras.initializers.zeros, tf.zeros_initializer, tf.compat.v1.initializers.zeros,
     tf.keras.initializers.zero]
  support: keras.initializers.Zeros
  tested_in: tests/keras/test_weight_options.py

tf.keras.initializers.Ones:
  aliases:
    [tf.keras.initializers.ones, tf.ones_initializer, tf.compat.v1.initializers.ones,
     tf.keras.initializers.one]
  support: keras.initializers.Ones
  tested_in: tests/keras/test_weight_options.py

tf.keras.initializers.Constant:
  aliases: [tf.keras.initializers.constant, tf.constant_initializer]
  support: keras.initializers.Constant
  tested_in: tests/keras/test_weight_options.py

tf.keras.initializers.Identity:
  aliases:
    [tf.keras.initializers.identity, tf.keras.initializers.IdentityInitializer,
     tf.compat.v1.initializers.identity]
  support: keras.initializers.IdentityInitializer
  tested_in: tests/keras/test_weight_options.py

tf.keras.initializers.RandomNormal:
  aliases: [tf.keras.initializers.random_normal, tf.keras.initializers.normal]
  support: keras.initializers.RandomNormal
  tested_in: tests/keras/test_weight_options.py

tf.keras.initializers.TruncatedNormal:
  aliases: [tf.keras.initializers.truncated_normal]
  support: keras.initializers.TruncatedNormal
  tested_in: tests/convert/test_names.py

tf.keras.initializers.RandomUniform:
  aliases: [tf.keras.initializers.random_uniform, tf.keras.initializers.uniform]
  support: keras.initializers.RandomUniform
  tested_in: tests/keras/test_weight_options.py

tf.keras.initializers.VarianceScaling:
  aliases: [tf.keras.initializers.variance_scaling]
  support: keras.initializers.VarianceScaling
  tested_in: tests/keras/test_weight_options.py

tf.keras.initializers.GlorotUniform:
  aliases: [tf.keras.initializers.glorot_uniform]
  support: keras.initializers.GlorotUniform
  tested_in: tests/keras/test_weight_options.py

tf.keras.initializers.GlorotNormal:
  aliases: [tf.keras.initializers.glorot_normal]
  support: keras.initializers.GlorotNormal
  tested_in: tests/convert/test_names.py

tf.keras.initializers.HeUniform:
  aliases: [tf.keras.initializers.he_uniform]
  support: keras.initializers.HeUniform
  tested_in: tests/convert/test_names.py

tf.keras.initializers.HeNormal:
  aliases: [tf.keras.initializers.he_normal]
  support: keras.initializers.HeNormal
  tested_in: tests/keras/test_weight_options.py

tf.keras.initializers.LecunUniform:
  aliases: [tf.keras.initializers.lecun_uniform]
  support: keras.initializers.LecunUniform
  tested_in: tests/convert/test_names.py

tf.keras.initializers.LecunNormal:
  aliases: [tf.keras.initializers.lecun_normal]
  support: keras.initializers.LecunNormal
  tested_in: tests/convert/test_names.py

tf.keras.initializers.Orthogonal:
  aliases: [tf.keras.initializers.orthogonal, tf.keras.initializers.OrthogonalInitializer]
  support: keras.initializers.Orthogonal
  tested_in: tests/keras/test_weight_options.py

tf.random_normal_initializer:
  support: keras.initializers_v1.RandomNormalV2
  tested_in: tests/convert/test_names.py

tf.random_uniform_initializer:
  support: keras.initializers_v1.RandomUniformV2
  tested_in: tests/convert/test_names.py

tf.compat.v1.constant_initializer:
  aliases: [tf.compat.v1.initializers.constant, tf.python.ops.init_ops.constant_initializer]
  support: keras.initializers_v1.ConstantV1
  tested_in: tests/keras/test_weight_options.py

tf.compat.v1.random_normal_initializer:
  aliases: [tf.compat.v1.initializers.random_normal, tf.python.ops.init_ops.random_normal_initializer]
  support: keras.initializers_v1.RandomNormalV1
  tested_in: tests/convert/test_names.py

tf.compat.v1.truncated_normal_initializer:
  aliases: [tf.compat.v1.initializers.truncated_normal, tf.python.ops.init_ops.truncated_normal_initializer]
  support: keras.initializers_v1.TruncatedNormalV1
  tested_in: tests/keras/test_weight_options.py

tf.compat.v1.random_uniform_initializer:
  aliases: [tf.compat.v1.initializers.random_uniform, tf.python.ops.init_ops.random_uniform_initializer]
  support: keras.initializers_v1.RandomUniformV1
  tested_in: tests/convert/test_names.py

tf.compat.v1.variance_scaling_initializer:
  aliases: [tf.compat.v1.initializers.variance_scaling, tf.python.ops.init_ops.variance_scaling_initializer]
  support: keras.initializers_v1.VarianceScalingV1
  tested_in: tests/keras/test_weight_options.py

tf.compat.v1.glorot_uniform_initializer:
  aliases: [tf.compat.v1.initializers.glorot_uniform, tf.python.ops.init_ops.glorot_uniform_initializer]
  support: keras.initializers_v1.GlorotUniformV1
  tested_in: tests/convert/test_names.py

tf.compat.v1.glorot_normal_initializer:
  aliases: [tf.compat.v1.initializers.glorot_normal, tf.python.ops.init_ops.glorot_normal_initializer]
  support: keras.initializers_v1.GlorotNormalV1
  tested_in: tests/convert/test_names.py

tf.compat.v1.orthogonal_initializer:
  aliases: [tf.compat.v1.initializers.orthogonal, tf.python.ops.init_ops.orthogonal_initializer]
  support: keras.initializers_v1.OrthogonalV1
  tested_in: tests/convert/test_names.py

tf.compat.v1.uniform_unit_scaling_initializer:
  aliases:
    [tf.compat.v1.initializers.uniform_unit_scaling,
     tf.python.ops.init_ops.uniform_unit_scaling_initializer]
  support: keras.initializers_v1.UniformUnitScaling
  tested_in: tests/keras/test_weight_options.py

tf.compat.v1.initializers.he_uniform:
  support: keras.initializers_v1.he_uniform_v1
  tested_in: tests/convert/test_names.py

tf.compat.v1.initializers.he_normal:
  support: keras.initializers_v1.he_normal_v1
  tested_in: tests/keras/test_weight_options.py

tf.compat.v1.initializers.lecun_uniform:
  support: keras.initializers_v1.lecun_uniform_v1
  tested_in: tests/convert/test_names.py

tf.compat.v1.initializers.lecun_normal:
  support: keras.initializers_v1.lecun_normal_v1
  tested_in: tests/convert/test_names.py

tf.keras.initializers.get:
  support: keras.initializers.get_initializer
  tested_in: tests/keras/test_weight_options.py

tf.keras.initializers.deserialize:
  support: keras.initializers.deserialize_initializer
  tested_in: tests/convert/test_names.py
