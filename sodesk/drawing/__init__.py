"""Pictures as plain data, and the painter that shows them."""
