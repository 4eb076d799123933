"""The landing train, and what is compared before it."""
