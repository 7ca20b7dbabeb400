"""Functional models as classes, and Sequentials with the target's layers, against both versions of Keras."""

import ast
import functools

import pytest

import porter
from tests.keras.class_cases import CLASSES, HOSTED, PRELUDE
from tests.keras.program_runs import SIDES, VERSIONS, assert_same_output, on_keras, on_side

CASES = CLASSES | HOSTED
BRANCHES, SHARED, CLASSIFIER = CLASSES["branches"], CLASSES["shared_layers_and_places"], HOSTED["classifier"]


@functools.cache
def expected(name, version):
    return on_keras(PRELUDE + CASES[name], version)


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("name", CASES)
def test_the_port_prints_what_keras_does(name, version, target):
    port = porter.convert_source(PRELUDE + CASES[name], target, keras=str(version))
    if name in CLASSES:
        assert "def forward" in port.code and "Input(" not in port.code, port.marks
    else:
        assert "nn.Linear(" in port.code and "Dense(" not in port.code, port.marks
    assert_same_output(on_side(target, PRELUDE + CASES[name], version), expected(name, version))


@pytest.mark.parametrize(
    ("code", "lines", "layer"),
    [
        (CLASSIFIER, "    nn.Linear(4, 5), nn.ReLU(),  # hidden\n", "nn.LayerNorm("),
        (BRANCHES, "        # steadier\n        long = self.batch_norm(long)\n", "self.batch_norm"),
    ],
    ids=["sequential", "functional"],
)
def test_comments_and_lines_stay_with_their_layers(code, lines, layer):
    code = PRELUDE + code.replace("long = layers.Batch", "# steadier\nlong = layers.Batch")
    port = porter.convert_source(code, "torch")
    assert lines in port.code
    origins = {port.source_map[n] for n, line in enumerate(port.code.split("\n"), 1) if layer in line}
    assert ["Normalization()" in code.split("\n")[origin - 1] for origin in origins] == [True]


@pytest.mark.parametrize(
    ("shape", "chain"),
    [
        ((3,), "Dropout(0.1) Dense(3)"),
        ((3,), "BatchNormalization() Dense(3)"),
        ((3,), "LayerNormalization() Dense(3)"),
        ((3,), "Embedding(5,3) GlobalAveragePooling1D() Dense(3)"),
        ((3,), "Embedding(5,3) Conv1D(3,2) Dense(3)"),
        ((3,), "Embedding(5,3) LSTM(3)"),
        ((3,), "Embedding(5,3) Dense(3)"),
        ((3,), "Embedding(5,3) Flatten() Dense(3)"),
        ((3, 3), "MaxPooling1D() Dense(3)"),
        ((3, 3), "UpSampling1D() GRU(3)"),
        ((3, 3), "Conv1D(3,2)"),
    ],
)
def test_data_with_an_extra_axis_never_gives_other_numbers(shape, chain, target):
    """Keras drops the axis. A class either does so too, or raises."""
    calls = "".join(f"h = layers.{layer}(h)\n" for layer in chain.split())
    code = PRELUDE + f"x = keras.Input({shape})\nh = x\n{calls}model = keras.Model(x, h)\nfill(model)\n"
    code += f"show(model.predict_on_batch(rng.randint(5, size=(3, *{shape}, 1)).astype('float32')))\n"
    assert "def forward" in porter.convert_source(code, target).code
    try:
        found = on_side(target, code, 2)
    except (ValueError, RuntimeError):
        return
    assert_same_output(found, on_keras(code, 2))


FLAGS = """
class Pair(keras.Model):
    def __init__(self, flag):
        super().__init__()
        self.flag, self.first, self.second = flag, layers.Dropout(0.0), layers.Dropout(0.999999)
    def call(self, x, training=None):
        return self.second(self.first(x, training=self.flag))

ones = np.ones((1, 3), "float32")
for flag in (False, True, None):
    show(*(Pair(flag)(ones, training=outer).numpy() for outer in (True, False)))
x = keras.Input((3,))
deep = layers.Dropout(0.999999)(layers.Activation("relu")(layers.Dropout(0.999999)(x) + 1.0))
early = layers.Dropout(0.999999)(x)
told = layers.Activation("relu")(layers.Dropout(0.5)(x, training=False))
model = keras.Model(x, [early, deep, told])
show(*(output.numpy() for output in model(ones, training=True)))
"""


