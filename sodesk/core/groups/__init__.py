"""A group whose members draw their true probabilities from one unknown Dirichlet distribution."""
