"""The figures of a belief."""
