"""Many trials of one option, with a utility of the final position: Myers (1993)."""
