"""What a scenario was given, as tables for a reader who has never seen its file."""
