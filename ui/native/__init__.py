"""The control room in a window of its own, and its launcher."""
