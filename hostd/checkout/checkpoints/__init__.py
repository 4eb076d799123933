"""Saves a checkout without touching it, and takes it back to what was saved."""
