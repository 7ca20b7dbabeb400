"""The models of benchmarks/programs as a user of the target would write them. Each returns its step."""

import numpy as np


def updater(xp, modules, momentum=None):
    parameters = [parameter for module in modules for parameter in module.parameters()]
    is_torch = xp.__name__ == "torch"
    if momentum is None:
        optimizer = xp.optim.Adam(parameters) if is_torch else xp.optimizer.Adam(parameters=parameters)
    else:
        optimizer = (
            xp.optim.SGD(parameters, 0.01, momentum)
            if is_torch
            else xp.optimizer.Momentum(0.01, momentum, parameters)
        )

    def update(loss):
        optimizer.zero_grad() if is_torch else optimizer.clear_grad()
        loss.backward()
        optimizer.step()

    return update


def trainer(xp, modules, compute_loss, momentum=None):
    update = updater(xp, modules, momentum)
    return lambda: update(compute_loss())


def recurrent(xp):
    layout = {"batch_first": True} if xp.__name__ == "torch" else {}
    lstm, head = xp.nn.LSTM(32, 128, 2, **layout), xp.nn.Linear(128, 10)
    series, labels = xp.rand([32, 40, 32]), xp.randint(0, 10, [32])
    return trainer(
        xp, [lstm, head], lambda: xp.nn.functional.cross_entropy(head(lstm(series)[0][:, -1]), labels)
    )


def transformer(xp):
    layout = {"batch_first": True} if xp.__name__ == "torch" else {}
    block = xp.nn.TransformerEncoderLayer(128, 4, 512, dropout=0.0, activation="gelu", **layout)
    tokens = xp.rand([16, 64, 128])
    return trainer(xp, [block], lambda: ((block(tokens) - tokens) ** 2).mean())


def residual(xp):
    nn, relu = xp.nn, xp.nn.functional.relu

    def normalized(inputs, outputs, size, stride=1):
        geometry = inputs, outputs, size, stride, size // 2
        if xp.__name__ == "torch":
            return nn.Sequential(nn.Conv2d(*geometry, bias=False), nn.BatchNorm2d(outputs))
        return nn.Sequential(nn.Conv2D(*geometry, bias_attr=False), nn.BatchNorm2D(outputs))

    stem, skip, head = normalized(3, 16, 3), normalized(16, 32, 1, 2), nn.Linear(32, 10)
    first = nn.Sequential(normalized(16, 16, 3), nn.ReLU(), normalized(16, 16, 3))
    second = nn.Sequential(normalized(16, 32, 3, 2), nn.ReLU(), normalized(32, 32, 3))
    images, labels = xp.rand([16, 3, 32, 32]), xp.randint(0, 10, [16])

    def compute_loss():
        x = relu(stem(images))
        x = relu(first(x) + x)
        x = relu(second(x) + skip(x))
        return nn.functional.cross_entropy(head(x.mean([2, 3])), labels)

    return trainer(xp, [stem, first, second, skip, head], compute_loss, momentum=0.9)


def perceptron(xp):
    nn, rng = xp.nn, np.random.RandomState(0)
    model = nn.Sequential(
        nn.Linear(784, 256), nn.ReLU(), nn.Dropout(0.2), nn.Linear(256, 128), nn.ReLU(), nn.Linear(128, 10)
    )
    rows, labels = rng.rand(2048, 784).astype("float32"), rng.randint(10, size=2048)
    update = updater(xp, [model])

    def epoch():
        total = correct = 0
        for batch in rng.permutation(2048).reshape(-1, 128):
            logits, wanted = model(xp.as_tensor(rows[batch])), xp.as_tensor(labels[batch])
            loss = nn.functional.cross_entropy(logits, wanted)
            update(loss)
            total += loss.item()
            correct += (logits.argmax(1) == wanted).sum().item()
        return total, correct

    return epoch


def embedding(xp):
    nn = xp.nn
    table, head = nn.Embedding(20000, 64), nn.Sequential(nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 1))
    words, labels = xp.randint(0, 20000, [64, 100]), xp.rand([64, 1]).round()
    loss = nn.functional.binary_cross_entropy_with_logits
    return trainer(xp, [table, head], lambda: loss(head(table(words).mean(1)), labels))


MODELS = {model.__name__: model for model in (recurrent, transformer, residual, perceptron, embedding)}
