"""The window: a document, its workspaces and their panels. Widgets keep no model state."""
