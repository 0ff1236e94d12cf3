"""What information is worth to a tree or a plan."""
