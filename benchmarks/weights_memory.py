"""Peak memory of `porter weights` on a 2 GB checkpoint. It needs 4 GB of scratch space.

The limit is twice the largest tensor, plus 200 MB.
"""

import argparse
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MB = 1 << 20


def write_checkpoint(prefix, count, tensor_mb):
    import numpy as np

    from porter.support.plain.bundles import write_bundle

    size = tensor_mb * MB // 4
    write_bundle(prefix, ((f"layer_{n}/kernel", np.full(size, n, np.float32)) for n in range(count)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--total-mb", type=int, default=2048)
    parser.add_argument("--tensor-mb", type=int, default=128)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        prefix = Path(folder, "model.ckpt")
        # In a process of its own, since a child's peak starts at its parent's.
        writer = multiprocessing.Process(
            target=write_checkpoint, args=(prefix, args.total_mb // args.tensor_mb, args.tensor_mb)
        )
        writer.start()
        writer.join()
        start = time.perf_counter()
        command = [sys.executable, "-m", "porter", "weights", str(prefix), "--to", "torch"]
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
        seconds = time.perf_counter() - start
    peak = usage.ru_maxrss / (MB if sys.platform == "darwin" else 1024)
    limit = 2 * args.tensor_mb + 200
    print(f"{args.total_mb} MB in {seconds:.1f} s; peak memory {peak:.0f} MB, limit {limit} MB")
    sys.exit(bool(status) or peak > limit)


if __name__ == "__main__":
    main()
