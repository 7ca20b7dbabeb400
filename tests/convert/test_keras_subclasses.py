"""Keras subclasses as modules: TensorFlow's numbers on what is lifted, and a note on what is not."""

import functools
import re
import warnings

import numpy as np
import pytest

import porter
from porter.parity import processes
from tests import live
from tests.convert.keras_subclass_cases import CASES, FITTED, NET, PLAIN, PRELUDE, TRAINING, TRANSFORMER
from tests.convert.pinned import pin_keras, pin_port
from tests.parity.forking import Forked

TUTORIAL = NET + TRAINING
CALL = "print(model(images[:2]).numpy())\n"


def changed(code, old, new):
    assert old in code
    return code.replace(old, new)


def with_method(text):
    return changed(NET, "\n\nimages,", f"\n    {text}\n\nimages,")


@functools.cache
def expected(code, version):
    import keras
    import tensorflow as tf

    code = (
        changed(code, "from tensorflow import keras\nfrom tensorflow.keras", "import keras\nfrom keras")
        if version == 3
        else code
    )
    with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings(action="ignore"):
        pin_keras(patch, keras if version == 3 else tf.keras)
        tf.config.run_functions_eagerly(True)
        try:
            return live.printed(lambda: live.execute(code))
        finally:
            tf.config.run_functions_eagerly(False)


def ported_like_tensorflow(code, target, monkeypatch, version=2):
    port = porter.convert_source(PRELUDE + code, target, keras=str(version))
    assert not port.todos
    wanted = expected(PRELUDE + code, version)
    pin_port(monkeypatch, target)
    with live.versions(port.dialect.tensorflow, port.dialect.keras):
        live.assert_same_output(live.printed(lambda: live.execute_port(port, target)), wanted)
    return port


def is_plain(port, name="Net"):
    return bool(re.search(rf"class {name}\(nn\.(Module|Layer)\)", port.code))


def notes(port):
    return "\n".join(mark.message for mark in port.marks)


@pytest.mark.parametrize(
    ("name", "version"), [*((name, 2) for name in PLAIN), ("tutorial", 3), ("transformer", 3)]
)
def test_a_plain_class_has_tensorflows_numbers(name, version, target, monkeypatch):
    port = ported_like_tensorflow(PLAIN[name], target, monkeypatch, version)
    assert not port.marks
    assert not [need for need in port.needs if re.search(r"keras\.(model|layer)|modules", need.module)]


def test_the_tutorial_model_reads_like_the_targets_own():
    code = porter.convert_source(PRELUDE + TUTORIAL, "torch").code
    for line in (
        "def __init__(self, classes):\n        super().__init__()\n",
        "self.out = nn.Linear(WIDTH, classes)",
        "for layer in (self.out, self.first, self.second):\n",
        "def forward(self, x):\n        x = F.relu(self.first(self.flatten(x)))\n",
        "if self.training:",
        "model = Net(3)\n",
        "params=model.parameters()",
        "model.train()\n    loss = loss_of(wanted, model(batch.float()))\n",
        "model.eval()\nscores =",
    ):
        assert line in code


def test_a_transformers_sizes_are_its_constructors_arguments():
    code = porter.convert_source(PRELUDE + TRANSFORMER, "torch").code
    assert "self.wq = nn.Linear(d_model, d_model)" in code
    assert "nn.Sequential(nn.Linear(d_model, dff), nn.GELU(), nn.Linear(dff, d_model))" in code
    assert "nn.ModuleList([Block(" in code and "loss.backward()" in code


def test_a_fitted_model_holds_plain_modules(target, monkeypatch):
    port = ported_like_tensorflow(FITTED, target, monkeypatch)
    assert is_plain(port, "Head") and not is_plain(port, "Tagger")
    assert "self.out = nn.Linear(WIDTH, 1)" in port.code and "self.conv" in notes(port)


OUTER = """\
class Outer(keras.Model):
    def __init__(self, inner):
        super().__init__()
        self.inner, self.scale = inner, layers.BatchNormalization()

    def call(self, x):
        return self.scale(self.inner(x))


outer = Outer(model)
print(outer(images[:3], training=True).numpy(), outer(images[:1]).numpy(), outer.get_weights()[2][0])
"""
STILL_PLAIN = {
    "flag from the context": changed(NET, ", training=training", "")
    + "print(model(images, training=True)[0].numpy())",
    "logits behind the softmax": changed(TUTORIAL, "self.third(x)))", "self.third(x)) * 200.0)"),
    "integer input": changed(NET, "rng.randn(12, 3, 4)", "rng.randint(5, size=(12, 3, 4))") + CALL,
    "input of unknown dtype": NET
    + CALL
    + "print(model(np.einsum('i...->i...', np.fmax(images, 0))).numpy())",
    "built by shape": NET + "model.build((None, 3, 4))\nprint(len(model.weights))\n" + CALL,
    "another method": with_method("def encode(self, x):\n        return self.first(x)\n")
    + CALL
    + "print(model.encode(np.ones((1, 12))).numpy())",
    "norms in order": TUTORIAL + "print([float(tf.norm(g)) for g in grads])",
    "inside a Keras model": NET + OUTER + CALL,
}


