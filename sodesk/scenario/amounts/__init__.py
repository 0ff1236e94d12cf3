"""Uncertain amounts and their correlations: compiling, and edits."""
