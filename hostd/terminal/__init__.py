"""The host: a small detached daemon that owns PTYs, screens and exit status."""
