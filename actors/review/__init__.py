"""Reviewing a session's work: diffs, notes, and the steps in git."""
