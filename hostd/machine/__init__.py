"""The machine itself: its login environment, programs and processes, and agents' own files."""
