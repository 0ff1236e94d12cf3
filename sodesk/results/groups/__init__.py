"""The figures of a group."""
