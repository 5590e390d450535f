"""One line for every call."""
