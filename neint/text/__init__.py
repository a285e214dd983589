"""Lines of text, the entities in them, and their subwords."""
