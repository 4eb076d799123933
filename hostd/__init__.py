"""Everything that runs on the machine that holds the checkout."""
