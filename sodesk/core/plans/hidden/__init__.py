"""Plans with a hidden start, which are made on what has been seen: section 11 of Myers (1992)."""
