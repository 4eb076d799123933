"""Reads what has changed. Nothing here takes a lock of git's."""
