"""Mira in the control room: her place in the rail, her page and her drawer."""
