"""Two criteria kept apart: whole policies, their frontier, and how sure the choice among them is."""
