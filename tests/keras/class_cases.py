"""Programs whose functional models become classes, and whose Sequentials get the target's layers."""

PRELUDE = """\
import numpy as np
import keras
from keras import layers

rng = np.random.RandomState(0)


def show(*values):
    for value in values:
        print(np.shape(value), *("%.5f" % x for x in np.ravel(np.asarray(value))[:12]))


def fill(model):
    model.set_weights([rng.rand(*w.shape) * 0.6 + 0.1 - 0.4 * (w.ndim > 1) for w in model.get_weights()])
"""

CLASSES = {
    "branches": """
x = keras.Input((3,))
short = layers.Dense(4, name="short")(x)
long = layers.Dense(5, activation="relu")(x)
long = layers.BatchNormalization()(long)
long = layers.Dense(4)(long * 2.0)
both = layers.Add()([short, long]) * 0.5
model = keras.Model(x, layers.Dense(1, name="price")(layers.concatenate([both, x])))
fill(model)
model.compile("sgd", {"price": "mse"})
data = rng.randint(5, size=(8, 3))
show(model.fit(data, rng.rand(8), epochs=2, shuffle=False, verbose=0).history["loss"])
show(*model.get_weights(), model.count_params(), model.get_layer("short").get_weights()[0])
""",
    "named_inputs_and_outputs": """
def build(users, width=3):
    user = keras.Input((1,), dtype="int32", name="user")
    extra = keras.Input(shape=(width,), name="extra")
    code = layers.Flatten()(layers.Embedding(users, 4)(user))
    h = layers.Dense(width, activation="tanh")(layers.Concatenate()([code, extra]))
    h = layers.Multiply()([h, extra]) / width
    return keras.Model([user, extra], [layers.Dense(1, name="a")(h), layers.Dense(2, name="b")(h)])

model = build(6)
fill(model)
model.compile("sgd", {"b": "mae", "a": "mse"}, loss_weights={"a": 1.0, "b": 0.3})
data = {"extra": rng.rand(8, 3), "user": rng.randint(6, size=8)}
logs = model.fit(data, {"a": rng.rand(8, 1), "b": rng.rand(8, 2)}, shuffle=False, verbose=0).history
print(sorted(logs))
show(logs["a_loss"], logs["b_loss"], *model.predict(data, verbose=0))
""",
    "in_a_method": """
class Agent:
    def __init__(self, size, bound):
        self.size, self.bound = size, bound
        self.actor = self.create_actor()

    def create_actor(self):
        state = keras.Input((self.size,))
        h = layers.Dense(self.size + 1, activation="tanh")(state)
        action = layers.Lambda(lambda t: t * self.bound - t)(h)
        return keras.Model(state, action)

agents = [Agent(2, 3.0), Agent(4, 0.5)]
for agent in agents:
    fill(agent.actor)
for agent in agents:
    show(agent.actor.predict(rng.rand(2, agent.size), verbose=0))
""",
    "operands_keep_their_values": """
models = []
for scale in (1.0, 3.0):
    x = keras.Input((2,))
    y = layers.Dense(2)(x) * scale
    model = keras.Model(x, y)
    fill(model)
    models.append(model)
scale = 100.0
for model in models:
    show(model.predict([np.ones((1, 2))], verbose=0))
""",
    "missing_channel_axis": """
shape = (4, 4, 1)
image = keras.Input(shape)
h = layers.Conv2D(2, 3, activation="relu")(image)
model = keras.Model(image, layers.Dense(2)(layers.Flatten()(h)))
fill(model)
show(model.predict(rng.randint(9, size=(3, 4, 4, 1)).astype("uint8"), verbose=0))
side = keras.Input((1,))
line = keras.Model(side, layers.Dense(2)(side) + side)
fill(line)
show(line.predict(rng.rand(2), verbose=0))
""",
    "masks_reach_an_inner_model": """
def reader():
    steps = keras.Input((None, 3))
    return keras.Model(steps, layers.GRU(2)(layers.Dense(3)(steps)))

inner = reader()
ids = keras.Input((4,), dtype="int32")
model = keras.Model(ids, inner(layers.Embedding(5, 3, mask_zero=True)(ids)))
fill(model)
show(model.predict(np.array([[1, 2, 0, 0], [0, 0, 1, 2], [1, 2, 3, 4]]), verbose=0))
""",
    "training_reaches_the_layers": """
x = keras.Input((3,))
frozen = layers.BatchNormalization(momentum=0.5)(x, training=False)
h = layers.BatchNormalization(momentum=0.5)(layers.Dense(3)(frozen))
model = keras.Model(x, [h])
fill(model)
model.compile("sgd", "mse")
data = rng.rand(6, 3)
show(model.train_on_batch(data, data), *model.get_weights())
""",
    "shared_layers_and_places": """
a, b = keras.Input((2,)), keras.Input((2,))
tower = layers.Dense(3, activation="tanh")
code = layers.Dense(2)(tower(a))
gap = layers.Lambda(lambda pair: (pair[0] - pair[1]) ** 2)([code, layers.Dense(2)(tower(b))])
model = keras.Model([a, b], gap)
for layer in model.layers:
    if layer.get_weights():
        fill(layer)
encoder = keras.Model(a, code)
model.layers[3].trainable = False
model.compile("sgd", "mse")
left, right = rng.rand(4, 2), rng.rand(4, 2)
show(model.train_on_batch([left, right], left), encoder.predict(left, verbose=0), *model.get_weights())
""",
    "data_in_any_form": """
def build(steps, features):
    a, b = keras.Input((2,), name="a"), keras.Input((steps, features), name="b")
    h = layers.Dense(2)(a)
    h += layers.GlobalAveragePooling1D()(b)
    return keras.Model([b, a], layers.Dense(1)(h))

model = build(3, np.ones((4, 1)).shape[1])
fill(model)
a, b = rng.rand(2, 2), rng.rand(2, 3, 1)
show(model.predict_on_batch([b, a]), model.predict_on_batch({"a": a, "b": b}))
show(model((b[..., 0], a[..., None])).numpy())
""",
    "names_that_clash": """
size, inputs = 4, 3.0

class Holder:
    def __init__(self):
        self.size = 2
        a, b = keras.Input((self.size,)), keras.Input((self.size,))
        self.head = layers.Dense(2)
        self.first = keras.Model([a, b], layers.Dense(size)(self.head(a) * inputs + b))
        self.head = layers.Dense(3)
        self.second = keras.Model(a, (self.head(a),))

holder, data = Holder(), rng.rand(1, 2)
fill(holder.first)
fill(holder.second)
show(holder.first.predict_on_batch([data, data]), holder.second.predict_on_batch(data))
""",
    "loops_that_stack_layers": """
def build(sizes, depth):
    x = keras.Input((2,))
    h = x
    for units in sizes:
        h = layers.Dense(units, activation="tanh")(h)
    h = layers.Dense(3)(h)
    for _ in range(depth):
        y = layers.Dense(3)(layers.BatchNormalization()(h))
        h = layers.add([h, layers.ReLU()(y)])
    near = layers.Dense(3, name="near")(h)
    return keras.Model(x, [near, layers.Dense(3, name="far")(layers.Dense(3)(h))])

for sizes, depth in (([3, 4], 2), ([], 0)):
    model = build(sizes, depth)
    fill(model)
    show(*model.predict_on_batch(rng.rand(2, 2)), model.count_params())
""",
    "tensors_by_keyword": """
x = keras.Input((3, 2))
q, k, v = layers.Dense(2)(x), layers.Dense(2)(x), layers.Dense(2)(x)
y = layers.MultiHeadAttention(1, 2)(query=q, value=v, key=k)
model = keras.Model(x, [y] + [q, v])
fill(model)
show(*model.predict_on_batch(rng.rand(1, 3, 2)))
""",
}

