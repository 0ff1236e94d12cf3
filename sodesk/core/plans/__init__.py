"""Planning over situations."""
