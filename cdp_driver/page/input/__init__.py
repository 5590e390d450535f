"""Real pointer and keyboard input."""
