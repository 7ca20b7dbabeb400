"""compile and fit: several outputs, weights of every sort, masks, and each source of batches."""

import numpy as np
import tensorflow as tf
import keras
from keras import layers

rng = np.random.RandomState(2)


def show(label, logs):
    for key, values in logs.items():
        print(label, key, *("%.5f" % v for v in np.ravel(values)))


def randomise(model):
    model.set_weights([rng.uniform(-1, 1, w.shape) for w in model.get_weights()])


x, amount, kind = rng.randn(10, 3), rng.randn(10), rng.randint(3, size=10)
inputs = keras.Input((3,))
hidden = layers.Dense(4, kernel_regularizer="l2", kernel_constraint=keras.constraints.MaxNorm(1.0))(inputs)
outputs = [layers.Dense(1, name="amount")(hidden), layers.Dense(3, activation="softmax", name="kind")(hidden)]
model = keras.Model(inputs, outputs)
randomise(model)
model.compile(
    "sgd",
    {"amount": "mse", "kind": "sparse_categorical_crossentropy"},
    loss_weights={"amount": 0.5, "kind": 2.0},
    metrics={"amount": ["mae"], "kind": ["accuracy"]},
    weighted_metrics={"amount": ["mae"]},
)
weights = [rng.rand(10), rng.rand(10)]
run = model.fit(x, [amount, kind], 4, 2, 0, sample_weight=weights, shuffle=False, validation_split=0.2)
show("two", run.history)
show("two", {"flat": model.evaluate(x, [amount, kind], batch_size=4, verbose=0)})
print(run.epoch, run.params, model.metrics_names)

tagger = keras.Sequential([layers.Embedding(5, 3, mask_zero=True), layers.Dense(4)])
ids, tags = np.array([[1, 2, 0], [3, 0, 0], [4, 4, 1]]), rng.randint(4, size=(3, 3))
tagger(ids)
randomise(tagger)
tagger.compile("sgd", keras.losses.SparseCategoricalCrossentropy(from_logits=True), metrics=["acc"])
show("masked", tagger.train_on_batch(ids, tags, sample_weight=rng.rand(3, 3), return_dict=True))

small = keras.Sequential([keras.Input((3,)), layers.Dense(3, activation="softmax")])
randomise(small)
small.compile("sgd", "categorical_crossentropy", metrics=["accuracy"])
hot = keras.utils.to_categorical(kind)
quiet = {"verbose": 0, "shuffle": False}
show("classes", small.fit(x, hot, 5, 2, class_weight={0: 1.0, 1: 3.0, 2: 0.5}, **quiet).history)
show("steps", small.fit(x[:8], hot[:8], 2, 3, steps_per_epoch=2, initial_epoch=1, **quiet).history)
show("short", small.fit(x, hot, 5, 3, steps_per_epoch=5, **quiet).history)
rows = tf.data.Dataset.from_tensor_slices((x.astype("float32"), hot.astype("float32"))).batch(5)
run = small.fit(rows.repeat(), epochs=2, steps_per_epoch=3, validation_data=rows, validation_freq=2, **quiet)
show("dataset", run.history)


def endless():
    while True:
        yield from ((x[start : start + 5], hot[start : start + 5]) for start in (0, 5))


show("generator", small.fit(endless(), steps_per_epoch=3, epochs=2, **quiet).history)


class Halves(keras.utils.Sequence):
    def __init__(self):
        super().__init__()
        self.offset = 0

    def __len__(self):
        return 2

    def __getitem__(self, index):
        chosen = (np.arange(5) + 5 * index + self.offset) % 10
        return x[chosen], hot[chosen]

    def on_epoch_end(self):
        self.offset += 1


halves = Halves()
show("sequence", small.fit(halves, epochs=2, **quiet).history)
show("sequence", {"predicted": small.predict(halves, verbose=0)[::4], "offset": halves.offset})

critic = keras.Sequential([keras.Input((3,)), layers.Dense(1)])
maker = keras.Sequential([keras.Input((3,)), layers.Dense(3)])
both = keras.Sequential([maker, critic])
randomise(critic), randomise(maker)
critic.compile("sgd", "mse")
critic.train_on_batch(x, amount)
critic.trainable = False
both.compile("sgd", "mse")
show(
    "adversarial",
    {step: [critic.train_on_batch(x, amount), both.train_on_batch(x, amount)] for step in (0, 1)},
)