SHARED_STATE = """
x = keras.Input((3,))
norm = layers.BatchNormalization(momentum=0.5)
first, deep, last = norm(x * 3.0), norm(layers.Dense(3)(layers.Dense(3)(x))), norm(x + 1.0)
model = keras.Model(x, layers.Add()([last, first, deep]))
fill(model)
model(rng.rand(4, 3), training=True)
show(*model.get_weights())
"""
ORDERS = """
x = keras.Input((3, 2))
q, k, v = layers.Dense(2)(x), layers.Dense(3, trainable=False)(x), layers.Dense(4)(x)
model = keras.Model(x, layers.MultiHeadAttention(1, 2)(query=q, value=v, key=k))
print([w.shape for w in model.get_weights()])
for flag in (True, False, True):
    model.trainable = flag
    print(len(model.trainable_weights))
"""


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("code", [FLAGS, SHARED_STATE, ORDERS], ids=["flags", "shared_state", "orders"])
def test_a_model_that_stays_functional_runs_and_lists_its_layers_as_keras_does(code, version, side):
    assert_same_output(on_side(side, PRELUDE + code, version), on_keras(PRELUDE + code, version))


THROUGH_A_FIXED_MODEL = """
judge = keras.Sequential([keras.Input((3,)), layers.Dense(4), layers.LayerNormalization(), layers.Dense(1)])
x = keras.Input((2,))
maker = keras.Model(x, layers.Dense(3)(x))
fill(judge)
fill(maker)
z = keras.Input((2,))
both = keras.Model(z, judge(maker(z)))
with tf.GradientTape() as tape:
    loss = tf.reduce_sum(both(rng.rand(2, 2)))
show(tape.gradient(loss, maker.trainable_variables)[1].numpy())
"""


@pytest.mark.parametrize("version", VERSIONS)
def test_a_layer_norm_passes_a_gradient_on_when_its_own_is_not_taken(version, target):
    code = f"import tensorflow as tf\n{PRELUDE}{THROUGH_A_FIXED_MODEL}"
    assert_same_output(on_side(target, code, version), on_keras(code, version))


INTEGERS = """
a, b = keras.Input((2,), dtype="int32"), keras.Input((2,))
joined = keras.Model([a, b], layers.Dense(2)(layers.Concatenate()([a, b])))
stacked = keras.Sequential([keras.Input((2,), dtype="int32"), layers.Dropout(0.1), layers.Dense(2)])
fill(joined)
fill(stacked)
data = rng.rand(2, 2) * 5
show(joined.predict_on_batch([data, data]), stacked.predict_on_batch(data))
"""
HIDDEN_LOGITS = """
model = keras.Sequential([keras.Input((1,)), layers.Dense(2, activation="softmax"), layers.Dropout(0.1)])
model.set_weights([np.array([[50.0, -50.0]]), np.zeros(2)])
model.compile("sgd", "sparse_categorical_crossentropy")
show(model.test_on_batch(np.ones((1, 1)), np.array([1])))
"""


@pytest.mark.parametrize(
    ("code", "version"),
    [(INTEGERS, 3), (HIDDEN_LOGITS, 2), (HIDDEN_LOGITS, 3)],
    ids=["integers", "logits-2", "logits-3"],
)
def test_layers_that_only_pass_values_on_treat_them_as_keras_does(code, version, target):
    assert_same_output(on_side(target, PRELUDE + code, version), on_keras(PRELUDE + code, version))


def test_no_lift_keeps_a_functional_model():
    assert "ps.Input(" in porter.convert_source(PRELUDE + BRANCHES, "torch", lift=False).code


