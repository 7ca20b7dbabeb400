import numpy as np
import pytest
import tensorflow
from tensorboard.backend.event_processing import plugin_event_accumulator

from porter.support.plain import events, summaries

VALUES = np.random.default_rng(0).normal(size=(2, 4, 5, 3)).astype(np.float32)


def log(tf, folder):
    assert not tf.summary.scalar("nowhere", 1.0, step=0)
    writer = tf.summary.create_file_writer(str(folder))
    with writer.as_default(step=3):
        tf.summary.scalar("loss", 2, description="how wrong")
        tf.summary.scalar("loss", 0.25, step=np.int64(4))
        tf.summary.histogram("weights", VALUES, buckets=7)
        tf.summary.histogram("constant", [1.0, 1.0])
        tf.summary.image("pictures", VALUES)
        tf.summary.text("notes", ["a", "é"])
        tf.summary.audio("sound", VALUES[0], 8000, max_outputs=2)
        with tf.summary.record_if(lambda: False):
            tf.summary.scalar("skipped", 1.0)
        tf.summary.flush()
    writer.close()


def as_tensorboard_sees(folder):
    reader = plugin_event_accumulator.EventAccumulator(str(folder))
    reader.Reload()
    found = {}
    for tag in reader.Tags()["tensors"]:
        metadata = reader.SummaryMetadata(tag)
        found[tag] = [metadata.plugin_data.plugin_name, metadata.data_class, metadata.summary_description]
        for event in reader.Tensors(tag):
            values = tensorflow.make_ndarray(event.tensor_proto).tolist()
            if metadata.plugin_data.plugin_name == "images":
                values[2:] = [tensorflow.io.decode_png(image).numpy().tolist() for image in values[2:]]
            if metadata.plugin_data.plugin_name == "histograms":
                values = np.round(values, 9).tolist()
            found[tag].append((event.step, values))
    return found


def test_tensorboard_reads_what_tensorflow_would_have_written(ours, tmp_path):
    log(tensorflow, tmp_path / "theirs")
    log(ours, tmp_path / "ours")
    found = as_tensorboard_sees(tmp_path / "ours")
    assert len(found) == 6
    assert found == as_tensorboard_sees(tmp_path / "theirs")


def test_a_summary_needs_a_step(ours, tmp_path):
    with ours.summary.create_file_writer(tmp_path).as_default(), pytest.raises(ValueError, match="no step"):
        ours.summary.scalar("loss", 1.0)


def test_tensorflow_1_summaries(tmp_path):
    v1 = tensorflow.compat.v1
    with v1.Graph().as_default(), v1.Session() as session:
        made = [v1.summary.scalar("a", 0.5), v1.summary.histogram("b", VALUES), v1.summary.image("c", VALUES)]
        theirs = session.run(v1.summary.merge(made))
    made = [
        summaries.scalar_summary("a", 0.5),
        summaries.histogram_summary("b", VALUES),
        summaries.image_summary("c", VALUES),
    ]
    for name, summary in (("theirs", theirs), ("ours", b"".join(s.SerializeToString() for s in made))):
        writer = events.EventWriter(tmp_path / name)
        writer.write(summary, 7)
    assert as_tensorboard_sees(tmp_path / "ours") == as_tensorboard_sees(tmp_path / "theirs")
    assert [event.step for event in events.summary_iterator(writer.path)] == [0, 7]
