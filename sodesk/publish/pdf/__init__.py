"""A publication on numbered A4 pages, with vector pictures."""
