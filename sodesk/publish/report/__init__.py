"""A report that leads with the decision."""
