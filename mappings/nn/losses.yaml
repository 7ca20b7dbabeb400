version: 1

tf.nn.softmax_cross_entropy_with_logits:
  aliases: [tf.compat.v1.nn.softmax_cross_entropy_with_logits_v2]
  signature: "labels: tensor, logits: tensor, axis=-1, name=None"
  renamed: {dim: axis}
  returns: floating(logits)
  native:
    # TensorFlow's gradient is the derivative only for labels that sum to one.
    - when: is_tensor(logits) and is_constant(logits) and is_tensor(labels) and is_float(labels) and axis == -1
      torch: -torch.sum(labels * torch.log_softmax(logits, dim=-1), dim=-1)
  support: cross_entropy.softmax_cross_entropy_with_logits
  samples:
    - tf.nn.softmax_cross_entropy_with_logits(unit(2, 3, 3), real(2, 3, 3))
    - tf.nn.softmax_cross_entropy_with_logits(labels=unit(3, 2), logits=real(3, 2), axis=0)
    - tf.nn.softmax_cross_entropy_with_logits([[0, 1]], given([[90, -90]], "float32"))
    - tf.nn.softmax_cross_entropy_with_logits(unit(2, 2), tf.constant([[90.0, -90.0], [1.0, 2.0]]))

tf.compat.v1.nn.softmax_cross_entropy_with_logits:
  signature: "labels, logits, dim=-1, name=None, axis=None"
  support: cross_entropy.softmax_cross_entropy_with_logits_v1
  returns: floating(logits)
  samples:
    - tf.nn.softmax_cross_entropy_with_logits(labels=unit(2, 3), logits=real(2, 3))

tf.nn.sparse_softmax_cross_entropy_with_logits:
  support: cross_entropy.sparse_softmax_cross_entropy_with_logits
  returns: floating(logits)
  samples:
    - tf.nn.sparse_softmax_cross_entropy_with_logits(index(3, 2, 3), real(2, 3, 3))
    - tf.nn.sparse_softmax_cross_entropy_with_logits(labels=[1], logits=given([[90, -90]], "float32"))

tf.nn.sigmoid_cross_entropy_with_logits:
  signature: "labels: tensor, logits: tensor, name=None"
  returns: floating(logits)
  native:
    - torch: F.binary_cross_entropy_with_logits(logits, labels, reduction="none")
    # Paddle gives the labels no gradient, and a logit of zero a wrong one.
    - when: is_constant(labels) and is_constant(logits)
      paddle: F.binary_cross_entropy_with_logits(logits, labels, reduction="none")
  support: cross_entropy.sigmoid_cross_entropy_with_logits
  samples:
    - tf.nn.sigmoid_cross_entropy_with_logits(logits=given([-90, -1, 0, 2, 90], "float32"), labels=unit(5))
    - tf.nn.sigmoid_cross_entropy_with_logits(tf.constant([1.0, 0.3, 0.0]), tf.constant([-90.0, 0.0, 2.0]))
    - tf.nn.sigmoid_cross_entropy_with_logits(tf.constant([1.0, 0.3]), given([0, 0], "float32"))

tf.nn.weighted_cross_entropy_with_logits:
  renamed: {targets: labels}
  support: cross_entropy.weighted_cross_entropy_with_logits
  returns: floating(logits)
  samples:
    - tf.nn.weighted_cross_entropy_with_logits(unit(4), given([-90, -1, 0, 2], "float32"), 3.0)

tf.nn.log_poisson_loss:
  support: cross_entropy.log_poisson_loss
  returns: floating(log_input)
  samples:
    - tf.nn.log_poisson_loss(positive(6), real(6), True)

tf.nn.l2_loss:
  signature: "t: tensor, name=None"
  returns: floating(t)
  native: xp.sum(t ** 2) / 2
  support: cross_entropy.l2_loss
  samples:
    - tf.nn.l2_loss(real(2, 3))

tf.nn.compute_average_loss:
  support: cross_entropy.compute_average_loss
  returns: floating(per_example_loss)
  samples:
    - tf.nn.compute_average_loss(real(4, 2))
    - tf.nn.compute_average_loss(real(4), positive(4, 1), global_batch_size=8)

tf.nn.scale_regularization_loss:
  signature: "regularization_loss: tensor"
  returns: floating(regularization_loss)
  support: cross_entropy.scale_regularization_loss
  samples:
    - tf.nn.scale_regularization_loss(real(3))

tf.nn.ctc_loss:
  aliases: [tf.compat.v1.nn.ctc_loss_v2]
  signature: "labels, logits, label_length, logit_length, logits_time_major=True, unique: ignored = None, blank_index=None, name=None"
  support: ctc.ctc_loss
  returns: floating(logits)
  samples:
    - tf.nn.ctc_loss([[1, 1, 2], [3, 0, 0]], real(6, 2, 4), [3, 1], [6, 4])
    - tf.nn.ctc_loss([[0, 2], [1, 0]], real(2, 4, 4), [2, 0], [4, 3], False, blank_index=-1)

tf.compat.v1.nn.ctc_loss:
  renamed: {logits: inputs}
  support: ctc.ctc_loss_v1
  returns: floating(inputs)
  samples:
    - tf.nn.ctc_loss(tf.SparseTensor([[0, 0], [0, 1], [1, 0]], [1, 1, 0], [2, 2]), real(5, 2, 3), [5, 3])

tf.nn.ctc_greedy_decoder:
  support: ctc.ctc_greedy_decoder
  gradient: false
  samples:
    - |
      (paths,), cost = tf.nn.ctc_greedy_decoder(real(8, 2, 3), [8, 5])
      paths.indices, paths.values, paths.dense_shape, cost

tf.nn.ctc_beam_search_decoder:
  aliases: [tf.compat.v1.nn.ctc_beam_search_decoder_v2]
  unsupported: Beam search is not ported. Use ctc_greedy_decoder, or torchaudio's ctc_decoder.
