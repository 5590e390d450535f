"""What can go wrong with an image or a model. Light enough to import on any path."""


class VisionError(Exception):
    """A model could not be asked, or its reply cannot be used. The message names the cause and the fix."""


class TargetNotFound(VisionError):
    """The model says that the described target is not in the image."""


class ImageError(Exception):
    """An image is unreadable, past the size limit, or has nothing left to compare."""


class SizeMismatch(Exception):
    """Two images of different sizes cannot be compared pixel by pixel."""

    def __init__(self, reference: tuple[int, int], current: tuple[int, int]) -> None:
        super().__init__(
            f"The reference is {reference[0]}x{reference[1]} but the capture is {current[0]}x{current[1]}. "
            "Capture at the reference's size, or save a new reference."
        )
        self.reference = reference
        self.current = current


def excerpt(text: str, limit: int = 200) -> str:
    """Quote what a model or server said: short, on one line, with control characters escaped."""
    return repr(text if len(text) <= limit else text[:limit] + "...")
