"""Comparing, publishing and landing the work of checkouts."""
