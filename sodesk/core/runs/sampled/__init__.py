"""The routes that sample a run, for when its states are too many to list."""
