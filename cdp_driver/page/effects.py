"""What an input can be seen to have done."""

from enum import Enum, auto


class Effect(Enum):
    NAVIGATION = auto()
    DOM = auto()
    DIALOG = auto()
    TAB = auto()
    DOWNLOAD = auto()
