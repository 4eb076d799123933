"""The profile's config.toml."""
