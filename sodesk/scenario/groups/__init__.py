"""Groups of beliefs: compiling and editing them."""
