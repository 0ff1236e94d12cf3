"""The prior of greatest entropy under linear constraints, and its posteriors: sections 1.6, 8.1 and 11 of Myers (1992)."""
