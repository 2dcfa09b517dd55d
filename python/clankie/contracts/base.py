"""What every contract shares: camelCase on the wire, snake_case in Python."""

from enum import StrEnum

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel


class Model(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel,
        frozen=True,
        serialize_by_alias=True,
        use_attribute_docstrings=True,
        validate_by_name=True,
    )


class Word(StrEnum):
    """An enum whose members compare, and print, as plain strings."""

    __repr__ = str.__repr__


class Readable:
    """Shown at a prompt as its own `__str__`."""

    def __repr__(self) -> str:
        return str(self)


def explain(error: ValidationError) -> str:
    """The faults of a failed validation, on one line."""
    faults = []
    for fault in error.errors():
        where = ".".join(str(part) for part in fault["loc"])
        message = fault["msg"].removeprefix("Value error, ")
        faults.append(f"{where}: {message}" if where else message)
    return "; ".join(faults)
