"""The terminal emulator: bytes in, snapshots and replies out, no I/O."""
