version: 1

tf.Variable:
  signature: >-
    initial_value, trainable=None, validate_shape: ignored = True, caching_device: ignored = None, name=None,
    variable_def=None, dtype=None, import_scope=None, constraint=None, synchronization: ignored = None,
    aggregation=None, shape=None
  value: nn.Parameter
  support: variables.variable
  samples:
    - tf.Variable(real(2, 3), dtype=tf.float32).numpy()
    - tf.Variable([1, 2], trainable=False) * 2
    - 'tf.Variable(lambda: tf.ones([2]), name="w") + 0.0'
    - isinstance(tf.Variable(1.0), tf.Variable)

tf.Tensor:
  value: xp.Tensor
  samples: ["isinstance(tf.ones(2), tf.Tensor), isinstance(np.ones(2), tf.Tensor)"]

tf.function:
  signature: >-
    func=None, input_signature=None, autograph=True, jit_compile=None, reduce_retracing=False,
    experimental_implements=None, experimental_autograph_options=None, experimental_attributes=None,
    experimental_relax_shapes=None, experimental_compile=None, experimental_follow_type_hints=None
  value: "ps.plain.tracing.untraced"
  samples:
    - 'tf.function(lambda x: x * x)(real(3))'
    - 'tf.function(reduce_retracing=True)(lambda x: x + 1)(real(3))'

tf.newaxis:
  value: "None"
  samples: ["tf.exp(real(3))[:, tf.newaxis]"]

tf.TensorShape:
  support: plain.shapes.TensorShape
  samples: ["tf.TensorShape([2, 3]).concatenate([4]).as_list(), tf.TensorShape([None, 3]).rank"]

tf.compat.v1.Dimension:
  support: plain.shapes.Dimension
  samples: [tf.Dimension(3).value]

tf.compat.dimension_value:
  support: plain.shapes.dimension_value
  samples: ["tf.compat.dimension_value(tf.ones([2, 3]).shape[1])"]

tf.TensorSpec:
  support: plain.shapes.TensorSpec
  samples: ["tf.TensorSpec([2, 3], tf.int32).shape.as_list()"]

tf.nest.flatten:
  support: plain.nest.flatten
  samples: ['tf.nest.flatten({"b": tf.exp(real(2)), "a": (tf.ones(1), [tf.zeros(2)])})']

tf.nest.is_nested:
  aliases: [tf.nest.is_sequence]
  support: plain.nest.is_nested
  samples: ['tf.nest.is_nested([1]), tf.nest.is_nested("ab"), tf.nest.is_nested(tf.ones(2))']

tf.nest.map_structure:
  support: plain.nest.map_structure
  samples: ['tf.nest.map_structure(tf.multiply, {"a": real(2), "b": real(3)}, {"b": real(3), "a": real(2)})']

tf.nest.pack_sequence_as:
  support: plain.nest.pack_sequence_as
  samples: ['tf.nest.pack_sequence_as({"b": 0, "a": (0, 0)}, [tf.ones(1), tf.ones(2), tf.ones(3)])']

tf.nest.assert_same_structure:
  support: plain.nest.assert_same_structure
  samples:
    - |
      tf.nest.assert_same_structure([1, (2, 3)], [4, (5, 6)])
      try:
          tf.nest.assert_same_structure([1, 2], [1, (2, 3)])
          refused = False
      except ValueError:
          refused = True
      refused
