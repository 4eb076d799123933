"""The clients of the core. They hold no rules of their own."""
