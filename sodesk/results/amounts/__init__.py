"""The figures of an uncertain amount."""
