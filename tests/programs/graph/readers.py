"""Files of records, read by queues and by datasets."""

import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
rng = np.random.RandomState(0)


def show(label, *values):
    print(label + ":", " ".join("%.5f" % v for value in values for v in np.ravel(value)))


import os
import tempfile
import shutil

d = tempfile.mkdtemp()
path = os.path.join(d, "a.tfrecord")
with tf.python_io.TFRecordWriter(path) as wr:
    for i in range(6):
        img = rng.randint(255, size=(4, 4, 1)).astype(np.uint8)
        wr.write(
            tf.train.Example(
                features=tf.train.Features(
                    feature={
                        "x": tf.train.Feature(bytes_list=tf.train.BytesList(value=[img.tobytes()])),
                        "y": tf.train.Feature(int64_list=tf.train.Int64List(value=[i % 2])),
                    }
                )
            ).SerializeToString()
        )
open(os.path.join(d, "a.csv"), "w").write("1,2.5,a\n3,,b\n")


def parse(rec):
    f = tf.parse_single_example(
        rec, features={"x": tf.FixedLenFeature([], tf.string), "y": tf.FixedLenFeature([], tf.int64)}
    )
    x = tf.decode_raw(f["x"], tf.uint8)
    x.set_shape([16])
    x = tf.cast(tf.reshape(x, [4, 4, 1]), tf.float32) * (1.0 / 255) - 0.5
    x = tf.cond(f["y"] > 0, lambda: tf.image.flip_left_right(x), lambda: x)
    return x, tf.cast(f["y"], tf.int32)


_, rec = tf.TFRecordReader().read(tf.train.string_input_producer([path], shuffle=False))
xs, ys = tf.train.batch(parse(rec), 3)
print(xs.get_shape().as_list(), ys.dtype == tf.int32)
it = tf.data.TFRecordDataset(path).map(parse).batch(4).repeat().make_one_shot_iterator()
x2, y2 = it.get_next()
print(x2.shape.as_list())
names = tf.placeholder(tf.string, [None])
it3 = tf.data.TextLineDataset(names).skip(1).make_initializable_iterator()
l3 = it3.get_next()
_, line = tf.TextLineReader().read(tf.train.string_input_producer([os.path.join(d, "a.csv")], shuffle=False))
a, b, c = tf.decode_csv(line, record_defaults=[[0], [1.5], [""]])


def gen():
    for i in range(4):
        yield np.arange(i + 1), i


g1, g2 = tf.data.make_one_shot_iterator(
    tf.data.Dataset.from_generator(gen, (tf.int32, tf.float32), ([None], [])).padded_batch(2, ([None], []))
).get_next()
print(g1.shape.as_list())
pf = (
    tf.data.Dataset.from_tensor_slices(np.arange(4.0))
    .map(lambda v: tf.py_func(lambda q: q * 2, [v], tf.float64))
    .filter(lambda v: tf.not_equal(v, 2))
    .shuffle(4, seed=3)
    .make_one_shot_iterator()
    .get_next()
)
z = (
    tf.data.Dataset.zip(
        (tf.data.Dataset.range(3), tf.data.Dataset.from_tensor_slices(tf.constant([1.0, 2, 3]) * 2))
    )
    .map(lambda i, v: (tf.equal(i, 1), v**2 / 2, tf.one_hot(i, 3), tf.shape(tf.zeros([i]))[0]))
    .make_one_shot_iterator()
    .get_next()
)
with tf.Session() as sess:
    coord = tf.train.Coordinator()
    th = tf.train.start_queue_runners(coord=coord)
    for i in range(2):
        r = sess.run([xs, ys, x2, y2])
        show("r", r[0][:, 0, 0], r[1], r[2][:, 0, 0], r[3])
        print(sess.run([a, b, c]), sess.run(g1).tolist(), sess.run(z))
    print(sorted(sess.run(pf) for _ in range(3)))
    sess.run(it3.initializer, {names: [os.path.join(d, "a.csv")]})
    print(sess.run(l3))
    coord.request_stop()
    coord.join(th)
shutil.rmtree(d)
