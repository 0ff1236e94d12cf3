"""The worth of a fixed number of further trials (EVSI), and the best such number."""
