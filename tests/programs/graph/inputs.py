"""Iterators, queues and monitored sessions."""
import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
rng = np.random.RandomState(0)


def show(label, *values):
    print(label + ":", " ".join("%.5f" % v for value in values for v in np.ravel(value)))


import os
import tempfile
import threading


def drain(sess, fetches, feed=None):
    found = []
    try:
        while True:
            found.append(sess.run(fetches, feed))
    except tf.errors.OutOfRangeError:
        return found


rows = tf.placeholder(tf.float32, [None, 2])
size = tf.placeholder(tf.int64, [])
offset = tf.constant(10.0)
fed = tf.data.Dataset.from_tensor_slices({"x": rows}).map(lambda e: tf.square(e["x"]) + offset).batch(size).prefetch(1)
iterator = fed.make_initializable_iterator()
batch = iterator.get_next()
print(batch.shape.as_list())


def augment(image, label):
    image.set_shape([2])
    image += tf.cond(label > 0, lambda: image[::-1], lambda: np.ones(image.get_shape().as_list()) * image)
    return {"image": image, "half": label / 2}


augmented = tf.data.Dataset.from_tensor_slices((rng.randn(3, 2), [0, 1, 2])).filter(lambda _, label: label < 2)
example = augmented.map(augment).repeat(2).make_one_shot_iterator().get_next()
print(example["image"].shape.as_list(), example["half"].dtype == tf.float64)
numbers = tf.data.Dataset.range(4).batch(2)
switch = tf.data.Iterator.from_structure(numbers.output_types, numbers.output_shapes)
handle = tf.placeholder(tf.string, [])
either = tf.data.Iterator.from_string_handle(handle, numbers.output_types, numbers.output_shapes).get_next()
with tf.Session() as sess:
    for count in (2, 3):
        sess.run(iterator.initializer, {rows: rng.randn(3, 2), size: count})
        show("fed", *drain(sess, batch))
    show("augmented", *[value for found in drain(sess, example) for value in (found["image"], found["half"])])
    sess.run(switch.make_initializer(numbers.repeat(2)))
    show("switched", *drain(sess, switch.get_next()))
    show("handle", *drain(sess, either, {handle: sess.run(numbers.make_one_shot_iterator().string_handle())}))

with tempfile.TemporaryDirectory() as folder, tf.Graph().as_default(), tf.Session() as sess:
    feature, label = tf.train.slice_input_producer([rng.randn(5, 2), np.arange(5)], num_epochs=2, shuffle=False)
    batches = tf.train.batch([feature * 2, label], 4, allow_smaller_final_batch=True)
    shuffled = tf.train.shuffle_batch([tf.train.range_input_producer(6, num_epochs=1).dequeue()], 2, 10, 3)
    with open(os.path.join(folder, "lines.txt"), "w") as file:
        file.write("header\nfirst\nsecond\n")
    _, line = tf.TextLineReader(1).read(tf.train.string_input_producer([file.name], num_epochs=1))
    sess.run(tf.local_variables_initializer())
    coord = tf.train.Coordinator()
    threads = tf.train.start_queue_runners(sess, coord)
    for features, labels in drain(sess, batches):
        show("queued", features[:, 0], labels)
    print(sorted(np.concatenate(drain(sess, shuffled)).tolist()), drain(sess, line), shuffled.shape.as_list())
    coord.request_stop()
    coord.join(threads)

    queue, item = tf.FIFOQueue(2, tf.int32, shapes=[[]]), tf.placeholder(tf.int32, [])
    put, close, pair = queue.enqueue(item), queue.close(), queue.dequeue_many(2)
    feeder = threading.Thread(target=lambda: [sess.run(put, {item: n}) for n in range(6)] + [sess.run(close)])
    feeder.start()
    show("threaded", *drain(sess, pair))
    feeder.join()


class Watcher(tf.train.SessionRunHook):
    def before_run(self, run_context):
        return tf.train.SessionRunArgs(loss)

    def after_run(self, run_context, run_values):
        show("hook", run_values.results)


with tempfile.TemporaryDirectory() as folder:
    for last_step in (2, 4, None):
        tf.reset_default_graph()
        w = tf.get_variable("w", initializer=3.0)
        loss = tf.square(w)
        step = tf.train.get_or_create_global_step()
        train = tf.train.MomentumOptimizer(0.1, 0.5).minimize(loss, step)
        tf.summary.scalar("loss", loss)
        if last_step:
            hooks = [tf.train.StopAtStepHook(last_step=last_step), Watcher(), tf.train.NanTensorHook(loss)]
            with tf.train.MonitoredTrainingSession(checkpoint_dir=folder, hooks=hooks) as sess:
                while not sess.should_stop():
                    sess.run(train)
        else:
            supervisor = tf.train.Supervisor(logdir=folder, summary_op=None)
            with supervisor.managed_session() as sess:
                show("supervised", supervisor.should_stop(), *sess.run([w, step]))
