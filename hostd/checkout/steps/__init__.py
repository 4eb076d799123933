"""What the person has git do in a checkout."""
