"""Compiling and editing a plan."""
