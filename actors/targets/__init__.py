"""The machines that hold projects, behind one interface."""
