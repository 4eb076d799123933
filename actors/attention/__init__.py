"""What needs the person, and the overview of all work."""
