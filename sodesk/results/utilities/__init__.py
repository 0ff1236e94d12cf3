"""The figures of a utility."""
