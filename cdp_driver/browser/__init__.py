"""Find, launch and reap Chromium."""
