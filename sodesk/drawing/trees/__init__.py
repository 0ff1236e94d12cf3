"""A tree as it is drawn."""
