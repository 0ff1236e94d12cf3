"""The pages of a belief."""