@pytest.mark.parametrize("name", STILL_PLAIN)
def test_these_uses_leave_a_class_plain(name, target, monkeypatch):
    assert is_plain(ported_like_tensorflow(STILL_PLAIN[name], target, monkeypatch))


TWIN = "model(images)\ntwin = Net(3)\ntwin(images)\n"
# The class stays Keras's, and holds the target's layers.
STILL_NATIVE = {
    "training=True` of Net": changed(NET, "training=False", "training=True") + CALL,
    "mode of `self.drop": changed(NET, "training=training", "training=True") + CALL,
    "second binding": changed(
        NET, "        x = self.first", "        training = not training\n        x = self.first"
    )
    + CALL,
    "another call changes": NET + "print((model(images[:1], training=True) - model(images[:1])).numpy())",
    "on the line before": NET + "print([model(images[:1], training=t).numpy() for t in (True, False)])",
    "Keras layer in": changed(NET, "x * 0.5", "layers.Dropout(0.5)(x)")
    + "print(model(images[:1], training=True).numpy())",
    "twin.set_weights": NET
    + TWIN
    + "twin.set_weights([w + 1 for w in model.get_weights()])\nprint(twin.get_weights()[2])",
    "its own `train`": with_method("def train(self, x):\n        return self(x, training=True)\n")
    + "print(model.train(images[:1]).numpy())",
    "kernel_regularizer": changed(NET, '"relu"', '"relu", kernel_regularizer="l2"')
    + CALL
    + "print(float(sum(model.losses)))",
    "size of its input": NET + CALL + "print(Net(2)(np.ones((2, 5))).numpy())",
}


@pytest.mark.parametrize("construct", STILL_NATIVE)
def test_a_keras_class_holds_the_layers_that_are_exact(construct, target, monkeypatch):
    port = ported_like_tensorflow(STILL_NATIVE[construct], target, monkeypatch)
    assert not is_plain(port) and "self.second = nn.Linear(WIDTH, WIDTH)" in port.code
    assert construct in notes(port)


def test_keras_3_gives_a_flag_to_later_layers_too(target, monkeypatch):
    code = changed(NET, "self.flatten(x))", "self.flatten(x), training=True)")
    port = ported_like_tensorflow(changed(code, ", training=training", "") + CALL, target, monkeypatch, 3)
    assert "ps.Dropout" in port.code and "later layers" in notes(port)


