"""Uncertain amounts: their families, what measurements make of them, and their joint distribution."""
