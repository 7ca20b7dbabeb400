"""The manners of real repositories, against real TensorFlow where it still has them."""

import pytest

import porter
from porter.reference import registry
from tests import live
from tests.convert.cases import PRELUDE
from tests.convert.corpus_cases import CASES, EINOPS, TWO_BRANCHES


def expected(code):
    return live.printed(lambda: live.execute(code))


@pytest.mark.parametrize("name", CASES)
def test_port(name, target):
    code = PRELUDE + CASES[name]
    live.assert_same_output(live.port_output(code, target), expected(code))


@pytest.mark.parametrize("name", CASES)
def test_reference(name):
    code = PRELUDE + CASES[name]
    live.assert_same_output(live.printed(lambda: live.execute_on_reference(code)), expected(code))


def test_einops_layers(target):
    live.assert_same_output(live.port_output(PRELUDE + EINOPS, target), expected(PRELUDE + EINOPS))


def test_einops_layers_on_the_reference(monkeypatch):
    code = PRELUDE + EINOPS.replace("repeat(", "(").replace(', "b -> b 2"', "")
    wanted = expected(code)
    for name in ("Rearrange", "Reduce"):
        monkeypatch.setattr(path := f"einops.layers.tensorflow.{name}", registry.lookup(path).value)
    live.assert_same_output(live.printed(lambda: live.execute_on_reference(code)), wanted)


def test_a_handler_that_is_no_other_spelling_stays_marked():
    code = "import tensorflow as tf\ntry:\n    x = tf.no_such_op(1)\nexcept AttributeError:\n    x = None\n"
    assert [mark.name for mark in porter.convert_source(code, "torch").todos] == ["tf.no_such_op"]


def test_a_session_that_only_sets_up_keras_leaves_the_program_eager(target):
    code = f"""{PRELUDE}
from keras.backend.tensorflow_backend import set_session
config = tf.ConfigProto()
config.gpu_options.allow_growth = True
set_session(tf.Session(config=config))
{TWO_BRANCHES}
print(model.predict(np.zeros((1, 3)), verbose=0).tolist())
"""
    assert not porter.convert_source(code, target).dialect.graph
    assert live.port_output(code, target) == "[[0.0, 0.0]]\n"


def test_a_drawing_has_the_models_connections(target, tmp_path):
    code = f"""{TWO_BRANCHES}
keras.utils.plot_model(model, {str(tmp_path / "model.png")!r}, show_shapes=True)
graph = keras.utils.model_to_dot(model)
names = {{node.get_name(): node.get_label().strip('"').partition(":")[0] for node in graph.get_nodes()}}
print(*sorted(names[edge.get_source()] + ">" + names[edge.get_destination()] for edge in graph.get_edges()))
"""
    assert live.port_output(code, target).splitlines()[-1] == "left>sum right>sum x>left x>right"


def test_towers_are_refused_where_they_change_the_numbers(target):
    code = f"{TWO_BRANCHES}print(keras.utils.multi_gpu_model(model, gpus=2) is model)\n"
    assert live.port_output(code, target) == "True\n"
    with pytest.raises(NotImplementedError, match="MirroredStrategy"):
        live.port_output(code.replace("Dense(2, name", "BatchNormalization(name"), target)


def test_graph_objects_made_of_nodes(target):
    code = """
import numpy as np
import tensorflow as tf
sparse = tf.sparse_placeholder(tf.float32, shape=tf.constant([2, 2], dtype=tf.int64))
dense = tf.sparse_tensor_dense_matmul(sparse * tf.constant(2.0), tf.ones([2, 2]) / 2)
lower = tf.linalg.LinearOperatorLowerTriangular(dense).to_dense()
print(lower.shape.as_list(), tf.Session().run(lower, {sparse: ([[0, 0], [1, 1]], [2, 3], [2, 2])}).tolist())
"""
    assert live.port_output(code, target) == "[2, 2] [[2.0, 0.0], [3.0, 3.0]]\n"


def test_a_memory_limit_is_dropped_with_a_note(target):
    code = """
import tensorflow as tf
for gpu in tf.config.list_physical_devices("GPU"):
    limit = tf.config.experimental.VirtualDeviceConfiguration(memory_limit=1024)
    tf.config.experimental.set_virtual_device_configuration(gpu, [limit])
"""
    port = porter.convert_source(code, target)
    assert [mark.level for mark in port.marks] == ["note"]
    assert "configuration" not in port.code.lower()
