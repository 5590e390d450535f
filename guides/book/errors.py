"""Why the manual cannot be built."""


class BookError(Exception):
    """One or more faults, each naming its file."""

    def __init__(self, *faults: str) -> None:
        super().__init__("\n".join(faults))
        self.faults = list(faults)
