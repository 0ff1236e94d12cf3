"""The page of an uncertain amount."""
