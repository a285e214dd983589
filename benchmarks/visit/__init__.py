"""The pieces of `gpu.py`."""
