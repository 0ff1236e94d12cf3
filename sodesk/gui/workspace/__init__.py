"""The open document, and what every kind of item needs to show it."""
