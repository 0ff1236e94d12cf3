"""Utility curves and catastrophes."""
