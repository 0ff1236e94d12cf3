"""The pages of a utility."""
