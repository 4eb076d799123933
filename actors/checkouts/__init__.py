"""The life of a session's checkout: making it, setting it up, its other terminals, undo, and removal."""
