"""Overridden steps and losses, and the callbacks."""

import os
import tempfile

import numpy as np
import tensorflow as tf
import keras
from keras import callbacks, layers

KERAS3 = keras.__version__.startswith("3")
rng = np.random.RandomState(3)
x, y = rng.randn(8, 3).astype("float32"), rng.randn(8, 1).astype("float32")


def show(label, logs):
    for key, values in logs.items():
        print(label, key, *("%.5f" % v for v in np.ravel(values)))


def made(kind):
    inputs = keras.Input((3,))
    model = kind(inputs, layers.Dense(1)(inputs))
    model.set_weights([rng.uniform(-1, 1, w.shape) for w in model.get_weights()])
    return model


class Clipping(keras.Model):
    def train_step(self, data):
        x, y = data
        with tf.GradientTape() as tape:
            predicted = self(x, training=True)
            loss = self.compute_loss(y=y, y_pred=predicted) if KERAS3 else self.compiled_loss(y, predicted)
        grads = [tf.clip_by_value(g, -0.1, 0.1) for g in tape.gradient(loss, self.trainable_variables)]
        self.optimizer.apply_gradients(zip(grads, self.trainable_variables))
        if not KERAS3:
            self.compiled_metrics.update_state(y, predicted)
        for metric in self.metrics if KERAS3 else ():
            metric.update_state(loss) if metric.name == "loss" else metric.update_state(y, predicted)
        return {**{m.name: m.result() for m in self.metrics}, "last": loss}

    def predict_step(self, data):
        with tf.GradientTape() as tape:
            tape.watch(data)
            result = self(data)
        return {"value": result, "slope": tape.gradient(result, data)}


model = made(Clipping)
model.compile("sgd", "mse", metrics=["mae"])
show("clipping", model.fit(x, y, 3, 2, verbose=0, shuffle=False).history)
show("clipping", dict(sorted(model.predict(x[:2], verbose=0).items())))


class Penalised(keras.Model):
    def compute_loss(self, x=None, y=None, y_pred=None, sample_weight=None):
        return super().compute_loss(x, y, y_pred, sample_weight) + tf.reduce_mean(y_pred**2)


class Trace(callbacks.Callback):
    def on_train_begin(self, logs=None):
        self.seen = []

    def on_batch_end(self, batch, logs=None):
        self.seen.append(logs["loss"])

    def on_test_end(self, logs=None):
        self.seen.append(-logs["loss"])

    def on_epoch_end(self, epoch, logs=None):
        logs["count"] = epoch


model = made(Penalised)
model.compile(keras.optimizers.SGD(0.05), "mse")
folder, trace, ends = tempfile.mkdtemp(), Trace(), []
stopper = callbacks.EarlyStopping(min_delta=0.2, patience=3, restore_best_weights=True)
listeners = [
    trace,
    stopper,
    callbacks.ReduceLROnPlateau(patience=1, factor=0.5, min_delta=0.1, cooldown=1, min_lr=0.01),
    callbacks.ModelCheckpoint(
        os.path.join(folder, "{epoch:02d}.weights.h5"), save_best_only=True, save_weights_only=True
    ),
    callbacks.CSVLogger(os.path.join(folder, "log.csv")),
    callbacks.LambdaCallback(on_epoch_end=lambda epoch, logs: ends.append(epoch)),
    callbacks.TerminateOnNaN(),
]
run = model.fit(x, y, 4, 12, 0, listeners, validation_data=(x[:4], y[:4]), shuffle=False)
show("callbacks", dict(sorted(run.history.items())))
show("callbacks", {"trace": trace.seen, "ends": ends, "kernel": model.get_weights()[0]})
print(stopper.stopped_epoch, stopper.best_epoch, sorted(os.listdir(folder)))
with open(os.path.join(folder, "log.csv")) as file:
    print(file.readline().strip(), len(file.readlines()))


class Interrupt(callbacks.Callback):
    def on_epoch_begin(self, epoch, logs=None):
        if epoch == 2:
            raise InterruptedError


backup = [
    callbacks.BackupAndRestore(os.path.join(folder, "backup")),
    callbacks.LearningRateScheduler(lambda e: 0.1 / (1 + e)),
]
try:
    model.fit(x, y, 4, 4, 0, backup + [Interrupt()], shuffle=False)
except InterruptedError:
    model.set_weights([np.zeros_like(w) for w in model.get_weights()])
resumed = model.fit(x, y, 4, 4, 0, backup, shuffle=False)
show("resumed", {"epochs": resumed.epoch, "loss": resumed.history["loss"]})
