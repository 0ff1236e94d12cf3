"""A decision problem as a graph of states, and its backward induction."""
