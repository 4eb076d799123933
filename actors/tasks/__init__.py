"""Tasks: their rules, the queue, and the actors that run their attempts."""
