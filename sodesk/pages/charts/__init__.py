"""Kinds of chart that several pages share."""
