"""Records in words, the same in the control room and on the command line."""