def test_a_model_that_another_file_builds_becomes_a_class_there(tmp_path):
    builder, use = CLASSES["named_inputs_and_outputs"].split("model = build(6)")
    (tmp_path / "net.py").write_text(PRELUDE + builder)
    (tmp_path / "main.py").write_text(f"from net import *\nmodel = build(6){use}")
    files = {file.source.name: file for file in porter.convert(tmp_path, "torch", write=False).files}
    classes = [node for node in ast.parse(files["net.py"].code).body if isinstance(node, ast.ClassDef)]
    assert len(classes) == 1 and "(users, width)" in files["net.py"].code


STACK = """
x = keras.Input((3,))
h = x
for n in (3, 3):
    h = layers.Dense(n)(h)
model = keras.Model(x, h)
model.predict(np.ones((1, 3)))
"""
GROW = "n = 2\ndef grow():\n    global n\n    n *= 2\n    return n\n"
WEIGHT_IN_A_LAMBDA = """
def build(beta):
    x = keras.Input((2,))
    return keras.Model(x, layers.Lambda(lambda t: t * beta)(layers.Dense(2)(x)))
build(keras.backend.variable(1.0)).predict(np.ones((1, 2)))
"""
STATES_AS_OUTPUTS = """
x = keras.Input((2, 2))
model = keras.Model(x, layers.GRU(2, return_state=True)(x))
model.compile("sgd", "mse")
model.predict(np.ones((1, 2, 2)))
"""


def before_model(lines):
    return BRANCHES.replace("model = keras", f"{lines}\nmodel = keras")


@pytest.mark.parametrize(
    ("code", "construct"),
    [
        (BRANCHES + "model.save('m.h5')", "model.save"),
        (BRANCHES + "model.load_weights('m.h5')", "model.load_weights"),
        (BRANCHES + "keras.callbacks.ModelCheckpoint('m.h5')", "ModelCheckpoint"),
        (BRANCHES + "print(len(model.layers))", "len(model.layers)"),
        (BRANCHES + "for layer in model.layers:\n    rng.rand()", "model.layers"),
        (BRANCHES + "print(model.get_layer('short').output)", ".output"),
        (BRANCHES + "print([w.name for w in model.weights])", "w.name"),
        (BRANCHES + "print(model.history.history['dense_1_loss'])", "automatic name"),
        (BRANCHES + "import tools\ntools.inspect(model)", "tools.inspect(model)"),
        (BRANCHES + "keras.Sequential([model])", "keras.Sequential([model])"),
        (BRANCHES + "model.predict({'a': data})", "form of the data"),
        (SHARED_STATE, "in another order"),
        ("w = [1.0]" + BRANCHES.replace("* 0.5", "* w[0]") + "w[0] = 2.0", "operand `w`"),
        (GROW + before_model("grow()").replace("* 0.5", "* n"), "`grow()` among its layers"),
        (GROW + BRANCHES.replace("Dense(5,", "Dense(grow(),"), "at another time"),
        (GROW + SHARED.replace("** 2)", "** 2, name=str(grow()))"), "would leave out"),
        (before_model("keras.backend.set_image_data_format('channels_first')"), "among its layers"),
        (WEIGHT_IN_A_LAMBDA, "count as its own"),
        (STATES_AS_OUTPUTS, "names of their own"),
        (BRANCHES + "print(both.shape)", "symbolic tensor `both`"),
        (BRANCHES + "model.add_loss(lambda: 1.0)", "model.add_loss"),
        (BRANCHES.replace("* 0.5", "* rng.rand()"), "evaluates once"),
        (BRANCHES.replace("long * 2.0", "keras.backend.in_train_phase(long * 2.0, long)"), "evaluates once"),
        ("w = np.ones(4)" + BRANCHES.replace("* 0.5", "* w"), "operand `w`"),
        (BRANCHES.replace("Dense(4)(", "Dense(short.shape[-1])("), "the expression"),
        (BRANCHES.replace("((3,))", "((3,), dtype='uint8')"), "dtype"),
        (before_model("spare = layers.Dense(2)(x)"), "no model needs"),
        (before_model("while rng.rand() < 0.5:\n    both = layers.Dense(4)(both)"), "straight-line"),
        (STACK.replace("x, h)", "x, layers.add([h, layers.Dense(3)(x)]))"), "order of its layers"),
        (STACK.replace("x, h)", "x, layers.Dense(n)(h))"), "`n` outside"),
        (STACK.replace("(n)(h)", "(3)(h) * n"), "loop's variable"),
        (STACK.replace("(n)(h)", "(n)(h)\n    g = h * 2").replace("x, h)", "x, g)"), "after its loop"),
        ("shared = layers.Dense(3)" + STACK.replace("layers.Dense(n)", "shared"), "which a loop calls"),
        (STACK + "model.layers[1].trainable = False", "model.layers[1]"),
        (before_model("def block(t):\n    return layers.Dense(4)(t)\nboth = block(both)"), "helper `block`"),
        (before_model("rng.seed(3)"), "among its layers"),
        ("n = 4" + before_model("n = 5").replace("Dense(4)(", "Dense(n)("), "new value of `n`"),
        (SHARED.replace("encoder =", "part = keras.Model(code, code)\nencoder ="), "not Inputs"),
        ("k = 2\nk += 1" + SHARED.replace("** 2", "** k"), "lambda that reads `k`"),
        (
            BRANCHES.replace('name="short"', "bias_initializer=keras.initializers.Constant(rng.rand())")
            .replace("Dense(5,", "Dense(5, bias_initializer=keras.initializers.Constant(rng.rand()),")
            .replace(', model.get_layer("short").get_weights()[0]', ""),
            "at another time",
        ),
        (BRANCHES.replace("long * 2.0", "keras.backend.var(long, 1, True)"), "order of its layers"),
    ],
    ids=lambda value: value if "\n" not in value else "",
)
def test_the_report_names_what_keeps_a_model_functional(code, construct):
    port = porter.convert_source(PRELUDE + code + "\n", "torch", keras="2")
    notes = [mark.message for mark in port.marks if "stays a functional model" in mark.message]
    assert notes and all(construct in note for note in notes), notes
    assert "ps.Input(" in port.code and "def forward" not in port.code


