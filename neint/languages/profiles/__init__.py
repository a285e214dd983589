"""One file for each language that differs from the defaults, named by its code."""
