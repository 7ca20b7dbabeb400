version: 1

tf.math.exp:
  aliases: [tf.exp]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native: xp.exp(x)
  samples:
    - tf.exp(real(2, 3))

tf.math.expm1:
  aliases: [tf.compat.v1.expm1]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native: xp.expm1(x)
  samples:
    - tf.math.expm1(real(2, 3))

tf.math.sin:
  aliases: [tf.sin]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native: xp.sin(x)
  samples:
    - tf.sin(real(2, 3))

tf.math.cos:
  aliases: [tf.cos]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native: xp.cos(x)
  samples:
    - tf.cos(real(2, 3))

tf.math.atan:
  aliases: [tf.atan]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native: xp.atan(x)
  samples:
    - tf.atan(real(2, 3))

tf.math.sinh:
  aliases: [tf.sinh]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native: xp.sinh(x)
  samples:
    - tf.sinh(real(2, 3))

tf.math.cosh:
  aliases: [tf.cosh]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native: xp.cosh(x)
  samples:
    - tf.cosh(real(2, 3))

tf.math.tanh:
  aliases: [tf.tanh, tf.nn.tanh]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native: xp.tanh(x)
  samples:
    - tf.tanh(real(2, 3))

tf.math.asinh:
  aliases: [tf.asinh]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native: xp.asinh(x)
  samples:
    - tf.asinh(real(2, 3))

tf.math.erf:
  aliases: [tf.compat.v1.erf]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native: xp.erf(x)
  samples:
    - tf.math.erf(real(2, 3))

tf.math.sigmoid:
  aliases: [tf.sigmoid, tf.nn.sigmoid]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native:
    - torch: torch.sigmoid(x)
      paddle: F.sigmoid(x)
  samples:
    - tf.sigmoid(real(2, 3))

tf.math.log:
  aliases: [tf.compat.v1.log]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native: xp.log(x)
  samples:
    - tf.math.log(positive(2, 3))

tf.math.log1p:
  aliases: [tf.compat.v1.log1p]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native: xp.log1p(x)
  samples:
    - tf.math.log1p(positive(2, 3))

tf.math.sqrt:
  aliases: [tf.sqrt]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native: xp.sqrt(x)
  samples:
    - tf.sqrt(positive(2, 3))

tf.math.rsqrt:
  aliases: [tf.compat.v1.rsqrt]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native: xp.rsqrt(x)
  samples:
    - tf.math.rsqrt(positive(2, 3))

tf.math.reciprocal:
  aliases: [tf.compat.v1.reciprocal, tf.compat.v1.inv]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native: xp.reciprocal(x)
  samples:
    - tf.math.reciprocal(positive(2, 3))

tf.math.lgamma:
  aliases: [tf.compat.v1.lgamma]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native: xp.lgamma(x)
  samples:
    - tf.math.lgamma(positive(2, 3))

tf.math.digamma:
  aliases: [tf.compat.v1.digamma]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native: xp.digamma(x)
  samples:
    - tf.math.digamma(positive(2, 3))

tf.math.tan:
  aliases: [tf.tan]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native: xp.tan(x)
  samples:
    - tf.tan(unit(2, 3))

tf.math.asin:
  aliases: [tf.asin]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native: xp.asin(x)
  samples:
    - tf.asin(unit(2, 3))

tf.math.acos:
  aliases: [tf.acos]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native: xp.acos(x)
  samples:
    - tf.acos(unit(2, 3))

tf.math.atanh:
  aliases: [tf.atanh]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native: xp.atanh(x)
  samples:
    - tf.atanh(unit(2, 3))

tf.math.erfinv:
  signature: "x: tensor, name=None"
  returns: floating(x)
  native: xp.erfinv(x)
  samples:
    - tf.math.erfinv(unit(2, 3))

tf.math.acosh:
  aliases: [tf.acosh]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native: xp.acosh(x)
  samples:
    - tf.acosh(1 + positive(2, 3))

tf.math.log_sigmoid:
  aliases: [tf.compat.v1.log_sigmoid]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native:
    - torch: F.logsigmoid(x)
      paddle: F.log_sigmoid(x)
  samples:
    - tf.math.log_sigmoid(real(2, 3) * 20)

