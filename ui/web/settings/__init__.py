"""Settings, a section at a time."""
