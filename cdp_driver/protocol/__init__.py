"""The CDP wire: transports, calls, events and the trace. Knows no page."""
