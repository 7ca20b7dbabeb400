version: 1

tf.random.set_seed:
  aliases: [tf.compat.v1.set_random_seed, tf.compat.v1.random.set_random_seed]
  support: random_ops.set_seed
  stateful: true
  samples:
    - |
      tf.random.set_seed(3)
      first = tf.random.normal([4]), tf.random.uniform([4], seed=1), tf.random.uniform([4], seed=1)
      tf.random.set_seed(3)
      first[0] == tf.random.normal([4]), first[1] == tf.random.uniform([4], seed=1), first[1] == first[2]

tf.random.uniform:
  aliases: [tf.compat.v1.random_uniform]
  signature: "shape: shape, minval=0, maxval=None, dtype: dtype = None, seed=None, name=None"
  returns: typed(dtype, float32)
  stateful: true
  native:
    - when: seed is None and minval == 0 and (maxval is None or maxval == 1) and (dtype is None or is_float(dtype))
      both: xp.rand(shape, dtype=dtype)
    - when: seed is None and minval == 0 and is_number(maxval) and (dtype is None or is_float(dtype))
      both: xp.rand(shape, dtype=dtype) * maxval
    - when: seed is None and is_index(minval) and is_index(maxval) and is_int(dtype)
      torch: torch.randint(minval, maxval, shape, dtype=dtype)
    - when: seed is None and minval == -1 and maxval == 1 and (dtype is None or is_float(dtype))
      both: xp.rand(shape, dtype=dtype) * 2 - 1
    - when: seed is None and is_number(minval) and (not is_literal(minval) or minval > 0) and is_number(maxval) and (dtype is None or is_float(dtype))
      both: xp.rand(shape, dtype=dtype) * (maxval - minval) + minval
  support: random_ops.random_uniform
  samples:
    - {code: 'tf.random.uniform([20000])', compare: distribution}
    - {code: 'tf.random.uniform([20000], maxval=3.0, dtype=tf.float64)', compare: distribution}
    - {code: 'tf.random.uniform([10000, 2], [-1.0, 0.0], 2.0, seed=4)', compare: distribution}
    - {code: 'tf.random.uniform([20000], -2, 5, tf.int32)', compare: distribution}
    - {code: 'tf.random.uniform([], maxval=4, dtype=tf.int64)', compare: shape}
    - {code: 'tf.random.uniform([20000], -1, 1.0), tf.random.uniform([20000], 0.5, 3, tf.float64)', compare: distribution}

tf.random.normal:
  aliases: [tf.compat.v1.random_normal]
  signature: "shape: shape, mean=0.0, stddev=1.0, dtype: dtype = None, seed=None, name=None"
  returns: typed(dtype, float32)
  stateful: true
  native:
    - when: seed is None and mean == 0 and stddev == 1
      both: xp.randn(shape, dtype=dtype)
    - when: seed is None and mean == 0 and is_number(stddev)
      both: xp.randn(shape, dtype=dtype) * stddev
    - when: seed is None and is_number(mean) and is_number(stddev)
      both: xp.randn(shape, dtype=dtype) * stddev + mean
  support: random_ops.random_normal
  samples:
    - {code: 'tf.random.normal([20000])', compare: distribution}
    - {code: 'tf.random.normal([20000], stddev=0.1, dtype=tf.float64)', compare: distribution}
    - {code: 'tf.random.normal([20000], 3.0, 2.0)', compare: distribution}
    - {code: 'tf.random.normal([10000, 2], real(2), positive(2), seed=1)', compare: distribution}

tf.random.truncated_normal:
  aliases: [tf.compat.v1.truncated_normal]
  signature: "shape, mean=0.0, stddev=1.0, dtype: dtype = None, seed=None, name=None"
  returns: typed(dtype, float32)
  stateful: true
  support: random_ops.truncated_normal
  samples:
    - {code: 'tf.random.truncated_normal([20000], 1.0, stddev=0.1)', compare: distribution}

tf.random.shuffle:
  aliases: [tf.compat.v1.random_shuffle]
  signature: "value: tensor, seed=None, name=None"
  returns: like(value)
  stateful: true
  native:
    - when: seed is None and is_tensor(value) and (is_float(value) or is_int(value)) and not may_be_empty(value)
      both: value[xp.randperm(value.shape[0])]
  support: random_ops.random_shuffle
  samples:
    - tf.sort(tf.random.shuffle(whole(5, 2)), axis=0)

tf.random.categorical:
  returns: typed(dtype, int64)
  stateful: true
  gradient: false
  support: random_ops.random_categorical
  samples:
    - {code: 'tf.random.categorical(real(2, 4), 10000)', compare: distribution}
    - tf.random.categorical([[-np.inf, 0.0, -np.inf], [500.0, 0.0, 0.0]], 3, tf.int32)

tf.compat.v1.random.multinomial:
  aliases: [tf.compat.v1.multinomial]
  signature: "logits, num_samples, seed=None, name=None, dtype=None"
  renamed: {output_dtype: dtype}
  returns: typed(dtype, int64)
  stateful: true
  gradient: false
  support: random_ops.random_categorical
  samples:
    - {code: 'tf.multinomial(real(2, 4), 10000, 1, output_dtype=tf.int32)', compare: distribution}

tf.random.gamma:
  aliases: [tf.compat.v1.random_gamma]
  stateful: true
  support: random_ops.random_gamma
  samples:
    - {code: 'tf.random.gamma([10000], [2.0, 5.0], 2.0)', compare: distribution}

