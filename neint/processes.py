"""Worker processes that end with their parent."""

import os
import signal
import threading
import time

from loky import ProcessPoolExecutor, process_executor

MOST_WORKERS = 16
"""Each may hold a gigabyte of taggers."""
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


def start_pool(size: int, *, gpu: str = "") -> ProcessPoolExecutor:
    """Fresh interpreters, since torch and numba do not survive a fork. Each sees only `gpu`.

    Unlike multiprocessing, loky does not run the user's script again in each.
    """
    environment = _ONE_THREAD | {"CUDA_VISIBLE_DEVICES": gpu}
    return ProcessPoolExecutor(
        min(size, MOST_WORKERS), initializer=_serve, initargs=(os.getpid(),), env=environment
    )


def _serve(parent: int) -> None:
    # Loaded taggers and torch's caches look like a leak to loky, which would restart the worker.
    process_executor._USE_PSUTIL = False
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
