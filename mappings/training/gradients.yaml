version: 1

tf.GradientTape:
  aliases: [tf.autodiff.GradientTape]
  support: tape.GradientTape
  tested_in: tests/training/test_tapes.py

tf.UnconnectedGradients:
  support: gradients.UnconnectedGradients
  tested_in: tests/convert/test_names.py

tf.IndexedSlices:
  support: slices.IndexedSlices
  tested_in: tests/training/test_optimizers.py

tf.stop_gradient:
  signature: "input: tensor, name=None"
  returns: view(input)
  gradient: false
  native: input.detach()
  support: gradients.stop_gradient
  samples:
    - x = real(2, 3); tf.stop_gradient(x) * x
    - tf.stop_gradient([1, 2])

tf.custom_gradient:
  support: custom_gradients.custom_gradient
  tested_in: tests/training/test_tapes.py

tf.grad_pass_through:
  support: custom_gradients.grad_pass_through
  samples:
    - tf.grad_pass_through(tf.round)(real(2, 3))

tf.recompute_grad:
  support: custom_gradients.recompute_grad
  tested_in: tests/training/test_tapes.py

tf.RegisterGradient:
  aliases: [tf.no_gradient, tf.NoGradient, tf.NotDifferentiable]
  unsupported: The targets have no gradient registry by op name. Wrap the op in tf.custom_gradient before converting.

tf.autodiff.ForwardAccumulator:
  unsupported: Forward-mode differentiation is not ported. Use torch.func.jvp or paddle.incubate.autograd.jvp.

tf.clip_by_norm:
  signature: "t: tensor, clip_norm, axes=None, name=None"
  returns: floating(t)
  native:
    - when: is_tensor(t) and is_float(t) and is_dense(t) and is_constant(t) and clip_norm > 0 and axes is None
      torch: t * clip_norm / torch.clamp(torch.linalg.vector_norm(t), min=clip_norm)
      paddle: t * clip_norm / paddle.clip(paddle.sqrt(paddle.sum(t ** 2)), clip_norm, math.inf)
  support: clipping.clip_by_norm
  samples:
    - tf.clip_by_norm(real(2, 3), 1.0)
    - tf.clip_by_norm(real(4, 3), 1.8, axes=[1])
    - tf.clip_by_norm(given([0.0, 0.0], "float32"), positive())
    - tf.clip_by_norm(real(3), float("inf"))
    - |
      large, zero = tf.constant([[3.0, 4.0]]), tf.zeros(2)
      tf.clip_by_norm(large, 2), tf.clip_by_norm(large, 9.0), tf.clip_by_norm(zero, 0.5)

tf.linalg.global_norm:
  aliases: [tf.compat.v1.global_norm]
  signature: t_list, name=None
  support: clipping.global_norm
  samples:
    - tf.linalg.global_norm([real(2, 3), None, real(4)])

tf.clip_by_global_norm:
  signature: t_list, clip_norm, use_norm=None, name=None
  support: clipping.clip_by_global_norm
  samples:
    - tf.clip_by_global_norm([real(2, 3), real(4)], 1.0)
    - tf.clip_by_global_norm((real(2, 3),), 100)
    - tf.clip_by_global_norm([real(2, 3)], positive(), use_norm=positive())

tf.compat.v1.clip_by_average_norm:
  signature: t, clip_norm, name=None
  returns: floating(t)
  support: clipping.clip_by_average_norm
  samples:
    - tf.clip_by_average_norm(real(2, 3), 0.1)