tf.math.atan2:
  aliases: [tf.atan2]
  signature: "y: tensor, x: tensor, name=None"
  returns: floating(x)
  native: xp.atan2(y, x)
  support: binary_ops.atan2
  samples:
    - tf.atan2(real(2, 3), real(3))

tf.math.bessel_i0:
  aliases: [tf.math.special.bessel_i0]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native:
    - torch: torch.special.i0(x)
      paddle: paddle.i0(x)
  samples:
    - tf.math.bessel_i0(real(2, 3))

tf.math.bessel_i0e:
  aliases: [tf.math.special.bessel_i0e]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native:
    - torch: torch.special.i0e(x)
      paddle: paddle.i0e(x)
  samples:
    - tf.math.bessel_i0e(real(2, 3))

tf.math.bessel_i1:
  aliases: [tf.math.special.bessel_i1]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native:
    - torch: torch.special.i1(x)
      paddle: paddle.i1(x)
  samples:
    - tf.math.bessel_i1(real(2, 3))

tf.math.bessel_i1e:
  aliases: [tf.math.special.bessel_i1e]
  signature: "x: tensor, name=None"
  returns: floating(x)
  native:
    - torch: torch.special.i1e(x)
      paddle: paddle.i1e(x)
  samples:
    - tf.math.bessel_i1e(real(2, 3))

tf.math.erfc:
  aliases: [tf.compat.v1.erfc]
  returns: floating(x)
  support: special.erfc
  samples:
    - tf.math.log(tf.math.erfc(real(2, 3) * 4))

tf.math.ndtri:
  returns: floating(x)
  support: special.ndtri
  samples:
    - tf.math.ndtri(unit(2, 3))

tf.math.erfcinv:
  returns: floating(x)
  support: special.erfcinv
  samples:
    - tf.math.erfcinv(unit(2, 3))

tf.math.lbeta:
  aliases: [tf.compat.v1.lbeta]
  returns: floating(x)
  support: special.lbeta
  samples:
    - tf.math.lbeta(positive(2, 3))

tf.math.igamma:
  aliases: [tf.compat.v1.igamma]
  signature: "a: tensor, x: tensor, name=None"
  returns: floating(x)
  support: special.igamma
  samples:
    - tf.math.igamma(positive(2, 3), 2 * positive(2, 3))
    - tf.math.igamma([2.0, 3.0, 40.0], [0.0, 1.0, 45.0])

tf.math.igammac:
  aliases: [tf.compat.v1.igammac]
  signature: "a: tensor, x: tensor, name=None"
  returns: floating(x)
  support: special.igammac
  samples:
    - tf.math.igammac(positive(2, 3), 2 * positive(2, 3))
    - tf.math.igammac([2.0, 3.0, 40.0], [0.0, 1.0, 45.0])

tf.math.betainc:
  aliases: [tf.compat.v1.betainc]
  signature: "a: tensor, b: tensor, x: tensor, name=None"
  returns: floating(x)
  support: special.betainc
  samples:
    - tf.math.betainc(positive(2, 3), positive(2, 3), unit(2, 3))

tf.math.zeta:
  aliases: [tf.compat.v1.zeta]
  signature: "x: tensor, q: tensor, name=None"
  returns: floating(q)
  support: special.zeta
  samples:
    - tf.math.zeta([2.0, 1.5, 6.0], positive(2, 3))

tf.math.polygamma:
  aliases: [tf.compat.v1.polygamma]
  signature: "a: tensor, x: tensor, name=None"
  returns: floating(x)
  support: special.polygamma
  samples:
    - tf.math.polygamma([0.0, 1.0, 2.0], positive(2, 3))

tf.math.special.*:
  unsupported: The targets have no differentiable form of this function. Call scipy.special on an array.

tf.math.sobol_sample:
  unsupported: The targets' sequences use other direction numbers. Use scipy.stats.qmc.Sobol.

tf.math.approx_max_k:
  aliases: [tf.math.approx_min_k, tf.approx_top_k]
  unsupported: Its result depends on the hardware. Use tf.math.top_k.
