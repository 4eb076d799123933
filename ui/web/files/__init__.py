"""The Files tab: the explorer, the search and the editor."""
