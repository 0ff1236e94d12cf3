"""The figures of a plan."""
