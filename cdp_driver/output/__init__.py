"""A call's outcome as typed values, its signals, and its wire words."""
