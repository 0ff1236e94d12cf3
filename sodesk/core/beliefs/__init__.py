"""Distributions over the true probabilities of some outcomes."""
