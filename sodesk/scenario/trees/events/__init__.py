"""One event that stands at several chance nodes."""
