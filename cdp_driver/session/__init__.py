"""The session file, and saving and restoring what it holds."""
