import numpy as np
import tensorflow.compat.v1 as tf
tf.disable_v2_behavior()
r = np.random.RandomState(2)
def lin(x, n, name):
    with tf.variable_scope(name):
        d = x.get_shape()[-1].value
        w = tf.get_variable('w', [d, n], initializer=tf.constant_initializer(r.randn(d, n) * .5))
        tf.add_to_collection('reg', tf.nn.l2_loss(w))
        return tf.nn.xw_plus_b(x, w, tf.get_variable('b', [n], initializer=tf.zeros_initializer()))
def pol(s, scope):
    with tf.variable_scope(scope):
        return lin(tf.nn.tanh(lin(s, 6, 'h')), 3, 'o')
s = tf.placeholder('float', [None, 4], name='s'); a = tf.placeholder(tf.int32, [None]); adv = tf.placeholder(tf.float32, [None])
new, old = pol(s, 'new'), pol(s, 'old')
nv, ov = [tf.get_collection(tf.GraphKeys.GLOBAL_VARIABLES, k) for k in ('new', 'old')]
sync = [o.assign(n) for n, o in zip(nv, ov)]
lp = lambda z: tf.reduce_sum(tf.nn.log_softmax(z) * tf.one_hot(a, 3), reduction_indices=[1])
ratio = tf.exp(lp(new) - tf.stop_gradient(lp(old)))
loss = -tf.reduce_mean(tf.minimum(ratio * adv, tf.clip_by_value(ratio, .8, 1.2) * adv)) + 1e-3 * tf.add_n(tf.get_collection('reg')[:2])
gs = tf.train.get_or_create_global_step(); lr = tf.train.exponential_decay(.05, gs, 2, .5, staircase=True)
opt = tf.train.MomentumOptimizer(lr, .9, use_nesterov=True)
g, v = zip(*opt.compute_gradients(loss, nv)); g, n = tf.clip_by_global_norm(g, .5)
ema = tf.train.ExponentialMovingAverage(.8)
with tf.control_dependencies([opt.apply_gradients(zip(g, v), gs)]): train = ema.apply(nv)
with tf.Session() as sess:
    tf.global_variables_initializer().run()
    for it in range(3):
        sess.run(sync); fd = {'s:0': r.randn(8, 4), a: r.randint(3, size=8), adv: r.randn(8)}
        for k in range(2):
            l, nn_ = sess.run([loss, n], fd); sess.run(train, fd)
            print(it, k, '%.5f %.5f %.4f' % (l, nn_, lr.eval()))
    print([x.name for x in nv], np.round(sess.run(ema.average(nv[1])), 4), sess.run(tf.shape(new)[0] // 3, fd))
