"""A script: runs a toolkit's module, and ends it if neint dies, which closes its standard input.

It runs among the toolkit's packages, so it imports nothing from neint.
"""

import argparse
import os
import runpy
import sys
import threading


def _end_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    del sys.argv[0]
    if sys.argv[0].startswith("onmt."):
        import torch

        # Its checkpoints hold its options. Allowing that one class keeps torch's safe loader on.
        torch.serialization.add_safe_globals([argparse.Namespace])
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
