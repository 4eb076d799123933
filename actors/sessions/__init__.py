"""Sessions: an actor for each, and the rules of their lives."""
