"""The controls of the pages on information."""
