# contrib's eager helpers, summaries and data preparation, and what has no port.
version: 1

tf.contrib.training.HParams:
  support: plain.v1.contrib.hparams.HParams
  tested_in: tests/contrib/test_programs.py

tf.contrib.learn.preprocessing.VocabularyProcessor:
  support: plain.v1.contrib.vocabulary.VocabularyProcessor
  tested_in: tests/contrib/test_programs.py

tf.contrib.learn.preprocessing.CategoricalVocabulary:
  support: plain.v1.contrib.vocabulary.CategoricalVocabulary
  tested_in: tests/contrib/test_programs.py

tf.contrib.learn.preprocessing.tokenizer:
  support: plain.v1.contrib.vocabulary.word_tokenizer
  tested_in: tests/contrib/test_programs.py

tf.examples.tutorials.mnist.input_data.read_data_sets:
  support: plain.v1.contrib.mnist.read_data_sets
  tested_in: tests/contrib/test_programs.py

tf.examples.tutorials.mnist.input_data.DataSet:
  support: plain.v1.contrib.mnist.MnistDataSet
  tested_in: tests/contrib/test_programs.py

tf.contrib.eager.implicit_gradients:
  support: plain.v1.contrib.eager.implicit_gradients
  tested_in: tests/contrib/test_programs.py

tf.contrib.eager.implicit_value_and_gradients:
  support: plain.v1.contrib.eager.implicit_value_and_gradients
  tested_in: tests/contrib/test_programs.py

tf.contrib.eager.gradients_function:
  support: plain.v1.contrib.eager.gradients_function
  tested_in: tests/contrib/test_programs.py

tf.contrib.eager.value_and_gradients_function:
  support: plain.v1.contrib.eager.value_and_gradients_function
  tested_in: tests/contrib/test_programs.py

tf.contrib.eager.Iterator:
  support: plain.v1.contrib.eager.EagerIterator
  tested_in: tests/contrib/test_programs.py

tf.contrib.eager.Network:
  support: plain.v1.contrib.eager.EagerNetwork
  tested_in: tests/contrib/test_programs.py

tf.contrib.summary.scalar:
  support: plain.v1.contrib.summaries.contrib_scalar
  tested_in: tests/contrib/test_programs.py

tf.contrib.summary.histogram:
  support: plain.v1.contrib.summaries.contrib_histogram
  tested_in: tests/contrib/test_programs.py

tf.contrib.summary.image:
  support: plain.v1.contrib.summaries.contrib_image
  tested_in: tests/contrib/test_programs.py

tf.contrib.summary.all_summary_ops:
  support: plain.v1.contrib.summaries.all_summary_ops
  tested_in: tests/contrib/test_programs.py

tf.contrib.summary.always_record_summaries:
  support: plain.v1.contrib.summaries.always_record_summaries
  tested_in: tests/contrib/test_programs.py

tf.contrib.summary.never_record_summaries:
  support: plain.v1.contrib.summaries.never_record_summaries
  tested_in: tests/contrib/test_programs.py

tf.contrib.summary.record_summaries_every_n_global_steps:
  support: plain.v1.contrib.summaries.record_summaries_every_n_global_steps
  tested_in: tests/contrib/test_programs.py

tf.contrib.summary.flush:
  support: plain.v1.contrib.summaries.contrib_flush
  tested_in: tests/contrib/test_programs.py

tf.contrib.summary.initialize:
  support: plain.v1.contrib.summaries.initialize_summaries
  tested_in: tests/contrib/test_programs.py

tf.contrib.summary.summary_writer_initializer_op:
  support: plain.v1.contrib.summaries.summary_writer_initializer_op
  tested_in: tests/contrib/test_programs.py

tf.python.ops.init_ops_v2.TruncatedNormal:
  unsupported: Use tf.compat.v1.truncated_normal_initializer, with stddev=0.05 if none is given, and convert again.

tf.compat.v1.unknown_shape:
  unsupported: Write tf.TensorShape(None), or tf.TensorShape([None] * rank), and convert again.

tf.contrib.lookup.*:
  aliases: [tf.python.ops.lookup_ops.*]
  unsupported: Build a tf.lookup.StaticHashTable from a KeyValueTensorInitializer, and convert again.

tf.core.*:
  unsupported: TensorFlow's protocol buffers are not ported. Keep these values in a dict or a dataclass.

tf.contrib.tpu.TPUEstimator:
  support: plain.v1.contrib.tpu.TPUEstimator
  tested_in: tests/contrib/test_programs.py

tf.contrib.tpu.TPUEstimatorSpec:
  support: plain.v1.contrib.tpu.TPUEstimatorSpec
  tested_in: tests/contrib/test_programs.py

tf.contrib.tpu.RunConfig:
  support: plain.v1.contrib.tpu.TPURunConfig
  tested_in: tests/contrib/test_programs.py

tf.contrib.tpu.TPUConfig:
  support: plain.v1.contrib.tpu.TPUConfig
  tested_in: tests/contrib/test_programs.py

tf.contrib.tpu.InputPipelineConfig:
  support: plain.v1.contrib.tpu.InputPipelineConfig
  tested_in: tests/contrib/test_programs.py

tf.contrib.tpu.CrossShardOptimizer:
  support: plain.v1.contrib.tpu.CrossShardOptimizer
  tested_in: tests/contrib/test_programs.py

tf.contrib.tpu.*:
  aliases: [tf.contrib.cluster_resolver.*, tf.python.tpu.*]
  unsupported: TPUs and clusters are not ported. Delete this; a TPUEstimator runs on the target's own device without it.

tf.contrib.boosted_trees.*:
  aliases: [tf.contrib.tensor_forest.*]
  unsupported: Tree models are not ported. Use scikit-learn, XGBoost or LightGBM.

tf.contrib.factorization.*:
  unsupported: Clustering and factorization are not ported. Use scikit-learn's KMeans, GaussianMixture or NMF.

tf.contrib.learn.*:
  unsupported: contrib.learn's estimators are not ported. Write a model_fn for tf.estimator.Estimator, or use scikit-learn.

tf.contrib.cudnn_rnn.*:
  unsupported: Use tf.nn.dynamic_rnn with an LSTMCell or a GRUCell, and convert again.

tf.contrib.util.make_tensor_proto:
  unsupported: A TensorProto is for TensorFlow Serving. Send the array to the ported model's own server.

tf.contrib.*:
  unsupported: This part of contrib is not ported. Copy its Python source into the project, or write it with tf ops, and convert again.

tf.python.*:
  unsupported: This is internal to TensorFlow. Use the public name that does the same, and convert again.

tf.examples.*:
  unsupported: Copy the example's source into the project, and convert it with the rest.
