"""A mirrored training run, as a port would hold it. It saves its results under its rank."""

import importlib
import sys

import numpy as np

from porter.support.plain.replicas import GROUP


def train(target, folder):
    def support(name):
        return importlib.import_module(f"porter.support.{target}.{name}")

    numpy, gather = support("tensors").numpy, support("slices").gather_rows
    Dataset, variable = support("data").Dataset, support("variables").variable
    random = np.random.default_rng(0)
    x, y = random.normal(size=(23, 3)).astype("float32"), random.normal(size=(23, 1)).astype("float32")
    ids = random.integers(5, size=23)
    strategy = support("distribute").MirroredStrategy()
    with strategy.scope():
        weights = [variable(np.ones((3, 1), "float32")), variable(np.zeros((5, 1), "float32"))]
        optimizer, seen = support("optimizers.keras").Adam(0.1, clipnorm=1.0), support("metrics.base").Mean()
    late = []

    def step(x, ids, y):
        late[:] = late or [variable(support("draws").draw_normal([2], 0, 1, x.dtype))]
        with support("tape").GradientTape() as tape:
            errors = (x @ weights[0] + gather(weights[1], ids) - y) ** 2
            loss = support("cross_entropy").compute_average_loss(errors, global_batch_size=8)
            loss = loss + support("cross_entropy").scale_regularization_loss(weights[0] ** 2)
        optimizer.apply_gradients(zip(tape.gradient(loss, weights), weights))
        seen.update_state(errors)
        return loss, support("draws").draw_normal([1], 0, 1, x.dtype)

    dataset = Dataset.from_tensor_slices((x, ids, y)).shuffle(23, seed=1).repeat(2).batch(8)
    results = [strategy.run(step, batch) for batch in strategy.experimental_distribute_dataset(dataset)]
    support("checkpoints").Checkpoint(weights=weights).save(f"{folder}/ckpt")

    with strategy.scope():
        model = support("keras.model").Sequential(
            [support("keras.layers.core").Dense(1, kernel_initializer="ones", kernel_regularizer="l2")]
        )
        model.compile(support("optimizers.keras").SGD(0.1), "mse", metrics=["mae"])
    history = model.fit(x, y, batch_size=11, epochs=2, shuffle=False, verbose=0).history
    return {
        "kernel": numpy(weights[0]),
        "table": numpy(weights[1]),
        "losses": [numpy(strategy.reduce("sum", loss, None)) for loss, _ in results],
        "metric": numpy(seen.result()),
        "fitted": model.get_weights()[0],
        "history": history["mae"],
        "late": numpy(late[0]),
        "noise": numpy(strategy.gather(results[0][1], 0)),
    }


if __name__ == "__main__":
    found = train(*sys.argv[1:])
    np.savez(f"{sys.argv[2]}/{GROUP[0].rank}.npz", **found)
