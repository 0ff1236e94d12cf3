"""A prior's constraints: as sentences, as numbers for the core, and under edits of their belief."""
