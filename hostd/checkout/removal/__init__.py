"""Removes checkouts in a way that can be undone, and looks after the branches that they leave."""
