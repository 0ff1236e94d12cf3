"""The pictures of the pages on information, a file for each page."""
