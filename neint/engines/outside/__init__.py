"""Engines that run another toolkit, each from a folder of its own, in a process of its own."""
