features, targets = {"x": real(10, 3)}, rng.randint(0, 2, 10)
START = real(3, 2)


def model_fn(features, labels, mode, params):
    logits = tf.layers.dense(features["x"], 2, kernel_initializer=tf.constant_initializer(START))
    classes = tf.argmax(logits, 1)
    if mode == tf.estimator.ModeKeys.PREDICT:
        return tf.estimator.EstimatorSpec(mode, {"class": classes, "logits": logits}, export_outputs={"y": tf.estimator.export.PredictOutput(logits)})
    loss = tf.losses.sparse_softmax_cross_entropy(labels, logits)
    train_op = tf.train.AdamOptimizer(params["rate"]).minimize(loss, tf.train.get_global_step())
    if "batch_size" in params:
        metrics = (lambda y, guess: {"accuracy": tf.metrics.accuracy(y, guess)}, [labels, classes])
        return tf.contrib.tpu.TPUEstimatorSpec(mode, loss=loss, train_op=train_op, eval_metrics=metrics)
    return tf.estimator.EstimatorSpec(mode, loss=loss, train_op=train_op, eval_metric_ops={"accuracy": tf.metrics.accuracy(labels, classes)})


def batches(params):
    return tf.data.Dataset.from_tensor_slices((features, targets)).batch(params.get("batch_size", 4))


def scores(results):
    print(list(results), results["global_step"], "%.4f %.4f" % (results["accuracy"], results["loss"]))


config = tf.estimator.RunConfig(save_checkpoints_steps=4).replace(keep_checkpoint_max=2)
model = tf.estimator.Estimator(model_fn, "model", config, {"rate": 0.1})
endless = tf.estimator.inputs.numpy_input_fn(features, targets, 4, None, False)
model.train(endless, steps=5)
scores(model.evaluate(batches))
model.train(batches).train(endless, max_steps=6)
scores(model.evaluate(endless, steps=2))
print(model.get_variable_names(), model.latest_checkpoint())
rows = list(model.predict(tf.estimator.inputs.numpy_input_fn(features, batch_size=4, shuffle=False), ["logits"]))
show(str(list(rows[0])), [row["logits"] for row in rows])
specs = tf.estimator.TrainSpec(endless, 11), tf.estimator.EvalSpec(batches)
scores(tf.estimator.train_and_evaluate(model, *specs)[0])
config = tf.contrib.tpu.RunConfig(model_dir="tpu", tpu_config=tf.contrib.tpu.TPUConfig(10))
warm = tf.estimator.WarmStartSettings("model", "dense/kernel")
other = tf.contrib.tpu.TPUEstimator(model_fn, None, config, {"rate": 0.2}, False, 3, 5, warm_start_from=warm)
scores(other.train(batches, max_steps=9).evaluate(batches, 2))
