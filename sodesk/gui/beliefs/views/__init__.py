"""A view for each page of a belief."""
