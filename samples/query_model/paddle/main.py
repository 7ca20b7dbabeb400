# -*- coding: utf-8 -*-
"""Query-conditioned relevance model with per-weight L2 penalties, trained with Adagrad."""
import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import nn

import port_support.paddle as ps


class ClickLog(object):
    """Each query comes with a fixed number of candidate documents."""

    def __init__(self, n_query=48, n_doc=5):
        rs = np.random.RandomState(17)
        self.n_doc = n_doc
        self.query_dim, self.text_dim, self.stat_dim = 4, 5, 3
        self.query = rs.randn(n_query, self.query_dim)
        self.text = rs.randn(n_query, n_doc, self.text_dim)
        self.stat = rs.rand(n_query, n_doc, self.stat_dim)
        hidden = self.text[:, :, 0] * self.query[:, :1] + 2 * self.stat[:, :, 1] - 1
        self.click = (hidden + 0.3 * rs.randn(n_query, n_doc) > 0).astype(int)

    def batches(self, size):
        for lo in range(0, len(self.query), size):
            s = slice(lo, lo + size)
            yield self.query[s], self.text[s], self.stat[s], self.click[s]


class Model(ps.Module):
    def __init__(self, data, lr=0.15):
        super().__init__()
        self.data = data
        self.lr = lr
        self.hidden = 6
        self.lambda_gate = 0.004
        self.lambda_doc = 0.002
        self.lambda_out = 0.01
        self.lambda_bias = 0.001
        self.rs = np.random.RandomState(5)

        self.init_weights()
        self.build_model()

    def uniform(self, *shape):
        return self.rs.uniform(-0.6, 0.6, shape).astype(np.float32)

    def init_weights(self):
        d = self.data
        self.weights = {
            'w_gate': nn.Parameter(paddle.to_tensor(self.uniform(d.query_dim, d.text_dim + d.stat_dim))),
            'b_gate': nn.Parameter(paddle.ones([d.text_dim + d.stat_dim])),
            'w_doc': nn.Parameter(paddle.to_tensor(self.uniform(d.text_dim + d.stat_dim, self.hidden))),
            'b_doc': nn.Parameter(paddle.zeros([self.hidden])),
            'w_out': nn.Parameter(paddle.to_tensor(self.uniform(self.hidden))),
        }

    def build_model(self):
        self.build_loss()

    def build_loss(self):
        self.params = list(self.weights.values())
        self.optimizer = ps.AdagradV1(learning_rate=self.lr, params=self.params)

    def compute_prob(self, query, text, stat):
        # the query decides how much each document feature matters
        gate = query @ self.weights['w_gate'] + self.weights['b_gate']
        doc = paddle.concat([text, stat], axis=2) * paddle.unsqueeze(gate, 1)
        doc = paddle.reshape(doc, [-1, self.data.text_dim + self.data.stat_dim])
        h = paddle.tanh(doc @ self.weights['w_doc'] + self.weights['b_doc'])
        score = paddle.sum(h * self.weights['w_out'], axis=1, keepdim=True)
        prob = F.sigmoid(paddle.reshape(score, [-1, self.data.n_doc]))
        return prob

    def compute_data_loss_and_reg_loss(self, click, prob):
        ll = click * paddle.log(prob + 1e-8) + (1 - click) * paddle.log(1 - prob + 1e-8)
        data_loss = -paddle.mean(ll)
        reg_loss = self.lambda_gate * paddle.sum(self.weights['w_gate'] ** 2) \
            + self.lambda_doc * paddle.sum(self.weights['w_doc'] ** 2) \
            + self.lambda_out * paddle.sum(self.weights['w_out'] ** 2) \
            + self.lambda_bias * (paddle.sum(self.weights['b_gate'] ** 2)
                                  + paddle.sum(self.weights['b_doc'] ** 2))
        return data_loss, reg_loss

    def train_step(self, query, text, stat, click):
        query = paddle.to_tensor(query, dtype=paddle.float32)
        text = paddle.to_tensor(text, dtype=paddle.float32)
        stat = paddle.to_tensor(stat, dtype=paddle.float32)
        click = paddle.to_tensor(click, dtype=paddle.float32)
        prob = self.compute_prob(query, text, stat)
        data_loss, reg_loss = self.compute_data_loss_and_reg_loss(click, prob)
        loss = data_loss + reg_loss
        self.optimizer.clear_grad()
        loss.backward()
        self.optimizer.step()
        return loss.numpy()

    def evaluate_loss_data_loss_reg_loss(self, query, text, stat, click):
        query = paddle.to_tensor(query, dtype=paddle.float32)
        text = paddle.to_tensor(text, dtype=paddle.float32)
        stat = paddle.to_tensor(stat, dtype=paddle.float32)
        click = paddle.to_tensor(click, dtype=paddle.float32)
        prob = self.compute_prob(query, text, stat)
        data_loss, reg_loss = self.compute_data_loss_and_reg_loss(click, prob)
        loss = data_loss + reg_loss
        return [loss.numpy(), data_loss.numpy(), reg_loss.numpy()]

    def evaluate_out_grad(self, query, text, stat, click):
        query = paddle.to_tensor(query, dtype=paddle.float32)
        text = paddle.to_tensor(text, dtype=paddle.float32)
        stat = paddle.to_tensor(stat, dtype=paddle.float32)
        click = paddle.to_tensor(click, dtype=paddle.float32)
        prob = self.compute_prob(query, text, stat)
        data_loss, reg_loss = self.compute_data_loss_and_reg_loss(click, prob)
        loss = data_loss + reg_loss
        out_grad = paddle.grad(loss, self.weights['w_out'], allow_unused=True)[0]
        return out_grad.numpy()

    def evaluate_data_loss_and_reg_loss(self, query, text, stat, click):
        query = paddle.to_tensor(query, dtype=paddle.float32)
        text = paddle.to_tensor(text, dtype=paddle.float32)
        stat = paddle.to_tensor(stat, dtype=paddle.float32)
        click = paddle.to_tensor(click, dtype=paddle.float32)
        prob = self.compute_prob(query, text, stat)
        data_loss, reg_loss = self.compute_data_loss_and_reg_loss(click, prob)
        return [data_loss.numpy(), reg_loss.numpy()]

    def evaluate_prob(self, query, text, stat):
        query = ps.tensor(query, paddle.float32)
        text = ps.tensor(text, paddle.float32)
        stat = ps.tensor(stat, paddle.float32)
        prob = self.compute_prob(query, text, stat)
        return prob.numpy()

    def train_epoch(self):
        losses = []
        for q, t, s, c in self.data.batches(12):
            loss = self.train_step(query=q, text=t, stat=s, click=c)
            losses.append(loss)
        return np.mean(losses)

    def evaluate(self, fetches):
        d = self.data
        return fetches(query=d.query, text=d.text, stat=d.stat, click=d.click)

    def predict(self, q, t, s):
        return self.evaluate_prob(query=[q], text=[t], stat=[s])[0]


def log(name, values):
    print(name + ': ' + ' '.join(['%.6f' % v for v in values]))


if __name__ == '__main__':
    data = ClickLog()
    model = Model(data)
    log('start', model.evaluate(model.evaluate_loss_data_loss_reg_loss))
    log('grad w_out', model.evaluate(model.evaluate_out_grad))
    for epoch in range(10):
        train_loss = model.train_epoch()
        log('epoch %d' % epoch, [train_loss] + model.evaluate(model.evaluate_data_loss_and_reg_loss))
    log('query 0 click probability', model.predict(data.query[0], data.text[0], data.stat[0]))
    for name in sorted(model.weights):
        log(name, model.weights[name].numpy().ravel()[:6])
