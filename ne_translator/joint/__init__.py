"""The joint model: spells a word by choosing a chunk of target letters for each source letter."""
