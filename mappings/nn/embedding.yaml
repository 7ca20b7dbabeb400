version: 1

tf.nn.embedding_lookup:
  signature: "params: tensor, ids: index, max_norm=None, name=None"
  by_position: 3
  returns: like(params)
  native:
    - when: is_tensor(params) and not needs_rows(params) and (is_int(ids) or is_tensor(ids) or is_array(ids)) and max_norm is None and not outlives_update(params)
      both: params[ids]
    - when: is_tensor(params) and not needs_rows(params) and (is_int(ids) or is_tensor(ids) or is_array(ids)) and max_norm is None
      both: params[ids].clone()
  support: embedding.embedding_lookup
  samples:
    - tf.nn.embedding_lookup(real(5, 3), index(5, 2, 4))
    - tf.nn.embedding_lookup(real(5, 3), [0, 3, 3], max_norm=1.5)
    - tf.nn.embedding_lookup([real(3, 2), real(2, 2)], [4, 0, 1, 3])
    - |
      table = tf.Variable(tf.eye(3))
      row = tf.nn.embedding_lookup(table[1:], index(2))
      table.assign_add(tf.ones([3, 3]))
      row

tf.compat.v1.nn.embedding_lookup:
  signature: "params: tensor, ids: index, partition_strategy='mod', name=None, validate_indices: ignored = True, max_norm=None"
  returns: like(params)
  native:
    - when: is_tensor(params) and not needs_rows(params) and (is_int(ids) or is_tensor(ids) or is_array(ids)) and max_norm is None and not outlives_update(params)
      both: params[ids]
    - when: is_tensor(params) and not needs_rows(params) and (is_int(ids) or is_tensor(ids) or is_array(ids)) and max_norm is None
      both: params[ids].clone()
  support: embedding.embedding_lookup_v1
  samples:
    - tf.nn.embedding_lookup([real(3, 2), real(2, 2)], [4, 0, 1, 3])
    - tf.nn.embedding_lookup(real(3, 2), index(3, 2, 2))
    - |
      table = tf.Variable(tf.eye(3))
      row = tf.nn.embedding_lookup(table[1:], index(2))
      table.assign_add(tf.ones([3, 3]))
      row

tf.nn.embedding_lookup_sparse:
  signature: "params, sp_ids, sp_weights, combiner=None, max_norm=None, name=None, allow_fast_lookup: ignored = False"
  support: embedding.embedding_lookup_sparse
  samples:
    - tf.nn.embedding_lookup_sparse(real(4, 2), tf.SparseTensor([[0, 0], [0, 1], [2, 0]], [1, 3, 1], [3, 2]), None)
    - |
      places = [[0, 0], [0, 1], [2, 0]]
      ids, weights = tf.SparseTensor(places, [1, 3, 1], [3, 2]), tf.SparseTensor(places, [2.0, 0.5, 3.0], [3, 2])
      tf.nn.embedding_lookup_sparse(real(4, 2), ids, weights, "sqrtn", 1.0)

tf.compat.v1.nn.embedding_lookup_sparse:
  signature: "params, sp_ids, sp_weights, partition_strategy='mod', name=None, combiner=None, max_norm=None, allow_fast_lookup: ignored = False"
  support: embedding.embedding_lookup_sparse_v1
  samples:
    - tf.nn.embedding_lookup_sparse(real(4, 2), tf.SparseTensor([[0, 0], [0, 1]], [1, 3], [1, 2]), None, combiner="sum")

tf.nn.safe_embedding_lookup_sparse:
  unsupported: Drop the negative ids, fill the empty rows, and use embedding_lookup_sparse.

tf.nn.nce_loss:
  by_position: 9
  support: sampled_losses.nce_loss
  returns: floating(inputs)
  stateful: true
  samples:
    - tf.nn.nce_loss(real(6, 3), real(6), tf.constant([[1], [4]]), real(2, 3), 3, 6, sampled_values=([0, 4, 2], [[0.5], [0.2]], [0.7, 0.2, 0.4]))
    - tf.nn.nce_loss(real(4, 3), real(4), tf.constant([[1, 2], [0, 3]]), real(2, 3), 2, 4, 2, ([0, 2], [[0.5, 0.3], [0.2, 0.1]], [0.7, 0.2]), True)
    - {code: "tf.nn.nce_loss(real(9, 3), real(9), tf.constant([[1], [4]]), real(2, 3), 3, 9)", compare: shape}

tf.compat.v1.nn.nce_loss:
  support: sampled_losses.nce_loss_v1
  returns: floating(inputs)
  stateful: true
  samples:
    - tf.nn.nce_loss([real(2, 3), real(2, 3)], real(4), tf.constant([[1]]), real(1, 3), 2, 4, sampled_values=([0, 2], [[0.5]], [0.7, 0.2]))

tf.nn.sampled_softmax_loss:
  by_position: 10
  support: sampled_losses.sampled_softmax_loss
  returns: floating(inputs)
  stateful: true
  samples:
    - tf.nn.sampled_softmax_loss(real(6, 3), real(6), tf.constant([[1], [4]]), real(2, 3), 3, 6, sampled_values=([0, 4, 2], [[0.5], [0.2]], [0.7, 0.2, 0.4]))

tf.compat.v1.nn.sampled_softmax_loss:
  signature: "weights, biases, labels, inputs, num_sampled, num_classes, num_true=1, sampled_values=None, remove_accidental_hits=True, partition_strategy='mod', name=None, seed=None"
  support: sampled_losses.sampled_softmax_loss_v1
  returns: floating(inputs)
  stateful: true
  samples:
    - tf.nn.sampled_softmax_loss([real(2, 3), real(2, 3)], real(4), tf.constant([[1]]), real(1, 3), 2, 4, sampled_values=([0, 2], [[0.5]], [0.7, 0.2]))

tf.random.uniform_candidate_sampler:
  aliases: [tf.compat.v1.nn.uniform_candidate_sampler]
  support: sampled_losses.uniform_candidate_sampler
  stateful: true
  gradient: false
  samples:
    - tf.random.uniform_candidate_sampler([[1], [4]], 1, 3, False, 9)[1:]
    - tf.sort(tf.random.uniform_candidate_sampler([[1]], 1, 5, True, 5).sampled_candidates)

tf.random.log_uniform_candidate_sampler:
  aliases: [tf.compat.v1.nn.log_uniform_candidate_sampler]
  support: sampled_losses.log_uniform_candidate_sampler
  stateful: true
  gradient: false
  samples:
    - tf.random.log_uniform_candidate_sampler([[1], [4]], 1, 3, False, 9)[1]
    - {code: "tf.random.log_uniform_candidate_sampler([[1]], 1, 20000, False, 20)[0]", compare: distribution}

tf.random.fixed_unigram_candidate_sampler:
  aliases: [tf.nn.fixed_unigram_candidate_sampler]
  support: sampled_losses.fixed_unigram_candidate_sampler
  stateful: true
  gradient: false
  samples:
    - tf.random.fixed_unigram_candidate_sampler([[1], [2]], 1, 3, False, 3, distortion=0.75, unigrams=[5, 2, 9])[1]
    - {code: "tf.random.fixed_unigram_candidate_sampler([[1]], 1, 20000, False, 3, unigrams=[5, 2, 9])[0]", compare: distribution}

tf.random.learned_unigram_candidate_sampler:
  aliases: [tf.nn.learned_unigram_candidate_sampler]
  unsupported: Count the classes first, and use fixed_unigram_candidate_sampler.
