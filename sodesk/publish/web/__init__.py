"""A lesson, or one page, as a web page that needs nothing else. Its style and its script are among the resources."""
