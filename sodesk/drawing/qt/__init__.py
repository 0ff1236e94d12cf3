"""Painting scenes with Qt."""
