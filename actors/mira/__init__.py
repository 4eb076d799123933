"""Mira: a planner without tools, whose answers iCode checks and carries out."""
