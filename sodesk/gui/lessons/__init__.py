"""Steps to teach from."""
