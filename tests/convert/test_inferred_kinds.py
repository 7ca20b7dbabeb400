"""What the analysis proves is spelled natively. Beside each proof is a near miss, which stays wrapped."""

import pytest

import porter
from tests.convert.cases import PRELUDE
from tests.convert.forms import check_form

START = (
    PRELUDE
    + """
L = tf.keras.layers
K = tf.keras.backend
floats, whole = rng.randn(4, 3).astype("float32"), np.arange(12, dtype="int32").reshape(4, 3)
def dense():
    return L.Dense(3, kernel_initializer="ones")
"""
)
MEAN = (
    START
    + """
class Mean(L.Layer):
    def call(self, x):
        return tf.reduce_mean(x * x, axis=1, keepdims=True)
"""
)
LAMBDA = START + "mean = L.Lambda(lambda x: tf.reduce_mean(x * x, axis=1))\n"
DATA = START + "data = tf.data.Dataset.from_tensor_slices((floats, whole)).batch(2)\n"
LOOP = "for x, y in data:\n    show(tf.reduce_mean(x))\n"
LOSS = (
    START
    + """
def loss(y_true, y_pred):
    return tf.cast(tf.reduce_mean(y_pred, axis=1), tf.float32)
inputs = tf.keras.Input((3,), dtype="int32")
model = tf.keras.Model(inputs, OUTPUT)
model.compile("sgd", loss, run_eagerly=True)
show(np.float32(model.test_on_batch(whole, floats)))
"""
)
FITTED = (
    START
    + """
class Model(tf.keras.Model):
    def build(self, shape):
        self.w = self.add_weight(name="w", shape=(), initializer="ones")
    def call(self, x):
        return tf.cast(tf.reduce_mean(x, axis=1, keepdims=True), tf.float32) * self.w
model = Model()
model.compile("sgd", "mse", run_eagerly=True)
show(model.fit(floats, floats, validation_data=(HELD_OUT, floats), verbose=0).history["val_loss"])
"""
)
RATE = START + "model = tf.keras.Sequential([dense()])\nmodel.compile(tf.keras.optimizers.SGD(0.5), 'mse')\n"
OPTIONAL = (
    START
    + """
def masked(x, mask=None):
    if TEST:
        x = x * tf.cast(mask, tf.float32)
    return x
show(masked(tf.ones(2), tf.constant([True, False])), masked(tf.ones(2)))
"""
)
PRODUCT = START + "show(K.dot(tf.constant(floats), L.Layer().add_weight('w', SHAPE, initializer='ones')))"
ENTROPY = (
    START
    + """
logits, labels = ACTIVATION(tf.constant(floats)), np.array([[0], [2], [1], [1]], "int32")
show(tf.reduce_mean(tf.keras.losses.sparse_categorical_crossentropy(labels, logits, from_logits=True)))
"""
)

