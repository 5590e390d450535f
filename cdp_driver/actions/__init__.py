"""What each action of a scenario does."""
