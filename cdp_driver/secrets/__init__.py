"""The secrets store, the lookup of a secret, and its redaction."""