# An integer mean is rounded in TensorFlow and refused by the targets, so a wrong proof cannot pass.
NATIVE, WRAPPED = ([], ["ps.reduce_mean"]), (["ps.reduce_mean"], [])
CASES = {
    "call_on_floats": (MEAN + "show(Mean()(floats), Mean()(floats.astype('float64')))", *NATIVE),
    "call_on_integers_too": (MEAN + "show(Mean()(floats), Mean()(whole))", *WRAPPED),
    "call_in_a_wrapper": (MEAN + "show(Mean()(floats), L.TimeDistributed(Mean())(whole[None]))", *WRAPPED),
    "call_through_the_list_of_layers": (
        MEAN + "m = tf.keras.Sequential([dense(), Mean()])\nshow(m(floats), m.layers[1](whole))",
        *WRAPPED,
    ),
    "call_by_unknown_code": (MEAN + "mean = Mean()\nshow(mean(floats), globals()['mean'](whole))", *WRAPPED),
    "after_a_dense_layer": (MEAN + "show(tf.keras.Sequential([dense(), Mean()])(floats))", *NATIVE),
    "after_a_reshaping_layer": (MEAN + "show(tf.keras.Sequential([L.Flatten(), Mean()])(whole))", *WRAPPED),
    "added_after_a_dense_layer": (
        MEAN + "m = tf.keras.Sequential()\nm.add(dense())\nm.add(Mean())\nshow(m(floats))",
        *NATIVE,
    ),
    "added_after_a_branch": (
        MEAN
        + "m = tf.keras.Sequential()\nif rng is None:\n    m.add(dense())\nm.add(Mean())\nshow(m(whole))",
        *WRAPPED,
    ),
    "output_of_a_sequential": (
        START + "show(tf.reduce_mean(tf.keras.Sequential([dense()])(floats)))",
        *NATIVE,
    ),
    "output_after_a_later_layer": (
        START
        + """
m = tf.keras.Sequential([dense()])
def finish(model):
    model.add(L.Lambda(lambda x: tf.cast(x, tf.int32)))
finish(m)
show(tf.reduce_mean(m(floats)))""",
        *WRAPPED,
    ),
    "lambda_on_floats": (LAMBDA + "show(mean(floats))", *NATIVE),
    "lambda_on_integers_too": (LAMBDA + "show(mean(floats), mean(whole))", *WRAPPED),
    "loss_of_floats": (LOSS.replace("OUTPUT", "dense()(tf.cast(inputs, tf.float32))"), *NATIVE),
    "loss_of_integers": (LOSS.replace("OUTPUT", "L.Flatten()(inputs)"), *WRAPPED),
    "fitted_on_floats": (FITTED.replace("HELD_OUT", "floats"), *NATIVE),
    "validated_on_integers": (FITTED.replace("HELD_OUT", "whole"), *WRAPPED),
    "elements": (DATA + LOOP, *NATIVE),
    "mapped_elements": (DATA + "data = data.map(lambda x, y: (y, x))\n" + LOOP, *WRAPPED),
    "enumerated_elements": (DATA + "data = data.enumerate()\n" + LOOP, *WRAPPED),
    "wider_layers": (
        START + "show(L.Dense(3, kernel_initializer='ones', dtype='float64')(floats) * floats[0])",
        [],
        ["float32) "],
    ),
    "predictions": (
        START + "show(tf.sigmoid(tf.keras.Sequential([dense()]).predict_on_batch(floats)))",
        [],
        ["ps.tensor"],
    ),
    "learning_rate": (
        RATE + "K.set_value(model.optimizer.lr, K.get_value(model.optimizer.lr) * 0.3)\n"
        "before = K.eval(model.optimizer.lr)\nK.set_value(model.optimizer.lr, 2)\n"
        "show(before, K.eval(model.optimizer.lr))",
        [".fill_("],
        ["_value("],
    ),
    "value_of_anything": (START + "show(*[K.get_value(x) for x in (tf.ones(2), 1.5)])", ["ps.get_value"], []),
    "read_by_numpy": (START + "print(np.mean(tf.Variable(floats) * 2))", ["np.mean((", ".numpy("], []),
    "shared_with_numpy": (
        START + "w = tf.Variable(floats)\nkept = np.asarray(w)\nw.assign_add(tf.ones_like(w))\nshow(kept)",
        ["np.asarray(ps.to_numpy(w))"],
        [],
    ),
    "reversed_and_copied": (START + "floats[0] = floats[1, ::-1]\nshow(tf.exp(floats))", [], ["ps.tensor"]),
    "stride_that_is_positive": (START + "A, B = 2, 3\nshow(tf.exp(floats[::A]))", [], ["ps.tensor"]),
    "stride_that_changes": (START + "A = 2\nfor A in (-1,):\n    show(tf.exp(floats[::A]))", [], []),
    "not_none": (OPTIONAL.replace("TEST", "mask is not None"), [], ["ps.cast"]),
    "maybe_none": (OPTIONAL.replace("TEST", "mask is not None or x is None"), ["ps.cast"], []),
    "kept_by_a_checkpoint": (
        START
        + "state = tf.train.Checkpoint(w=tf.Variable(floats))\nstate.w.assign(floats * 2)\nshow(state.w)",
        ["no_grad"],
        ["ps.assign"],
    ),
    "array_of_another_dtype_is_assigned": (
        RATE
        + "model(floats)\nfor w in model.weights:\n    w.assign(rng.randn(*w.shape))\nshow(*model.weights)",
        ["no_grad"],
        ["ps.assign"],
    ),
    "mean_of_floats": (START + "show(K.mean(tf.constant(floats)) / 2)", [], ["ps.divide"]),
    "mean_of_integers": (START + "show(K.mean(tf.constant(whole)) / 2)", ["ps.divide"], []),
    "result_of_a_metric": (
        START + "m = tf.keras.metrics.Mean()\nm(floats)\nshow(m.result() / 2)",
        [],
        ["ps.divide"],
    ),
    "weight_of_rank_2": (PRODUCT.replace("SHAPE", "(3, 2)"), [" @ "], []),
    "weight_of_rank_3": (PRODUCT.replace("SHAPE", "(2, 3, 2)"), ["ps.keras_dot"], []),
    "reversed_and_kept": (START + "floats = floats[::-1]\nshow(tf.exp(floats))", [], []),
}


@pytest.mark.parametrize("name", CASES)
def test_form(name, target):
    check_form(*CASES[name], target)


@pytest.mark.parametrize(("activation", "native"), [("tf.tanh", True), ("K.softmax", False)])
def test_cross_entropy_is_native_unless_keras_would_find_other_logits(activation, native):
    forms = (["F.cross_entropy"], []) if native else ([], ["F.cross_entropy"])
    check_form(ENTROPY.replace("ACTIVATION", activation), *forms, "torch")


def test_a_layer_that_nothing_calls_may_get_anything():
    assert "ps.reduce_mean" in porter.convert_source(MEAN, "torch").code


@pytest.mark.parametrize(("name", "wrapped"), [("mnist", False), ("imdb", True)])
def test_images_are_known_to_be_numbers(name, wrapped):
    code = f"{START}(x, y), _ = tf.keras.datasets.{name}.load_data()\ntf.squeeze(x)"
    assert ("ps.tensor" in porter.convert_source(code, "torch").code) is wrapped


def test_a_loaded_layer_may_get_anything():
    code = MEAN + "Mean()(floats)\ntf.keras.models.load_model('saved.h5')"
    assert "ps.reduce_mean" in porter.convert_source(code, "torch").code
