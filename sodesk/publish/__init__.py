"""Reports and exported pictures, made from pages."""
