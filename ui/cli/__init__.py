"""The `icode` command."""
