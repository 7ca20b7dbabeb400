# -*- coding: utf-8 -*-
"""Query-conditioned relevance model with per-weight L2 penalties, trained with Adagrad."""
import numpy as np
from port_support.paddle.graph import F, ps, paddle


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


class Model(object):
    def __init__(self, data, lr=0.15):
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
        self.sess = ps.Session()
        self.sess.run(ps.global_variables_initializer())

    def uniform(self, *shape):
        return self.rs.uniform(-0.6, 0.6, shape).astype(np.float32)

    def init_weights(self):
        d = self.data
        self.weights = {
            'w_gate': ps.VariableV1(self.uniform(d.query_dim, d.text_dim + d.stat_dim), name='w_gate'),
            'b_gate': ps.VariableV1(paddle.ones([d.text_dim + d.stat_dim]), name='b_gate'),
            'w_doc': ps.VariableV1(self.uniform(d.text_dim + d.stat_dim, self.hidden), name='w_doc'),
            'b_doc': ps.VariableV1(paddle.zeros([self.hidden]), name='b_doc'),
            'w_out': ps.VariableV1(self.uniform(self.hidden), name='w_out'),
        }

    def build_model(self):
        d = self.data
        self.query = ps.placeholder(paddle.float32, [None, d.query_dim])
        self.text = ps.placeholder(paddle.float32, [None, d.n_doc, d.text_dim])
        self.stat = ps.placeholder(paddle.float32, [None, d.n_doc, d.stat_dim])
        self.click = ps.placeholder(paddle.float32, [None, d.n_doc])

        # the query decides how much each document feature matters
        self.gate = self.query @ self.weights['w_gate'] + self.weights['b_gate']
        doc = paddle.concat([self.text, self.stat], axis=2) * paddle.unsqueeze(self.gate, 1)
        doc = paddle.reshape(doc, [-1, d.text_dim + d.stat_dim])
        h = paddle.tanh(doc @ self.weights['w_doc'] + self.weights['b_doc'])
        score = paddle.sum(h * self.weights['w_out'], axis=1, keepdim=True)
        self.prob = F.sigmoid(paddle.reshape(score, [-1, d.n_doc]))
        self.build_loss()

    def build_loss(self):
        ll = self.click * paddle.log(self.prob + 1e-8) + (1 - self.click) * paddle.log(1 - self.prob + 1e-8)
        self.data_loss = -paddle.mean(ll)
        self.reg_loss = self.lambda_gate * paddle.sum(self.weights['w_gate'] ** 2) \
            + self.lambda_doc * paddle.sum(self.weights['w_doc'] ** 2) \
            + self.lambda_out * paddle.sum(self.weights['w_out'] ** 2) \
            + self.lambda_bias * (paddle.sum(self.weights['b_gate'] ** 2)
                                  + paddle.sum(self.weights['b_doc'] ** 2))
        self.loss = self.data_loss + self.reg_loss
        self.out_grad = ps.gradients(self.loss, self.weights['w_out'])[0]
        self.train_op = ps.AdagradOptimizer(learning_rate=self.lr).minimize(self.loss)

    def train_epoch(self):
        losses = []
        for q, t, s, c in self.data.batches(12):
            _, loss = self.sess.run([self.train_op, self.loss],
                                    feed_dict={self.query: q, self.text: t, self.stat: s, self.click: c})
            losses.append(loss)
        return np.mean(losses)

    def evaluate(self, fetches):
        d = self.data
        return self.sess.run(fetches, feed_dict={self.query: d.query, self.text: d.text,
                                                 self.stat: d.stat, self.click: d.click})

    def predict(self, q, t, s):
        return self.sess.run(self.prob, feed_dict={self.query: [q], self.text: [t], self.stat: [s]})[0]


def log(name, values):
    print(name + ': ' + ' '.join(['%.6f' % v for v in values]))


if __name__ == '__main__':
    data = ClickLog()
    model = Model(data)
    log('start', model.evaluate([model.loss, model.data_loss, model.reg_loss]))
    log('grad w_out', model.evaluate(model.out_grad))
    for epoch in range(10):
        train_loss = model.train_epoch()
        log('epoch %d' % epoch, [train_loss] + model.evaluate([model.data_loss, model.reg_loss]))
    log('query 0 click probability', model.predict(data.query[0], data.text[0], data.stat[0]))
    for name in sorted(model.weights):
        log(name, model.sess.run(model.weights[name]).ravel()[:6])
