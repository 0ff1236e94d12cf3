"""The figures of each item, as numbers. Each figure has one route."""
