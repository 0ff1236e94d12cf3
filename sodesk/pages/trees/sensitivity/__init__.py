"""The page Sensitivity: move one or two inputs over a range, or each in turn."""
