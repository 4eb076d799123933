"""Records as the pages say them. Pure functions: no page, no core."""
