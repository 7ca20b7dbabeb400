version: 1

tf.dtypes.complex:
  aliases: [tf.complex]
  support: elementwise.make_complex
  samples:
    - tf.complex(real(2, 3), 1.0)

tf.math.real:
  aliases: [tf.compat.v1.real]
  support: elementwise.real
  samples:
    - tf.math.real(tf.complex(real(2, 4), real(2, 4))), tf.math.real(real(2, 3))

tf.math.imag:
  aliases: [tf.compat.v1.imag]
  support: elementwise.imag
  samples:
    - tf.math.imag(tf.complex(real(2, 4), real(2, 4))), tf.math.imag(real(2, 3))

tf.math.conj:
  aliases: [tf.compat.v1.conj]
  returns: view(x)
  support: elementwise.conj
  samples:
    - tf.math.imag(tf.math.conj(tf.complex(real(2, 4), real(2, 4))))

tf.math.angle:
  aliases: [tf.compat.v1.angle]
  signature: "input: tensor, name=None"
  returns: Tensor
  native: xp.angle(input)
  samples:
    - tf.math.angle(tf.complex(real(2, 4), real(2, 4)))
