"""What is not ported says so, and bad files are named."""

import gzip

import pytest

from porter.support.plain.v1.contrib.hparams import HParams
from porter.support.plain.v1.contrib.mnist import read_data_sets
from porter.support.plain.v1.contrib.vocabulary import VocabularyProcessor
from tests import live

START = "import tensorflow as tf\nx = tf.placeholder(tf.float32, [None, 2])\ntf.contrib.layers.flatten(x)\n"


@pytest.mark.parametrize(
    ("code", "error", "words"),
    [
        ("tf.layers.batch_normalization(x, renorm=True)", NotImplementedError, "renorm"),
        ("tf.contrib.slim.batch_norm(x, zero_debias_moving_mean=True)", NotImplementedError, "zero_debias"),
        ("tf.nn.rnn_cell.LSTMCell(2, num_unit_shards=2)", NotImplementedError, "sharded"),
        ("tf.layers.dense(x, 2, name='a'); tf.layers.dense(x, 2, name='a')", ValueError, "already exists"),
        ("tf.layers.dense(tf.transpose(x), 2)", ValueError, "known size"),
        ("tf.nn.dynamic_rnn(tf.nn.rnn_cell.GRUCell(2), x[None])", ValueError, "dtype"),
        ("tf.Session().run(tf.losses.hinge_loss(x, x, x[0]), {x: [[1, 2]]})", ValueError, "do not fit"),
    ],
)
def test_refusal(code, error, words):
    with pytest.raises(error, match=words):
        live.port_output(START + code, "torch")


def test_a_foreign_vocabulary_file_is_never_unpickled(tmp_path):
    (path := tmp_path / "vocab").write_bytes(b"\x80\x03ctensorflow\nVocabularyProcessor\n.")
    with pytest.raises(ValueError, match="vocab was not saved by a port"):
        VocabularyProcessor.restore(path)


def test_a_damaged_mnist_file_is_named(tmp_path):
    (tmp_path / "train-images-idx3-ubyte.gz").write_bytes(gzip.compress(b"<html>"))
    with pytest.raises(ValueError, match="train-images-idx3-ubyte.gz is not an MNIST file"):
        read_data_sets(tmp_path)


@pytest.mark.parametrize("text", ["other=1", "size=1.5", "size=[1]", "size"])
def test_a_bad_hyperparameter_is_refused(text):
    with pytest.raises(ValueError):
        HParams(size=1).parse(text)
