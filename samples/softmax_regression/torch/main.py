"""Softmax regression from scratch on synthetic 6x6 images, with accuracy per epoch."""
import numpy as np
import torch
from torch import nn

import port_support.torch as ps
import utils
from utils import sgd

if torch.cuda.is_available():
    torch.set_default_device("cuda")

num_inputs, num_outputs = 36, 5
batch_size, num_epochs, lr = 32, 6, 0.1

rng = np.random.RandomState(3)
(train_x, train_y), (val_x, val_y) = utils.make_images(rng, num_outputs, 240, 80)
train_iter = ps.Dataset.from_tensor_slices((train_x, train_y)).batch(batch_size)
val_iter = ps.Dataset.from_tensor_slices((val_x, val_y)).batch(batch_size)

W = nn.Parameter(torch.tensor(rng.normal(0, 0.01, size=(num_inputs, num_outputs)), dtype=torch.float32))
b = nn.Parameter(torch.zeros([num_outputs]))


def softmax(logits):
    e = torch.exp(logits)
    return e / torch.sum(e, dim=1, keepdim=True)


def net(X):
    return softmax(torch.reshape(X, (-1, W.shape[0])) @ W + b)


def cross_entropy(y_hat, y):
    # probability given to the right class, one per row
    picked = y_hat[(y[..., None] == torch.arange(y_hat.shape[-1])).float().bool()]
    return -torch.log(picked + 1e-8)


def fit(net, loss, params):
    for epoch in range(1, num_epochs + 1):
        loss_sum, hits, seen = 0.0, 0, 0
        for X, y in train_iter:
            y_hat = net(X)
            l = torch.sum(loss(y_hat, y))
            grads = torch.autograd.grad(l, params, allow_unused=True)
            if epoch == 1 and seen == 0:
                utils.show('first grad b', grads[1])
                utils.show('first grad W row', grads[0][7])
            sgd(params, grads, lr, batch_size)
            loss_sum += l.numpy(force=True)
            hits += utils.count_correct(y_hat, y)
            seen += y.shape[0]
        val_acc = utils.evaluate_accuracy(val_iter, net)
        print('epoch %d: %.6f %.6f %.6f' % (epoch, loss_sum / seen, hits / seen, val_acc))


if __name__ == '__main__':
    fit(net, cross_entropy, [W, b])
    utils.show('b', b)
    utils.show('W first rows', W[:2])
    X, y = next(iter(val_iter))
    utils.show('probabilities', net(X)[0])
    print('predicted:', ' '.join(str(int(k)) for k in torch.argmax(net(X), dim=1).numpy(force=True)[:10]))
