"""The pictures of a belief."""
