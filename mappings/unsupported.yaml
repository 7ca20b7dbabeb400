version: 1

tf.load_op_library:
  aliases: [tf.load_library]
  unsupported: A compiled TensorFlow op cannot be loaded. Write it with tf ops, or as a C++ extension of the target.

tf.lite.*:
  unsupported: TensorFlow Lite converts only TensorFlow models. Export the ported model with ExecuTorch, Paddle Lite or ONNX.

tf.tpu.*:
  unsupported: TPUs are not ported. Delete the TPU set-up to run on one CPU or GPU; PyTorch reaches TPUs through torch_xla.

tf.raw_ops.*:
  unsupported: Raw ops are not ported. Call the public tf function that wraps this op, and convert again.

tf.experimental.*:
  unsupported: Experimental names are not ported. Use the stable tf name, or the target's own function.

tf.experimental.numpy.*:
  unsupported: TensorFlow's NumPy API is not ported. Use the tf function or the target's function of the same name.

tf.autograph.*:
  unsupported: A port runs as plain Python, so there is nothing for AutoGraph to do. Delete this.

tf.profiler.*:
  unsupported: Profile the port with torch.profiler or paddle.profiler.

tf.xla.*:
  unsupported: Compile the port with torch.compile or paddle.jit.to_static.

tf.sysconfig.*:
  unsupported: This describes TensorFlow's own build. Delete it.

tf.quantization.*:
  unsupported: Quantize the ported model with torchao or paddle.quantization.

keras_contrib.*:
  unsupported: Copy the layer's source into the project, and convert it with the rest.

keras_cv.*:
  unsupported: Use the matching model or augmentation from torchvision, timm or paddle.vision.

keras_hub.*:
  unsupported: Load the same pretrained model through transformers, timm or PaddleNLP.

keras_nlp.*:
  unsupported: Use the matching model or tokenizer from transformers or PaddleNLP.

keras_tuner.*:
  unsupported: Search the ported model's hyperparameters with Optuna or Ray Tune.

kerastuner.*:
  unsupported: Search the ported model's hyperparameters with Optuna or Ray Tune.

sonnet.*:
  unsupported: Rewrite Sonnet modules as tf.Module or Keras layers and convert again, or as the target's own modules.

tensorflow_addons.*:
  unsupported: Most of its layers and optimizers are in Keras now (GroupNormalization, AdamW). Use those, or copy the source into the project.

tensorflow_datasets.*:
  unsupported: Save the data as arrays and use Dataset.from_tensor_slices, or load it with torchvision or paddle.vision.

tensorflow_docs.*:
  unsupported: These helpers only draw and embed output. Use matplotlib or IPython.display.

tensorflow_estimator.*:
  unsupported: Estimators are not ported. Move the model_fn into a Keras model or a training loop.

tensorflow_examples.*:
  unsupported: Copy the example's source into the project, and convert it with the rest.

tensorflow_gan.*:
  unsupported: Write the losses and the training loop with tf ops, and convert again.

tensorflow_graphics.*:
  unsupported: Use PyTorch3D or Kornia, or write the geometry with tf ops.

tensorflow_hub.*:
  unsupported: Hub models are stored TensorFlow graphs. Load the same network from torchvision, timm, transformers or PaddleHub.

tensorflow_io.*:
  unsupported: Read the files with a library for their format, such as soundfile or pyarrow.

tensorflow_model_optimization.*:
  unsupported: Prune or quantize the ported model with torchao or PaddleSlim.

tensorflow_probability.*:
  unsupported: Use torch.distributions or paddle.distribution. Their parameters have other names and orders.

tensorflow_recommenders.*:
  unsupported: Write the retrieval or ranking loss with tf ops, or use TorchRec or PaddleRec.

tensorflow_text.*:
  unsupported: Tokenize before the data becomes tensors, with tokenizers or sentencepiece.

tensorflow_transform.*:
  unsupported: Preprocess the data beforehand, with pandas or scikit-learn.

tensorlayer.*:
  unsupported: Rewrite the network with Keras layers, and convert again.

tf_agents.*:
  unsupported: Use TorchRL, Stable-Baselines3 or PARL.

tflearn.*:
  unsupported: Rewrite the network with Keras layers, and convert again.

keras2onnx.*:
  aliases: [tf2onnx.*, tensorflowjs.*]
  unsupported: This exports only TensorFlow models. Use torch.onnx.export or paddle.onnx.export.

efficientnet.*:
  aliases: [keras_applications.*, keras_vggface.*, segmentation_models.*]
  unsupported: Take the same network from torchvision, timm, segmentation_models_pytorch or paddle.vision.

keras_bert.*:
  aliases: [keras_layer_normalization.*, keras_multi_head.*, keras_pos_embd.*, keras_self_attention.*, tensorpack.*]
  unsupported: This package runs on TensorFlow. Copy its source into the project, and convert it with the rest.

tf.make_tensor_proto:
  aliases: [tf.make_ndarray]
  unsupported: TensorProto is TensorFlow's wire format. Pass numpy arrays, or use the serving client's own format.

tf.variable_creator_scope:
  unsupported: Variables are not made through hooks in a port. Change them after they are made.

tf.compat.v1.wrap_function:
  unsupported: Run the graph code in a Session, which is ported, or rewrite it as an eager function.

tf.test.compute_gradient:
  aliases: [tf.compat.v1.test.compute_gradient_error]
  unsupported: Use torch.autograd.gradcheck, or compare with finite differences by hand.
