"""Lessons and their steps."""
