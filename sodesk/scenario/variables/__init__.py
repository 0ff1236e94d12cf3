"""Variables, and the formulas that use them."""
