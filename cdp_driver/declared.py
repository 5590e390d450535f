"""Frozen values whose fields say how a caller spells them. The options and the actions are declared this way."""

from typing import Any, ClassVar, Self, dataclass_transform

REQUIRED: Any = object()


class Declaration:
    """It stands in a class in the place of a field's default."""

    default: object = REQUIRED


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Declared:
    """A frozen dataclass to the type checker. Real ones would take 20 ms to define, before the browser can start."""

    declarations: ClassVar[dict[str, Any]] = {}
    _field_names: ClassVar[set[str]] = set()  # The declared ones, and those with a plain default.

    def __init_subclass__(cls) -> None:
        """A subclass drops an inherited declaration by giving that field a plain default."""
        inherited = {name: one for base in cls.__bases__ for name, one in getattr(base, "declarations", {}).items()}
        own = {name: one for name, one in vars(cls).items() if isinstance(one, Declaration)}
        cls.declarations = {name: one for name, one in inherited.items() if name not in vars(cls)} | own
        cls._field_names = {name for base in cls.__mro__ for name in getattr(base, "__annotations__", ())}
        for name, one in own.items():
            setattr(cls, name, one.default)

    def __init__(self, **fields: object) -> None:
        if unknown := [name for name in fields if name not in self._field_names]:
            raise TypeError(f"{type(self).__name__} has no field {unknown[0]}")
        vars(self).update(fields)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is frozen")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"

    def _replace(self, **changes: object) -> Self:
        return type(self)(**vars(self) | changes)
