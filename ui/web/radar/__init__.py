"""The conflict radar on the pages."""
