"""One call, from its options to its result."""
