# Prefixes that mean the same as another. The longest that matches is replaced, until none does.
# `tensorflow` itself means `tf` or `tf.compat.v1`, by the project's dialect.
version: 1

prefixes:
  keras: tf.keras
  tf_keras: tf.keras
  tf.compat.v2: tf
  tf.compat.v1.compat: tf.compat
  tf.compat.v1.keras: tf.keras
  tf.compat.v1.python: tf.python
  tf.compat.v1.contrib: tf.contrib
  tf.compat.v1.examples: tf.examples
  tf.contrib.keras: tf.keras
  tf.python.keras: tf.keras
  tf.keras.src: tf.keras
  tf.optimizers: tf.keras.optimizers
  tf.losses: tf.keras.losses
  tf.metrics: tf.keras.metrics
  tf.initializers: tf.keras.initializers
  tf_slim: tf.contrib.slim

# Packages that cannot run without TensorFlow. A name in them is marked unless it has a row.
companions:
  - keras_contrib
  - keras_cv
  - keras_hub
  - keras_nlp
  - keras_tuner
  - kerastuner
  - sonnet
  - tensorflow_addons
  - tensorflow_datasets
  - tensorflow_docs
  - tensorflow_estimator
  - tensorflow_examples
  - tensorflow_gan
  - tensorflow_graphics
  - tensorflow_hub
  - tensorflow_io
  - tensorflow_model_optimization
  - tensorflow_probability
  - tensorflow_recommenders
  - tensorflow_text
  - tensorflow_transform
  - tensorlayer
  - tf_agents
  - tflearn
