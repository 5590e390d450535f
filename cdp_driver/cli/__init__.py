"""The command line: options in, one JSON line out."""
