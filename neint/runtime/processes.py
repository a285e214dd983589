"""Worker processes that end with their parent, and what Ctrl-C does."""

import os
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from multiprocessing import resource_tracker
from typing import Any

import psutil
from loky import ProcessPoolExecutor, process_executor

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
_BYTES_A_WORKER = 2**31
"""Each may hold a gigabyte of taggers, and half the memory is left for aligning."""
_WORKERS_ALWAYS_ALLOWED = 6
"""So that a default comparison's models can train side by side."""
_MOST_WORKERS = 16
_SECONDS_BETWEEN_WATCHES = 0.2


@contextmanager
def ended_by_ctrl_c() -> Iterator[None]:
    """For long calls into compiled code, which Python would finish first. Nothing is tidied up."""
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


class _Pool(ProcessPoolExecutor):  # type: ignore[misc]
    def submit(self, *args: Any, **kwargs: Any) -> Future[Any]:
        """Workers start here. They inherit a mask that holds Ctrl-C back until they ignore it."""
        if os.name != "posix":
            return super().submit(*args, **kwargs)
        resource_tracker.ensure_running()  # starting it would lift the mask
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return super().submit(*args, **kwargs)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def start_pool(size: int, *, gpu: str | None = "") -> ProcessPoolExecutor:
    """Fresh interpreters, since torch and numba do not survive a fork.

    Each sees only `gpu`, or with None the GPUs that this process sees. Unlike multiprocessing,
    loky does not run the user's script again in each.
    """
    environment = _ONE_THREAD | ({} if gpu is None else {"CUDA_VISIBLE_DEVICES": gpu})
    return _Pool(
        min(size, _most_workers()), initializer=_serve, initargs=(os.getpid(),), env=environment
    )


def _most_workers() -> int:
    fitting = psutil.virtual_memory().total // _BYTES_A_WORKER
    return min(max(fitting, _WORKERS_ALWAYS_ALLOWED), _MOST_WORKERS)


def _serve(parent: int) -> None:
    # Loaded taggers and torch's caches look like a leak to loky, which would restart the worker.
    process_executor._USE_PSUTIL = False
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_SECONDS_BETWEEN_WATCHES)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
