"""The agent guide with its lock, and the manual."""
