"""Distributions on the real line, and their calculus."""
