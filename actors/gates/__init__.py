"""The gates of a task, its pull requests, and the inbox."""
