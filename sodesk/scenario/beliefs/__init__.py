"""Compiling and editing a belief."""
