"""Programs that call the names which no row sample or family test spells. They run in an empty folder."""

CASES = {
    "losses_and_metrics_as_functions": """
losses = tf.keras.losses
metrics = tf.keras.metrics
hot = tf.constant(np.eye(4, dtype="float32")[[0, 2, 3]])
guess = tf.constant(rng.uniform(0.1, 0.9, (3, 4)), tf.float32)
show(losses.mean_absolute_error(hot, guess), losses.mean_absolute_percentage_error(hot + 1, guess))
show(losses.mean_squared_logarithmic_error(hot, guess), losses.log_cosh(hot, guess))
show(losses.hinge(hot, guess), losses.squared_hinge(hot, guess), losses.categorical_hinge(hot, guess))
show(losses.poisson(hot, guess), losses.kl_divergence(hot, guess), losses.cosine_similarity(hot, guess))
show(losses.huber(hot, guess, 0.3), losses.binary_focal_crossentropy(hot, guess, gamma=1.5))
show(losses.categorical_focal_crossentropy(hot, guess), losses.CategoricalFocalCrossentropy()(hot, guess))
show(losses.BinaryCrossentropy(reduction=losses.Reduction.SUM)(hot, guess))
show(losses.CategoricalCrossentropy()(hot, guess))
print(losses.serialize(losses.Huber(2.0))["config"]["delta"])
show(metrics.binary_accuracy(hot, guess), metrics.categorical_accuracy(hot, guess))
show(metrics.sparse_categorical_accuracy([0, 2, 3], guess), metrics.top_k_categorical_accuracy(hot, guess, 2))
show(metrics.sparse_top_k_categorical_accuracy([0, 2, 3], guess, 2))
show(metrics.MeanMetricWrapper(lambda a, b: a * b)(hot, guess))
""",
    "activations_and_merges": """
keras = tf.keras
layers = tf.keras.layers
a, b = (tf.constant(rng.randn(2, 3) * 4, tf.float32) for _ in range(2))
show(keras.activations.linear(a), keras.activations.selu(a), keras.activations.mish(a))
show(keras.activations.hard_sigmoid(a), keras.activations.deserialize("tanh")(a))
show(layers.add([a, b]), layers.subtract([a, b]), layers.multiply([a, b]), layers.average([a, b]))
show(layers.maximum([a, b]), layers.minimum([a, b]), layers.dot([a, b], 1, normalize=True))
""",
    "initializers": """
init = tf.keras.initializers
old = tf.compat.v1
for made in (
    *(init.TruncatedNormal(1.0, 0.5), init.GlorotNormal(), init.HeUniform(), init.LecunUniform()),
    *(init.LecunNormal(), init.deserialize("he_normal"), tf.random_normal_initializer()),
    *(tf.random_uniform_initializer(), old.random_normal_initializer(), old.random_uniform_initializer()),
    *(old.glorot_uniform_initializer(), old.glorot_normal_initializer(), old.orthogonal_initializer()),
    *(old.initializers.he_uniform(), old.initializers.lecun_uniform(), old.initializers.lecun_normal()),
):
    drawn = np.asarray(made([100, 1000]))
    # On these scales no deviation is near a rounding boundary. A cut normal ends below three of them.
    print(round(float(np.log(drawn.std())) * 3), abs(round(float(drawn.mean()) * 2)))
    print(int(min(np.abs(drawn - drawn.mean()).max() / drawn.std(), 3)))
""",
    "objects_by_name": """
keras = tf.keras
utils = tf.keras.utils
@utils.register_keras_serializable("mine")
class Half(keras.regularizers.Regularizer):
    def __call__(self, w):
        return tf.reduce_sum(w) / 2
    def get_config(self):
        return {}
class Small(keras.constraints.Constraint):
    def __call__(self, w):
        return tf.clip_by_value(w, 0.0, 0.1)
class Halving(keras.optimizers.schedules.LearningRateSchedule):
    def __call__(self, step):
        return 0.5 ** tf.cast(step, tf.float32)
w = tf.Variable([1.0, 2.0])
print(utils.get_registered_name(Half), utils.get_registered_object("mine>Half") is Half)
print("mine>Half" in utils.get_custom_objects())
show(keras.regularizers.deserialize(utils.serialize_keras_object(Half()))(w))
with utils.custom_object_scope({"Small": Small}):
    show(keras.constraints.deserialize({"class_name": "Small", "config": {}})(w))
decay = {"initial_learning_rate": 1.0, "decay_steps": 2, "decay_rate": 0.5}
show(keras.optimizers.schedules.deserialize({"class_name": "ExponentialDecay", "config": decay})(3))
named = keras.optimizers.get({"class_name": "SGD", "config": {"learning_rate": 0.2}})
for optimizer in (keras.optimizers.SGD(Halving()), named):
    for _ in range(2):
        optimizer.apply_gradients([(tf.ones(2), w)])
    show(w)
""",
    "parts_of_a_model": """
keras = tf.keras
class Checked(keras.layers.Layer):
    def __init__(self):
        super().__init__()
        self.input_spec = keras.layers.InputSpec(ndim=2)
    def call(self, x):
        return x
try:
    Checked()(tf.ones(2))
except ValueError:
    print("refused")
config = {"units": 1, "kernel_initializer": "ones"}
dense = keras.layers.deserialize({"class_name": "Dense", "config": config})
model = keras.Sequential([keras.layers.InputLayer(input_shape=(2,)), dense])
print(keras.backend.is_keras_tensor(model.inputs[0]), keras.backend.is_keras_tensor(tf.ones(2)))
packed = keras.utils.pack_x_y_sample_weight(np.eye(2), np.ones(2))
x, y, weights = keras.utils.unpack_x_y_sample_weight(packed)
print(weights)
model.compile("sgd", "mse")
history = keras.callbacks.History()
model.fit(x, y * 3, epochs=2, verbose=0, callbacks=[history])
show(history.history["loss"])
callbacks = keras.callbacks.CallbackList([history], model=model)
callbacks.on_epoch_end(7, {"loss": 0.5})
print(history.epoch, isinstance(keras.callbacks.ProgbarLogger(), keras.callbacks.Callback))
keras.models.save_model(model, "model.h5")
show(keras.models.load_model("model.h5").predict(x, verbose=0))
image = keras.utils.array_to_img(rng.rand(2, 3, 3))
print(image.mode, image.size, image.getpixel((1, 1)))
""",
    "keras_settings": """
keras = tf.keras
backend = tf.keras.backend
backend.set_floatx("float64")
backend.set_epsilon(0.01)
backend.set_image_data_format("channels_first")
show(keras.layers.GlobalMaxPooling2D()(np.arange(8.0).reshape(1, 2, 2, 2)), backend.epsilon())
print(keras.mixed_precision.global_policy().name, keras.mixed_precision.Policy("mixed_float16").compute_dtype)
backend.set_floatx("float32")
backend.set_epsilon(1e-7)
backend.set_image_data_format("channels_last")
backend.set_learning_phase(1)
print(int(backend.learning_phase()), bool(tf.reduce_any(keras.layers.Dropout(0.5)(tf.ones(99)) == 0)))
backend.clear_session()
keras.layers.Dense(1)
backend.reset_uids()
print(backend.get_uid("mine"), backend.get_uid("mine"))
""",
    "scatters": """
old = tf.compat.v1
w = tf.Variable([[1.0, 2.0], [3.0, 4.0]])
rows = [[2.0, 3.0]]
old.scatter_update(w, [0], rows), old.scatter_add(w, [1], rows), old.scatter_sub(w, [0], [[0.5, 0.5]])
old.scatter_mul(w, [0], rows), old.scatter_div(w, [1], rows)
show(w)
old.scatter_min(w, [0], rows), old.scatter_max(w, [1], rows)
old.scatter_nd_update(w, [[0, 0]], [9.0]), old.scatter_nd_add(w, [[1, 0]], [1.0])
old.scatter_nd_sub(w, [[0, 1]], [4.0])
with tf.GradientTape() as tape:
    unrelated = tf.Variable(1.0) * 2
show(w, tape.gradient(unrelated, w, unconnected_gradients=tf.UnconnectedGradients.ZERO))
""",
    "parts_of_datasets": """
data = tf.data.Dataset.range(3)
options = tf.data.Options()
options.experimental_distribute.auto_shard_policy = tf.data.experimental.AutoShardPolicy.OFF
print(*data.with_options(options).as_numpy_iterator(), isinstance(iter(data), tf.data.Iterator))
print(isinstance(data.as_numpy_iterator(), tf.data.NumpyIterator))
print(tf.data.DatasetSpec(data.batch(2).element_spec).element_spec.shape.as_list())
print(*sorted(data.apply(tf.data.experimental.shuffle_and_repeat(3, 2)).as_numpy_iterator()))
print(*[int(x) for x in data.apply(tf.data.experimental.prefetch_to_device("/cpu:0"))])
first, again = ([int(x) for x in tf.data.experimental.RandomDataset(4).take(3)] for _ in range(2))
print(first == again, len(set(first)))
context = tf.distribute.InputContext(2, 1, 4)
print(context.get_per_replica_batch_size(8), isinstance(tf.distribute.get_strategy(), tf.distribute.Strategy))
""",
    "switches": """
tf.config.set_soft_device_placement(True)
tf.config.optimizer.set_jit(False)
tf.config.run_functions_eagerly(False)
tf.autograph.set_verbosity(0)
tf.compat.v1.experimental.output_all_intermediates(None)
try:
    tf.config.threading.set_inter_op_parallelism_threads(1)
except RuntimeError:  # TensorFlow is running already
    pass
tf.debugging.disable_traceback_filtering()
with tf.summary.create_file_writer("logs").as_default():
    tf.summary.trace_on()
    show(tf.function(lambda x: x + 1)(tf.ones(2)))
    tf.summary.trace_export("graph", step=0)
tf.debugging.enable_traceback_filtering()
""",
    "keras3_functions": """
import keras
hot, guess = np.eye(4, dtype="float32")[[0, 2, 3]], rng.uniform(0.1, 0.9, (3, 4)).astype("float32")
show(keras.losses.dice(hot, guess), keras.losses.tversky(hot, guess, alpha=0.3))
show(keras.losses.categorical_generalized_cross_entropy(np.array([0, 2, 3]), guess, 0.3))
show(keras.activations.relu6(keras.ops.array(guess) * 9), keras.activations.log_softmax(tf.constant(guess)))
""",
    "writers_and_options": """
import glob
writer = tf.summary.create_file_writer("logs")
tf.summary.experimental.set_step(4)
with writer.as_default():
    print(bool(tf.summary.should_record_summaries()), tf.summary.experimental.get_step())
    tf.summary.scalar("kept", 1.0)
    with tf.summary.create_noop_writer().as_default():
        tf.summary.scalar("lost", 1.0)
tf.summary.experimental.set_step(None)
writer.close()
events = tf.compat.v1.train.summary_iterator(glob.glob("logs/*")[0])
print([(e.step, v.tag) for e in events for v in e.summary.value])
print(isinstance(writer, tf.summary.SummaryWriter))
w = tf.Variable(2.0)
checkpoint = tf.train.Checkpoint(w=w)
path = checkpoint.save("saved", tf.train.CheckpointOptions(experimental_io_device="/job:localhost"))
w.assign(0.0)
checkpoint.restore(path)
show(w)
""",
}
