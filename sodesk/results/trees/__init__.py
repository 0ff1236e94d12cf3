"""The figures of a tree."""
