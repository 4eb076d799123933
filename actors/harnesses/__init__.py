"""An adapter for each agent CLI, and the rules that turn its reports into activity."""
