"""A comparison: its config becomes a graph of cached steps, which an executor runs."""
