"""Functional and sequential models: sharing, nesting, ops between layers, and parts of a model."""

import numpy as np
import tensorflow as tf
import keras
from keras import layers

KERAS3 = keras.__version__.startswith("3")
rng = np.random.RandomState(1)


def show(label, *values):
    print(label, *("%.5f" % v for value in values for v in np.ravel(value)))


def randomise(model):
    model.set_weights([rng.uniform(0.1, 1, w.shape) for w in model.get_weights()])


left, right = keras.Input((3,), name="left"), keras.Input((3,), name="right")
shared = layers.Dense(4, activation="tanh", name="shared")
tower = keras.Sequential([layers.Dense(5), layers.BatchNormalization(), layers.Dense(4)], name="tower")
a = layers.Dense(4, name="short")(shared(left) * 2.0 - 1.0)
b = layers.Dense(4, name="long")(tower(shared(right)))
joined = layers.Concatenate(name="join")([a, b[:, :2], a + b])
score, label = layers.Dense(1, name="score")(joined), layers.Dense(3, name="label")(b)
model = keras.Model([left, right], [score, label], name="pair")
print([layer.name for layer in model.layers if layer.weights], len(model.layers), model.output_names)
print(model.input_shape, model.output_shape, tuple(joined.shape))
randomise(model)
x, y = rng.randn(2, 3), rng.randn(2, 3)
show("list", *model([x, y]))
show("by name", *model.predict({"right": y, "left": x}, verbose=0))
show("part", keras.Model(model.inputs, model.get_layer("join").output)([x, y]))
show("tail", keras.Model(joined, score)(np.ones((1, 10))))

named = keras.Model({"b": right, "a": left}, {"score": score, "label": label})
result = named({"a": x, "b": y})
show("dicts", result["score"], result["label"])

twin = keras.models.clone_model(model)
twin.set_weights(model.get_weights())
show("clone", *twin([x, y]))
print(twin.get_layer("shared") is shared, keras.Model.from_config(model.get_config()).count_params())

stack = keras.Sequential(name="stack")
stack.add(keras.Input((None, None, 1)))
stack.add(layers.Conv2D(2, 3, strides=2))
print(stack.output_shape)
stack.add(layers.GlobalAveragePooling2D())
stack.add(layers.Dense(9))
stack.pop()
randomise(stack)
image = rng.randn(1, 7, 9, 1)
show("popped", stack(image), keras.Model(stack.inputs, stack.layers[0].output)(image).shape)
lines = []
stack.summary(print_fn=lambda line, **options: lines.append(line))
print("Trainable params: 20" in "".join(lines))

late = keras.Sequential([layers.Dense(2), layers.Dense(1)])
late.build((None, 4))
print(late.count_params(), late.output_shape)

column = keras.Input((1,), dtype="int32")
lookup = keras.Model(column, layers.Flatten()(layers.Embedding(4, 2)(column)))
randomise(lookup)
show("conformed", lookup.predict(np.array([1.0, 3.0]), verbose=0))


class Wrapped(keras.Model):
    def __init__(self, width):
        inputs = keras.Input((width,))
        super().__init__(inputs=inputs, outputs=layers.Dense(2)(inputs))
        self.width = width


print(Wrapped(3).count_params(), Wrapped(4).width)


class Positions(layers.Layer):
    def build(self, input_shape):
        self.table = self.add_weight(name="table", shape=(6, input_shape[-1]), initializer="ones")
        self.scale = self.add_weight(name="scale", shape=(), initializer="zeros", trainable=False)
        self.scale.assign(3.0)

    def call(self, x):
        return x + self.scale * tf.gather(self.table, tf.range(tf.shape(x)[1]))


steps = keras.Input((None, 2))
placed = keras.Model(steps, layers.Add()([Positions()(steps), steps]))
show(placed.output_shape, placed(np.ones((1, 3, 2))))

if not KERAS3:
    features = keras.Input((4,))
    hidden = layers.Dense(4)(features)
    mean, spread = tf.split(hidden, 2, axis=1)
    grid = tf.reshape(tf.nn.relu(mean) + tf.exp(spread), [tf.shape(features)[0], 2, 1])
    coder = keras.Model(features, layers.Dense(4)(tf.reduce_sum(grid, -1)))
    coder.add_loss(tf.reduce_mean(tf.square(layers.Dense(1)(spread))))
    coder.add_metric(tf.reduce_mean(mean), name="centre")
    randomise(coder)
    coder.compile("sgd", "mse")
    data = rng.randn(6, 4)
    history = coder.fit(data, data, batch_size=4, epochs=2, shuffle=False, verbose=0).history
    print(tuple(grid.shape), list(history))
    show("symbolic loss", history["loss"], history["centre"])
    show("function", keras.backend.function([features], [hidden])([data[:1]]))