HOSTED = {
    "input_left_out": """
def make(size):
    return keras.Sequential([keras.Input((size,)), layers.Dense(2, activation="sigmoid"), layers.Flatten()])

def listed(data):
    return next(iter([[data]]))

for size in np.arange(1, 3).tolist():
    model = make(size)
    fill(model)
    show(model.predict_on_batch(listed(rng.rand(3, size))))
    show(model(rng.rand(3, 2, 1) if size > 1 else rng.rand(3)).numpy())
model.compile("sgd", "categorical_crossentropy")
show(model.test_on_batch(rng.rand(2, 2), np.eye(2)))
""",
    "classifier": """
model = keras.Sequential([
    keras.Input((4,)),
    layers.Dense(5, activation="relu", kernel_initializer="he_uniform"),  # hidden
    layers.Dropout(0.0),
    layers.LayerNormalization(),
    layers.Dense(3, activation="softmax", name="head"),
])
for layer in model.layers:
    layer.set_weights([rng.randn(*w.shape) * 4 for w in layer.get_weights()])
model.layers[2].trainable = False
model.compile("adam", "sparse_categorical_crossentropy", metrics=["accuracy"])
data, labels = rng.randint(9, size=(12, 4)), rng.randint(3, size=12)
show(model.fit(data, labels, epochs=2, batch_size=4, shuffle=False, verbose=0).history["loss"])
show(model.predict(data + 0.5, verbose=0), model.count_params(), *model.get_weights())
show(model.get_layer("head").get_weights()[0], model.layers[-1].get_weights()[1])
""",
    "convolution": """
def make(classes):
    net = keras.Sequential()
    net.add(layers.Conv2D(2, 3, strides=2, padding="same", input_shape=(7, 5, 1)))
    net.add(layers.Activation("relu"))
    net.add(layers.BatchNormalization())
    net.add(layers.Flatten())
    net.add(layers.Dense(classes, activation="tanh"))
    return net

model = make(2)
fill(model)
model.compile("rmsprop", "mse")
show(model.train_on_batch(rng.rand(4, 7, 5, 1), rng.rand(4, 2)), model.layers[2].moving_mean.numpy())
show(*model.get_weights(), model.layers[-2].output.shape[1])
""",
    "one_feature": """
model = keras.Sequential([layers.Dense(3, activation="tanh", input_shape=(1,)), layers.Dense(1)])
fill(model)
model.compile("sgd", "mse")
show(model.train_on_batch(rng.rand(5), rng.rand(5)), model.predict(np.arange(3), verbose=0))
""",
    "masked_steps": """
model = keras.Sequential([
    keras.Input((4,), dtype="int32"),
    layers.Embedding(6, 3, mask_zero=True),
    layers.Dense(3, activation="softplus"),
    layers.LSTM(2),
    layers.Dense(1, activation="sigmoid"),
])
fill(model)
model.compile("sgd", "binary_crossentropy")
ids = np.array([[1, 2, 0, 0], [0, 3, 1, 5]])
show(model.train_on_batch(ids, np.array([0, 1])), model.predict(ids, verbose=0))
""",
    "embedding": """
model = keras.Sequential([keras.Input((3,)), layers.Embedding(6, 2), layers.Flatten(), layers.Dense(1)])
fill(model)
model.compile(keras.optimizers.SGD(), "mse")
ids = np.array([[1, 1, 0], [5, 3, 1]])
show(model.train_on_batch(ids, np.array([0.0, 1.0])), *model.get_weights())
""",
}
