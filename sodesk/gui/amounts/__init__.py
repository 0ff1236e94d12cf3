"""The controls and gestures of an uncertain amount."""
