"""What follows an agent's work on the page: evidence, races, gates, the board, the inbox and landings."""
