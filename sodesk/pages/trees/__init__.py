"""The pages of a tree."""
