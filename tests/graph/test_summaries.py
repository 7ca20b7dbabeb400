"""Event files, read back by TensorFlow."""

import numpy as np
import tensorflow.compat.v1 as tf

from porter.support.plain.graph import ops, summaries
from porter.support.plain.graph.sessions import Session
from porter.support.plain.summary_writer import FileWriter

IMAGES = np.linspace(-1, 1, 24).reshape(2, 2, 2, 3)


def written(folder, placeholder, name_scope, scalar, histogram, image, merge_all, session, writer_class):
    x = placeholder("float32", [None, 2, 2, 3])
    with name_scope("net"):
        scalar("first pixel", x[0, 0, 0, 0])
        scalar("first pixel", x[1, 0, 0, 0], family="other")
        scalar("apart", x[1, 0, 0, 0], collections=["apart"])
        histogram("values", x)
    image("images", x, 2)
    with session() as sess, writer_class(str(folder)) as writer:
        writer.add_summary(sess.run(merge_all(), {x: IMAGES}), 7)
    (path,) = folder.iterdir()
    return [
        (event.step, value.tag, value.simple_value, list(value.histo.bucket), value.image.width)
        for event in tf.train.summary_iterator(str(path))
        for value in event.summary.value
    ]


def test_summaries_match_tensorflow(xp, tmp_path):
    with tf.Graph().as_default():
        kinds = tf.summary.scalar, tf.summary.histogram, tf.summary.image, tf.summary.merge_all
        expected = written(
            tmp_path / "a", tf.placeholder, tf.name_scope, *kinds, tf.Session, tf.summary.FileWriter
        )
    kinds = summaries.scalar_node, summaries.histogram_node, summaries.image_node, summaries.merge_all
    found = written(tmp_path / "b", ops.placeholder, ops.name_scope_v1, *kinds, Session, FileWriter)
    assert len(expected) == 5
    assert found == expected
