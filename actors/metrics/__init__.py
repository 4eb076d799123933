"""The dashboard's figures, from the event log."""
