"""The value of perfect and of sample information."""
