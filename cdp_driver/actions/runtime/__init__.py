"""What every action runs on: its step, its target, and the table of verbs."""
