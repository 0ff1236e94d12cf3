"""What a user describes: frozen models, edits to them, and their compilation for the core."""
