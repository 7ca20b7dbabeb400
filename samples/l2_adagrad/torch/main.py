"""Query-item click model with per-weight L2 penalties, trained by Adagrad."""
import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

import port_support.torch as ps

if torch.cuda.is_available():
    torch.set_default_device("cuda")


class ClickLog(object):
    def __init__(self, n=96, n_query=6, n_item=5):
        rs = np.random.RandomState(11)
        self.n_query, self.n_item = n_query, n_item
        self.query = rs.randn(n, n_query).astype('float32')
        self.item = rs.randn(n, n_item).astype('float32')
        affinity = (self.query.dot(rs.randn(n_query, n_item)) * self.item).sum(1)
        self.click = (affinity + rs.randn(n) > 0).astype('float32')

    def batches(self, size):
        for i in range(0, len(self.click), size):
            yield self.query[i:i + size], self.item[i:i + size], self.click[i:i + size]


class Ranker(object):
    def __init__(self, data, hidden=8, lr=0.15, act=torch.tanh):
        self.data = data
        self.act = act
        self.rs = np.random.RandomState(12)
        self.weights = {
            'w_query': self._uniform([data.n_query, hidden], 'w_query'),
            'b_query': nn.Parameter(torch.zeros([hidden])),
            'w_item': self._uniform([data.n_item, hidden], 'w_item'),
            'b_item': nn.Parameter(torch.full([hidden], 0.1)),
            'w_out': self._uniform([hidden], 'w_out'),
        }
        self.lambda_w, self.lambda_b, self.lambda_out = 0.004, 0.02, 0.002
        self.optim = ps.Adagrad(learning_rate=lr)

    def _uniform(self, shape, name):
        return nn.Parameter(torch.tensor(self.rs.uniform(-0.8, 0.8, shape), dtype=torch.float32))

    def score(self, q, it):
        w = self.weights
        hq = self.act(torch.tensor(q) @ w['w_query'] + w['b_query'])
        hi = self.act(torch.tensor(it) @ w['w_item'] + w['b_item'])
        return torch.sum(hq * hi * w['w_out'], dim=1)

    def penalty(self):
        reg = self.lambda_out * torch.sum(self.weights['w_out'] ** 2)
        for side in ('query', 'item'):
            reg = reg + (self.lambda_w * torch.sum(self.weights['w_' + side] ** 2) \
                + self.lambda_b * torch.sum(self.weights['b_' + side] ** 2))
        return reg

    def step(self, q, it, click):
        xent = F.binary_cross_entropy_with_logits(self.score(q, it), torch.tensor(click), reduction="none")
        loss = torch.mean(xent) + self.penalty()
        grads = ps.gradient(loss, self.weights)
        self.optim.apply_gradients([(grads[k], v) for k, v in self.weights.items()])
        return loss.numpy(force=True), grads


def fmt(values):
    return ' '.join('%.6f' % v for v in np.ravel(ps.to_numpy(values)))


data = ClickLog()
model = Ranker(data)
print('initial penalty: %.6f' % model.penalty().item())
for epoch in range(10):
    results = [model.step(*batch) for batch in data.batches(24)]
    if epoch == 0:
        print('grad w_out:', fmt(results[0][1]['w_out']))
    print('epoch %d:' % epoch, fmt([np.mean([r[0] for r in results]), model.penalty().numpy(force=True)]))

# a few steps on the penalty alone shrink every weight
for _ in range(5):
    model.optim.minimize(model.penalty, var_list=list(model.weights.values()))
print('penalty after shrinking: %.6f' % model.penalty().item())
for name in sorted(model.weights):
    print(name + ':', fmt(model.weights[name].numpy(force=True).flatten()[:5]))
print('click probability:', fmt(torch.sigmoid(model.score(data.query[:5], data.item[:5]))))
print('updates: %d' % model.optim.iterations.item())
