"""A game with its options and bindings, ready for one command."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from . import _engine
from ._bindings import optional_integer
from ._calls import Caller
from ._errors import InputError
from ._results import Record
from ._table import Table

T = TypeVar("T")
Path = str | os.PathLike[str]


def path_text(path: Path | None) -> str:
    return "" if path is None else os.fspath(path)


@dataclass(frozen=True)
class Options:
    """What every command takes."""

    misere: bool = False
    bound: int | None = None
    engine: str = "auto"
    checkpoint: Path | None = None
    header: bool | None = None
    index: bool | None = None
    thousands: bool | None = None
    cases: bool = False
    graph_format: str = ""
    timeout: float | None = None

    def __post_init__(self) -> None:
        if self.engine not in ("auto", "plain", "native"):
            raise InputError(f"the engine is 'auto', 'plain' or 'native', not {self.engine!r}")

    def applied_to(self, game: _engine.Game) -> _engine.Game:
        bound = optional_integer(self.bound, "bound")
        header, index, thousands = (
            None if said is None else bool(said) for said in (self.header, self.index, self.thousands)
        )
        return game.with_options(
            bool(self.misere),
            bound,
            self.engine,
            path_text(self.checkpoint),
            header,
            index,
            thousands,
            bool(self.cases),
            self.graph_format,
        )


class Stage:
    """A game of the library's own needs no translation, so most of these do nothing."""

    def __init__(self, caller: Caller, game: _engine.Game, options: Options, bindings: list[str]) -> None:
        self.caller, self.game, self.options, self.bindings = caller, game, options, bindings

    def run(self, command: Callable[..., T], *arguments: Any) -> T:
        """Calls a method of `_engine.Game`."""
        return self.call(lambda: command(self.options.applied_to(self.game), self.bindings, *arguments))

    def call(self, work: Callable[[], T]) -> T:
        return self.caller.call(work, self.options.timeout)

    def expect_sums(self) -> None:
        """For a command that cannot start again."""

    def stay_above(self, given: Sequence[Any], named: Mapping[str, Any]) -> None:
        """For a command that looks at positions of its own choosing, besides these."""

    def require_numbers(self, purpose: str, *formulas: str) -> None:
        """If positions are not numbers, refuses the formulas that name them or, without any, the purpose itself."""

    def restore_moves(self, moves: list[Record]) -> None:
        """This and the next two put the user's own positions back."""

    def restore_rows(self, rows: Table | list[Record]) -> None:
        pass

    def restore_text(self, text: str) -> str:
        return text
