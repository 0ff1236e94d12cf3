"""The page Other theories."""
