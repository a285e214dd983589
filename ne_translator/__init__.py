"""A name in, candidates out: look-up in tables, and a character model for the rest."""
