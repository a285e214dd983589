"""Plain subwords, with no knowledge of names."""

from neint.methods.base import Carriage, Method


class Baseline(Method):
    def carriage(self) -> Carriage:
        return Carriage()
