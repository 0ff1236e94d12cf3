"""Compiling and editing a utility."""
