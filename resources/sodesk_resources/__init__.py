"""Files that ship with sodesk."""
