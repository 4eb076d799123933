"""The database: opening it safely, its schema, and the event log."""
