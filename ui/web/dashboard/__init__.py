"""The dashboard: its view, its charts, and what they plot."""
