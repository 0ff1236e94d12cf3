"""How the best option, and its worth, respond as an input moves."""
