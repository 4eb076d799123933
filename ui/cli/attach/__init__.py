"""`icode session attach`: a session's terminal inside the person's own."""
