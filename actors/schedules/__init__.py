"""Schedules: their cadences, their runs, and the actor that keeps time."""
