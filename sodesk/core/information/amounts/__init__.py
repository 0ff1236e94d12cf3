"""What information is worth to a tree with amounts."""
