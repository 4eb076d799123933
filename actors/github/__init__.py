"""GitHub, through the user's gh."""
