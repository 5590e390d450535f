"""Fill a field of any kind, and read it back."""
