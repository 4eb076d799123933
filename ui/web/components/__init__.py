"""The pieces that views are made of. None of them knows the core."""
