"""Controls that know nothing of a scenario."""
