"""The scripted agent. It calls no model: it takes Claude Code's options, and reports as that does."""
