"""One module for each subject. Only the one that a command line names is loaded."""
