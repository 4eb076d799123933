"""The drawer of notifications, and the actor that fills it and tells the desktop."""
