"""Source control: the right of the workspace."""
