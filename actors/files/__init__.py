"""A session's files, and the editor's tabs and unsaved texts."""
