"""Sequential search among alternatives."""
