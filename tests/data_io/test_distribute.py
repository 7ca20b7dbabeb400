import os
import runpy
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import tensorflow

SCRIPT = Path(__file__).with_name("replica.py")


def test_a_single_replica_acts_as_in_tensorflow(same):
    def run(tf):
        strategy = tf.distribute.MirroredStrategy(["CPU:0"], tf.distribute.ReductionToOneDevice())
        dataset = tf.data.Dataset.from_tensor_slices(np.arange(6.0)).batch(4)
        with strategy.scope():
            found = [tf.distribute.has_strategy(), tf.distribute.get_strategy() is strategy]
            found += [tf.distribute.in_cross_replica_context(), tf.distribute.get_replica_context()]
        for batch in strategy.experimental_distribute_dataset(dataset):
            result = strategy.run(
                lambda x: tf.distribute.get_replica_context().all_reduce("sum", x * 2), (batch,)
            )
            found += [
                strategy.reduce(tf.distribute.ReduceOp.MEAN, result, 0),
                strategy.reduce("SUM", result, None),
            ]
            found += [strategy.experimental_local_results(result), strategy.gather(result, 0)]
        sized = strategy.distribute_datasets_from_function(
            lambda c: dataset.take(c.get_per_replica_batch_size(1))
        )
        return [*found, list(sized), tf.distribute.OneDeviceStrategy("CPU:0").num_replicas_in_sync]

    same("run(tf)", run=run)


def launcher_environment(rank, ports):
    """What torchrun and paddle.distributed.launch set, on loopback."""
    endpoints = [f"127.0.0.1:{port}" for port in ports]
    return os.environ | {
        "PYTHONPATH": str(SCRIPT.parents[2]),
        "CUDA_VISIBLE_DEVICES": "",
        "GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo",
        "MASTER_ADDR": "127.0.0.1",
        "MASTER_PORT": str(ports[0]),
        "RANK": str(rank),
        "WORLD_SIZE": "2",
        "PADDLE_DISTRI_BACKEND": "gloo",
        "PADDLE_TRAINER_ID": str(rank),
        "PADDLE_TRAINERS_NUM": "2",
        "PADDLE_CURRENT_ENDPOINT": endpoints[rank],
        "PADDLE_TRAINER_ENDPOINTS": ",".join(endpoints),
    }


def test_two_processes_match_one(target, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        ports = [first.getsockname()[1], second.getsockname()[1]]
    command = [sys.executable, str(SCRIPT), target, str(tmp_path)]
    processes = [
        subprocess.Popen(command, env=launcher_environment(rank, ports), cwd=tmp_path) for rank in (0, 1)
    ]
    try:
        alone = runpy.run_path(str(SCRIPT))["train"](target, tmp_path / "alone")
        assert [process.wait(300) for process in processes] == [0, 0]
    finally:
        for process in processes:
            process.kill()
    chief, other = (np.load(tmp_path / f"{rank}.npz") for rank in (0, 1))
    for name in alone:
        np.testing.assert_array_equal(chief[name], other[name], name)
    for name in ("kernel", "table", "losses", "metric", "fitted", "history"):
        np.testing.assert_allclose(chief[name], alone[name], rtol=1e-5, atol=1e-6, err_msg=name)
    assert chief["noise"][0] != chief["noise"][1]
    saved = tensorflow.train.load_variable(str(tmp_path), "weights/0/.ATTRIBUTES/VARIABLE_VALUE")
    np.testing.assert_array_equal(saved, chief["kernel"])