tf.random.poisson:
  stateful: true
  gradient: false
  support: random_ops.random_poisson
  samples:
    - {code: 'tf.random.poisson([10000], [2.0, 5.0])', compare: distribution}

tf.compat.v1.random.poisson:
  aliases: [tf.compat.v1.random_poisson]
  signature: "lam, shape, dtype='float32', seed=None, name=None"
  stateful: true
  gradient: false
  support: random_ops.random_poisson
  samples:
    - {code: 'tf.random_poisson(3.0, [20000], tf.int32)', compare: distribution}

tf.random.Generator:
  aliases: [tf.random.experimental.Generator]
  support: generator.Generator
  note: The same seed gives the same numbers, but not the ones that TensorFlow gives.
  samples:
    - |
      one, other = tf.random.Generator.from_seed(1), tf.random.Generator.from_seed(1)
      first = one.normal([3])
      first == other.normal([3]), first == one.normal([3]), first == one.split(2)[0].normal([3])
    - {code: 'tf.random.Generator.from_seed(1).uniform([20000], 1, 7, tf.int32)', compare: distribution}
    - {code: 'tf.random.Generator.from_seed(1).binomial([20000], 9.0, 0.3)', compare: distribution}

tf.random.get_global_generator:
  support: generator.get_global_generator
  stateful: true
  samples:
    - {code: 'tf.random.get_global_generator().truncated_normal([20000])', compare: distribution}

tf.random.set_global_generator:
  support: generator.set_global_generator
  stateful: true
  samples:
    - |
      tf.random.set_global_generator(tf.random.Generator.from_seed(1))
      tf.random.get_global_generator().normal([3]) == tf.random.Generator.from_seed(1).normal([3])

tf.random.stateless_uniform:
  signature: "shape, seed, minval=0, maxval=None, dtype='float32', name=None, alg: ignored = None"
  support: random_ops.stateless_uniform
  note: The same seed gives the same numbers, but not the ones that TensorFlow gives.
  samples:
    - {code: 'tf.random.stateless_uniform([20000], [1, 2], -1.0, 3.0)', compare: distribution}
    - tf.random.stateless_uniform([3], [1, 2]) == tf.random.stateless_uniform([3], tf.constant([1, 2]))
    - tf.random.stateless_uniform([3], [1, 2]) == tf.random.stateless_uniform([3], [2, 1])

tf.random.stateless_normal:
  signature: "shape, seed, mean=0.0, stddev=1.0, dtype='float32', name=None, alg: ignored = None"
  support: random_ops.stateless_normal
  note: The same seed gives the same numbers, but not the ones that TensorFlow gives.
  samples:
    - {code: 'tf.random.stateless_normal([20000], [1, 2], 1.0, 2.0)', compare: distribution}

tf.random.stateless_truncated_normal:
  signature: "shape, seed, mean=0.0, stddev=1.0, dtype='float32', name=None, alg: ignored = None"
  support: random_ops.stateless_truncated_normal
  note: The same seed gives the same numbers, but not the ones that TensorFlow gives.
  samples:
    - {code: 'tf.random.stateless_truncated_normal([20000], [1, 2])', compare: distribution}

tf.random.stateless_categorical:
  support: random_ops.stateless_categorical
  note: The same seed gives the same numbers, but not the ones that TensorFlow gives.
  samples:
    - {code: 'tf.random.stateless_categorical(real(2, 3), 10000, [1, 2])', compare: distribution}

tf.random.stateless_gamma:
  support: random_ops.stateless_gamma
  note: The same seed gives the same numbers, but not the ones that TensorFlow gives.
  samples:
    - {code: 'tf.random.stateless_gamma([10000, 2], [1, 2], [2.0, 5.0])', compare: distribution}

tf.random.stateless_poisson:
  support: random_ops.stateless_poisson
  note: The same seed gives the same numbers, but not the ones that TensorFlow gives.
  samples:
    - {code: 'tf.random.stateless_poisson([20000], [1, 2], 4.0)', compare: distribution}

tf.random.stateless_binomial:
  support: random_ops.stateless_binomial
  note: The same seed gives the same numbers, but not the ones that TensorFlow gives.
  samples:
    - {code: 'tf.random.stateless_binomial([20000], [1, 2], 9.0, 0.3)', compare: distribution}

tf.random.experimental.stateless_shuffle:
  signature: "tensor, seed, alg: ignored = None, name=None"
  support: random_ops.stateless_shuffle
  note: The same seed gives the same numbers, but not the ones that TensorFlow gives.
  samples:
    - tf.sort(tf.random.experimental.stateless_shuffle(whole(6), [1, 2]))

tf.random.split:
  aliases: [tf.random.experimental.stateless_split]
  signature: "seed, num=2, alg: ignored = None"
  support: random_ops.split_seed
  note: The same seed gives the same numbers, but not the ones that TensorFlow gives.
  samples:
    - {code: 'tf.random.split([1, 2], 3)', compare: shape}

tf.random.fold_in:
  aliases: [tf.random.experimental.stateless_fold_in]
  signature: "seed, data, alg: ignored = None"
  support: random_ops.fold_in
  note: The same seed gives the same numbers, but not the ones that TensorFlow gives.
  samples:
    - {code: 'tf.random.fold_in([1, 2], 3)', compare: shape}