@pytest.mark.parametrize(
    ("code", "construct"),
    [
        (CLASSIFIER + "model.save_weights('m.h5')", "model.save_weights"),
        (CLASSIFIER + "print(model.layers[0].kernel)", ".kernel"),
        (CLASSIFIER + "print(model.weights[0])", "laid out"),
        (CLASSIFIER + "print(len(model.layers))", "len(model.layers)"),
        (CLASSIFIER + "model.add(layers.Dense(2))", "model.add"),
        (
            CLASSIFIER
            + "for each in model.layers:\n    if isinstance(each, layers.Dense):\n        fill(each)",
            "loop",
        ),
        (
            CLASSIFIER + "for each in model.layers:\n    if hasattr(each, 'kernel'):\n        fill(each)",
            "hasattr",
        ),
        (
            CLASSIFIER + "for each in model.layers:\n    if each.get_weights():\n        print(n)\n    n = 0",
            "loop",
        ),
        (CLASSIFIER + "model.compile('sgd', dict(head='mse'))", "goes by the name"),
        (CLASSIFIER + "keras.Model(model.inputs, model.layers[0].output)", "put"),
        (CLASSIFIER.replace("3, activation", "3, kernel_regularizer='l2', activation"), "kernel_regularizer"),
        (CLASSIFIER.replace('"adam"', '"adafactor"'), "adafactor"),
    ],
    ids=lambda value: value if "\n" not in value else "",
)
def test_the_report_names_what_keeps_keras_layers(code, construct):
    port = porter.convert_source(PRELUDE + code + "\n", "torch", keras="2")
    (note,) = [mark.message for mark in port.marks if "stays a Keras model" in mark.message]
    assert construct in note and "nn.Linear" not in port.code
