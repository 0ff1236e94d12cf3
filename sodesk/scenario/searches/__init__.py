"""Compiling and editing a search."""
