"""The scenario as a whole."""
