"""Options that several commands share, and flags made from the options of a run."""

import inspect
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar, get_args, get_origin

from typer import Argument, Option
from typer.core import TyperCommand

from clankie.run.options import DECLARED, GROUPS, CheckpointOptions

F = TypeVar("F", bound=Callable[..., None])


def flag(name: str) -> Any:
    """The annotation with which typer makes a flag of one of a run's options."""
    option = DECLARED[name]
    group = next(group for group in GROUPS if name in group.__annotations__)
    kind: Any = option.flag_type or get_args(group.__annotations__[name])[0]
    if get_origin(kind) is not Literal:
        kind = Path if os.PathLike[str] in get_args(kind) else (*get_args(kind), kind)[0]
    # Given its name, typer makes no --no-NAME.
    names = [f"--{name.replace('_', '-')}"] if option.default is False else []
    shown = Option(*names, metavar=option.metavar, help=option.help, rich_help_panel=group.__doc__)
    return Annotated[kind | None if option.default is None else kind, shown]


def with_flags(*chosen: type | str, without: tuple[str, ...] = ()) -> Callable[[F], F]:
    """Give a command's `**options` a flag for each of these options, or groups of them."""

    def names() -> Iterator[str]:
        for part in chosen:
            yield from [part] if isinstance(part, str) else part.__annotations__

    def extend(command: F) -> F:
        *own, _ = inspect.signature(command).parameters.values()
        derived = [
            inspect.Parameter(
                name,
                inspect.Parameter.KEYWORD_ONLY,
                default=DECLARED[name].default,
                annotation=flag(name),
            )
            for name in names()
            if DECLARED[name].help and name not in without
        ]
        first, *rest = own
        after = [mine.replace(kind=inspect.Parameter.KEYWORD_ONLY) for mine in rest]
        signature = inspect.Signature([first, *derived, *after])
        command.__annotations__ = {p.name: p.annotation for p in signature.parameters.values()}
        vars(command)["__signature__"] = signature
        return command

    return extend


class Grouped(TyperCommand):
    """Help with a heading for each group of options. typer does that only in colour and boxes."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        headings = ["Arguments", *(str(group.__doc__) for group in GROUPS), "Other"]
        sections: dict[str, list[tuple[str, str]]] = {heading: [] for heading in headings}
        for parameter in self.get_params(ctx):
            plain = "Arguments" if parameter.param_type_name == "argument" else "Other"
            if record := parameter.get_help_record(ctx):
                sections[getattr(parameter, "rich_help_panel", None) or plain].append(record)
        for heading, records in sections.items():
            if records:
                with formatter.section(heading):
                    formatter.write_dl(records)


Rom = Annotated[
    Path | None,
    Argument(metavar="ROM", help="A cartridge image. Default: the practice cartridge."),
]
Json = Annotated[bool, Option("--json", help="Print one JSON value on stdout, and nothing else.")]
Checkpoint = Annotated[
    str | None,
    Option(
        metavar="ID",
        help="Go on from the checkpoint with this id or label.",
        rich_help_panel=CheckpointOptions.__doc__,
    ),
]
if TYPE_CHECKING:
    JournalDir = Path | None
    Symbols = Path | None
    AllowPlainTcp = bool
else:
    JournalDir, Symbols, AllowPlainTcp = map(flag, ("journal_dir", "symbols", "allow_plain_tcp"))
