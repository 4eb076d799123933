"""What all actors share: mailboxes, supervision and change signals."""
