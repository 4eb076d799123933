"""Trial merges between checkouts, which touch no worktree, index or repository."""
