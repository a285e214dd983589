"""Plain subwords, with no knowledge of names."""

from neint.methods.base import Method


class Baseline(Method):
    pass