@pytest.mark.parametrize(
    ("code", "construct"),
    [
        (NET + "print(len(model.trainable_variables))\n" + CALL, "before a call"),
        (NET + "if rng.rand() > 0.5:\n    model(images)\nmodel.get_weights()\n", "before a call"),
        (TUTORIAL + "print(grads[2])\n", "grads[2]"),
        (TUTORIAL + "print([v.shape for v in model.trainable_variables])\n", "v.shape"),
        (TUTORIAL + "optimizer.apply_gradients(zip(noise, model.trainable_variables))\n", "paired"),
        (TUTORIAL + "optimizer.variables\n", "optimizer.variables"),
        (changed(TUTORIAL, "Adam", "Adafactor"), "Adafactor"),
        (NET + TWIN + "for a, b in zip(twin.weights, model.weights):\n    a.assign(b)\n", "laid out"),
        (NET + CALL + "model.save_weights('a.weights.h5')\n", "save_weights"),
        (NET + CALL + "tf.train.Checkpoint(model=model)\n", "given the object"),
        (NET + CALL + "model.layers[4](images)\n", "model.layers"),
        (NET + CALL + "model.second.set_weights([])\n", "set_weights"),
        (NET + CALL + "model.second.kernel.assign(0)\n", "kernel"),
        (NET + CALL + "model.second = layers.Dense(2)\n", "needs a Keras layer"),
        (NET + CALL + "keras.backend.set_floatx('float64')\n", "set_floatx"),
        (NET + CALL + "layers.Masking()(images)\n", "mask"),
        (NET + CALL + "layers.TimeDistributed(model)\n", "given the object"),
        (changed(NET, 'name="net"', 'dtype="float64"') + CALL, "dtype"),
        (changed(NET, 'name="second"', 'kernel_initializer="he_normal"') + CALL, "he_normal"),
        (changed(NET, "tf.nn.tanh", "tf.sin") + CALL, "tf.sin"),
        (changed(TUTORIAL, "tf.nn.tanh", "tf.nn.softmax"), "logits"),
        (NET, "lack of a call"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_layer_stays_where_a_module_would_differ(code, construct):
    port = porter.convert_source(PRELUDE + code, "torch")
    assert "self.second = ps.Dense(" in port.code
    assert construct in notes(port) and "NOTE" not in port.code


@pytest.mark.parametrize(
    ("optimizer", "keras"), [("Adam(0.1)", "3"), ("Adagrad()", "2"), ("SGD(clipnorm=1.0)", "2")]
)
def test_an_embedding_stays_where_its_sparse_gradient_matters(optimizer, keras):
    code = changed(TRANSFORMER, "SGD(0.05, momentum=0.9)", optimizer)
    port = porter.convert_source(PRELUDE + code, "torch", keras=keras)
    assert "ps.Embedding(" in port.code and "sparse gradient" in notes(port)
    assert is_plain(port, "Block")


BAG = """\
class Bag(keras.Model):
    def __init__(self):
        super().__init__()
        self.embed = layers.Embedding(9, 4)
        self.pool = layers.GlobalAveragePooling1D()

    def call(self, ids):
        return self.pool(self.embed(ids))


ids = np.concatenate([rng.randint(5, size=(4, 6)), rng.randint(4, 9, size=(4, 6))])
model = Bag()
model.compile("adam", "mse")
model.fit(ids, np.ones((8, 4)), batch_size=4, epochs=2, shuffle=False, verbose=0)
print(100 * model.get_weights()[0])
"""


def test_an_embedding_is_fitted_as_in_tensorflow(target, monkeypatch):
    assert "nn.Embedding(9, 4" in ported_like_tensorflow(BAG, target, monkeypatch).code
    assert "ps.Embedding(" in porter.convert_source(PRELUDE + changed(BAG, "adam", "adagrad"), target).code


def test_another_constructors_argument_is_not_copied():
    code = TRANSFORMER.replace("d_model, heads):", "heads):").replace("Attention(d_model, ", "Attention(")
    code = changed(
        code,
        "self.heads, self.d_model = heads, d_model",
        "self.heads = heads\n        self.d_model = d_model = 6",
    )
    port = porter.convert_source(
        PRELUDE + changed(code, "Classifier(9, WIDTH, 2)", "Classifier(9, 6, 2)"), "torch"
    )
    assert "self.wq = ps.Dense(" in port.code and "size of its input" in notes(port)


@pytest.mark.parametrize(
    ("loop", "stays"),
    [
        ("for layer in self.stack:\n            x = layer(x)", False),
        ("for i in range(self.depth):\n            x = self.stack[i](x)", False),
        ("for i in range(self.depth - 1):\n            x = self.stack[i](x)", True),
        ("for layer, _ in zip(self.stack, [1]):\n            x = layer(x)", True),
        ("for layer in self.stack:\n            x = layer(x)\n            break", True),
    ],
)
def test_a_list_whose_layers_may_not_all_be_built_stays(loop, stays):
    code = (
        "class Net(keras.Model):\n"
        "    def __init__(self, depth):\n"
        "        super().__init__()\n"
        "        self.depth = depth\n"
        "        self.stack = [layers.Dense(2) for _ in range(depth)]\n"
        f"    def call(self, x):\n        {loop}\n        return x\n"
        "model = Net(rng.randint(3, 5))\n"
        "model(np.ones((1, 2)))\n"
        "print(len(model.weights))\n"
    )
    port = porter.convert_source(PRELUDE + code, "torch")
    assert ("ps.Dense" in port.code, is_plain(port)) == (stays, not stays)


def test_a_flatten_that_hides_logits_from_keras_stays():
    code = changed(
        TUTORIAL, "self.out(self.norm(x + self.third(x)))", "self.flatten(self.out(self.norm(self.third(x))))"
    )
    port = porter.convert_source(PRELUDE + code, "torch")
    assert "ps.Flatten()" in port.code and "logits" in notes(port)


def test_flatten_hides_the_logits_under_evaluate_too(target, monkeypatch):
    code = (
        "inputs = keras.Input((2,))\n"
        "model = keras.Model(inputs, layers.Flatten()(layers.Dense(1, 'sigmoid')(inputs)))\n"
        "model.compile('sgd', 'binary_crossentropy')\n"
        "print(model.evaluate(np.full((2, 2), [300.0, 0.0]), np.array([[0.0], [1.0]]), verbose=0))\n"
    )
    assert "ps.Flatten()" in ported_like_tensorflow(code, target, monkeypatch).code


def test_one_linear_among_keras_layers_stays():
    code = changed(
        FITTED,
        "        self.flatten =",
        "        self.spare = [layers.Conv1D(1, 1), layers.GRU(1), layers.LSTM(1)]\n        self.flatten =",
    )
    port = porter.convert_source(PRELUDE + code, "torch")
    assert "self.out = ps.Dense(" in port.code and "read worse" in notes(port)


def test_initial_weights_have_keras_distributions(target):
    code = PRELUDE + (
        "class Net(layers.Layer):\n"
        "    def __init__(self):\n"
        "        super().__init__()\n"
        "        self.table = layers.Embedding(100, 50)\n"
        "        self.glorot = layers.Dense(200)\n"
        "        self.he = layers.Dense(60, kernel_initializer='he_uniform', bias_initializer='ones')\n"
        "        self.normal = layers.Dense(90, kernel_initializer=tf.random_normal_initializer(0, 0.3))\n"
        "    def call(self, x):\n"
        "        return self.normal(self.he(self.glorot(self.table(x))))\n"
        "tf.random.set_seed(1)\n"
        "model = Net()\n"
        "model(np.ones((1, 1), 'int32'))\n"
    )
    port = porter.convert_source(code, target)
    assert is_plain(port)
    ours = [p.detach().numpy() for p in live.execute_port(port, target)["model"].parameters()]
    for mine, theirs in zip(ours, live.execute(code)["model"].get_weights(), strict=True):
        assert mine.mean() == pytest.approx(theirs.mean(), abs=0.1 * float(theirs.std()))
        assert mine.std() == pytest.approx(theirs.std(), rel=0.05)
        assert np.abs(mine).max() == pytest.approx(np.abs(theirs).max(), rel=0.25)


@pytest.mark.parametrize(
    ("name", "to"), [("critics", "torch"), ("fitted", "torch"), ("transformer", "paddle")]
)
def test_parity_matches(name, to, tree, monkeypatch):
    monkeypatch.setattr(processes, "start", Forked)
    tree({"main.py": PRELUDE + CASES[name]})
    result = porter.parity("main.py", to=to)
    assert result.verdict == "match", result.summary
    assert result.compared["gradients"] >= 18 and result.compared["updates"] >= 18, result.compared


@pytest.mark.parametrize(
    ("old", "new", "blamed"),
    [
        ("torch.tanh(", "torch.sigmoid(", "x = self.drop("),
        (
            "nn.init.kaiming_uniform_(self.third.weight",
            "nn.init.normal_(self.third.weight, 5.0)  # (",
            "self.third =",
        ),
    ],
)
def test_parity_blames_the_line_of_a_fault(old, new, blamed, tree, monkeypatch):
    monkeypatch.setattr(processes, "start", Forked)
    tree({"main.py": PRELUDE + TUTORIAL})
    port = porter.convert("main.py", "torch").output
    port.write_text(changed(port.read_text(), old, new))
    found = porter.parity("main.py", to="torch", port=port).first_divergence
    assert blamed in (PRELUDE + TUTORIAL).splitlines()[found.line - 1]


HIDDEN_SIZES = """\
class Head(layers.Layer):
    def __init__(self, features, units):
        super().__init__()
        self.dense = layers.Dense(units)

    def call(self, x):
        return self.dense(x)


for features in {}:
    print(Head({}, 2)(np.tile(np.ones((2, 1)), features)).numpy())
"""


@pytest.mark.parametrize(
    ("sizes", "argument", "linear"),
    [
        ("[5]", "1", "nn.Linear(5, units)"),
        ("[3, 5]", "features", "nn.Linear(features, units)"),
        ("[3, 5]", "1", ""),
    ],
)
def test_trace_gives_a_size_that_is_fixed_or_an_argument(sizes, argument, linear, tree):
    code = PRELUDE + HIDDEN_SIZES.format(sizes, argument)
    assert "--trace may find it" in notes(porter.convert_source(code, "torch"))
    tree({"main.py": code})
    (port,) = porter.convert("main.py", "torch", trace=True, write=False).files
    assert (linear or "ps.Dense(units)") in port.code
    assert ("# NOTE(porter): assumed from the traced run: the input of" in port.code) == bool(linear)
