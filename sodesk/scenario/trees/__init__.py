"""Compiling and editing a tree."""
