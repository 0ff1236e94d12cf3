"""The page Cost and effect: whole policies, compared by two criteria."""
