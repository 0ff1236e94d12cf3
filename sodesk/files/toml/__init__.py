"""Writing scenario files as TOML."""
