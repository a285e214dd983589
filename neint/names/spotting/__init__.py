"""Finds the names that an NE translator can write, from a tagger's entities and from memory.

A tagger misses names, cuts them short, and marks descriptions that are better translated.
"""
