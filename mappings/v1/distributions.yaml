# tf.distributions.
version: 1

tf.compat.v1.distributions.Normal:
  support: plain.v1.distributions.Normal
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.distributions.MultivariateNormalDiag:
  support: plain.v1.distributions.MultivariateNormalDiag
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.distributions.Uniform:
  support: plain.v1.distributions.Uniform
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.distributions.Bernoulli:
  support: plain.v1.distributions.Bernoulli
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.distributions.Categorical:
  support: plain.v1.distributions.Categorical
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.distributions.kl_divergence:
  support: plain.v1.distributions.distribution_divergence
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.distributions.*:
  unsupported: Write this distribution's formulas with tf ops and tf.random, and convert again.
