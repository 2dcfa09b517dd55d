"""What every contract shares: camelCase on the wire, snake_case in Python."""

import inspect
from collections.abc import Iterator
from enum import StrEnum
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from clankie.errors import ClankieError


class Model(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel,
        frozen=True,
        serialize_by_alias=True,
        use_attribute_docstrings=True,
        validate_by_name=True,
    )


class Request(Model):
    """A model that users make. It refuses unknown keys, and any fault is a `ClankieError`."""

    model_config = ConfigDict(extra="forbid")

    def __init__(self, /, **fields: Any) -> None:
        try:
            super().__init__(**fields)
        except ValidationError as error:
            name = getattr(type(self).model_fields.get("kind"), "default", type(self).__name__)
            raise ClankieError(f"bad {name}: {'; '.join(_faults(error))}") from None


def as_tool(name: str, form: type[Request]) -> dict[str, Any]:
    """A tool whose description and parameters are those of a model."""
    schema = form.model_json_schema()
    del schema["title"], schema["description"]
    description = " ".join((inspect.getdoc(form) or "").split())
    return {"name": name, "description": description, "input_schema": schema}


def _faults(error: ValidationError) -> Iterator[str]:
    for fault in error.errors():
        where = ".".join(map(str, fault["loc"]))
        message = fault["msg"].removeprefix("Value error, ")
        yield f"{where}: {message}" if where else message


class Word(StrEnum):
    """An enum whose members compare, and print, as plain strings."""

    __repr__ = str.__repr__


class Readable:
    """Shown at a prompt as its own `__str__`."""

    def __repr__(self) -> str:
        return str(self)
