"""Finding wrong names in a translation that has no reference."""
