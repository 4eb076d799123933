"""The conflict radar: follows the active checkouts, and knows which would not merge."""
