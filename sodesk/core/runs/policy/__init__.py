"""The best policy of an agent who may switch options: its states, its induction, its map, and playing against it."""
