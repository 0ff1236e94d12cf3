"""The `sodesk` command."""
