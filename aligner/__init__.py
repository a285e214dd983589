"""Word links by fast_align's model, the entity pairs that they imply, and the lexicon of those."""
