"""The routes that list every state of a run, and the closed forms that need none."""
