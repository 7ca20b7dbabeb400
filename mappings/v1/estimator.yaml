# Custom Estimators.
version: 1

tf.estimator.Estimator:
  support: plain.v1.estimators.Estimator
  tested_in: tests/contrib/test_programs.py

tf.estimator.EstimatorSpec:
  support: plain.v1.estimators.EstimatorSpec
  tested_in: tests/contrib/test_programs.py

tf.estimator.WarmStartSettings:
  support: plain.v1.estimators.WarmStartSettings
  tested_in: tests/contrib/test_programs.py

tf.estimator.TrainSpec:
  support: plain.v1.estimators.TrainSpec
  tested_in: tests/contrib/test_programs.py

tf.estimator.EvalSpec:
  support: plain.v1.estimators.EvalSpec
  tested_in: tests/contrib/test_programs.py

tf.estimator.train_and_evaluate:
  support: plain.v1.estimators.train_and_evaluate
  tested_in: tests/contrib/test_programs.py

tf.estimator.ModeKeys:
  aliases: [tf.contrib.learn.ModeKeys]
  support: plain.v1.estimators.ModeKeys
  tested_in: tests/contrib/test_programs.py

tf.estimator.RunConfig:
  aliases: [tf.contrib.learn.RunConfig]
  support: plain.v1.estimators.RunConfig
  tested_in: tests/contrib/test_programs.py

tf.estimator.export.PredictOutput:
  support: plain.v1.estimators.PredictOutput
  tested_in: tests/contrib/test_programs.py

tf.estimator.inputs.numpy_input_fn:
  support: plain.v1.estimators.numpy_input_fn
  tested_in: tests/contrib/test_programs.py

tf.estimator.inputs.pandas_input_fn:
  support: plain.v1.estimators.pandas_input_fn
  tested_in: tests/contrib/test_programs.py

tf.estimator.export.*:
  unsupported: Serving exports are not ported. Read the weights from the checkpoint in model_dir with `porter weights`.

tf.estimator.*:
  aliases: [tf.python.estimator.*]
  unsupported: Canned estimators and their helpers are not ported. Write the network as a model_fn for tf.estimator.Estimator; for trees, use XGBoost.

tf.feature_column.*:
  aliases: [tf.python.feature_column.*]
  unsupported: Feature columns are not ported. Encode the columns with Keras preprocessing layers or with pandas, and convert again.
