"""Data, the optimiser step and accuracy for softmax regression."""
import numpy as np
import paddle


def make_images(rng, classes, n_train, n_val):
    templates = rng.randn(classes, 6, 6) * 0.45

    def draw(n):
        labels = rng.randint(classes, size=n)
        images = templates[labels] + rng.randn(n, 6, 6)
        return images.astype(np.float32), labels.astype(np.int32)

    return draw(n_train), draw(n_val)


def sgd(params, grads, lr, batch_size):
    """Mini-batch gradient descent; the loss was summed, so divide here."""
    with paddle.no_grad():
        for param, grad in zip(params, grads):
            param.subtract_(lr * grad / batch_size)


def count_correct(y_hat, y):
    guess = paddle.argmax(y_hat, axis=1).astype(y.dtype)
    return int(paddle.sum((guess == y).astype(paddle.int32), dtype=paddle.int32))


def evaluate_accuracy(data_iter, net):
    right = total = 0
    for X, y in data_iter:
        right += count_correct(net(X), y)
        total += len(y)
    return right / total


def show(label, t):
    print(label + ':', ' '.join('%.6f' % v for v in t.numpy().ravel()))
