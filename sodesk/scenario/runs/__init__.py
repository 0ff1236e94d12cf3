"""Compiling and editing a run."""
