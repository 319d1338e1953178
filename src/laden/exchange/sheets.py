"""What every importer gives, and the means they share for reading files that vary."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from laden.model import maxima
from laden.model.amounts import Amount, amount, exact
from laden.model.errors import BadInput
from laden.model.party import Modifier, Thing
from laden.reader.likeness import Names
from laden.reader.reading import Reading
from laden.rules.ruleset import Rules

T = TypeVar("T")
Json = dict[str, Any]
SIZES = ("tiny", "small", "medium", "large", "huge", "gargantuan")
FOUNDRY_SIZES = dict(zip(("tiny", "sm", "med", "lg", "huge", "grg"), SIZES, strict=True))


class Sheet(Struct):
    """One holder's part of a file. Without a name, the user says whose it is."""

    name: str = ""
    things: list[Thing] = []
    role: str = ""
    """`carrier`, `place` or `shared`, if the file has all there is of them. If not, it only adds things."""
    character: bool = False
    """Whether this is from another tool's character sheet."""
    traits: dict[str, Any] = {}
    modifiers: list[Modifier] = []
    stored: dict[str, Amount] = {}
    """The other tool's own results, by figure, to check ours against."""
    notes: list[str] = []
    reading: Reading = Reading()
    """What the reader made of it, if it was text."""


class Format(NamedTuple):
    """One tool's character files. No two formats recognise the same file."""

    key: str
    """What a rule file lists in `imports`, if its game can take these."""
    title: str
    recognises: Callable[[Json], bool]
    game: Callable[[Json], str]
    """The shipped game that a file is for."""
    read: Callable[[Json, Names], list[Sheet]]
    """The character's sheet, and then one for each place that their file has things at."""


def dig(data: object, path: str, kind: type[T]) -> T:
    """The `kind` at a dotted path in JSON, or an empty one: versions of a format omit and null freely."""
    for key in path.split("."):
        data = data.get(key) if isinstance(data, dict) else None
    if isinstance(data, str):
        data = data.encode(errors="replace").decode()  # JSON can hold half of an emoji
    return data if isinstance(data, kind) else kind()


def records(data: object, path: str) -> list[dict[str, Any]]:
    return [row for row in dig(data, path, list) if isinstance(row, dict)]


def number(data: object, path: str, units: dict[str, Amount] | None = None) -> Amount | None:
    """The figure at a dotted path, whether it was stored as a number or as text."""
    *tables, key = path.split(".")
    raw = (dig(data, ".".join(tables), dict) if tables else data if isinstance(data, dict) else {}).get(key)
    try:
        return amount(round(raw, 9) if isinstance(raw, float | Decimal) else raw, units)
    except ValueError:
        return None


def tidy(figure: Amount) -> Amount:
    """A computed figure, cut to what a party file can hold."""
    return exact(round(Fraction(max(figure, 0)), 9))


def title(text: str, fallback: str) -> str:
    return " ".join(text.split())[: maxima.NAME_LENGTH - 20].strip() or fallback


def check_depth(depth: int) -> None:
    if depth >= maxima.DEPTH:
        raise BadInput(f"Containers may nest at most {maxima.DEPTH} deep.")


def against_catalogue(rules: Rules, thing: Thing) -> Thing:
    """A listed thing keeps only the figures in which it differs from the catalogue."""
    name = rules.find(thing.item)
    if (name is None and not thing.like) or (name in rules.coins and thing.holds):
        return thing
    item = rules.facts(Thing(name or thing.item, like=rules.find(thing.like) or "" if thing.like else ""))
    keys = ("weight", "value", "capacity", "scale", "free")
    same: dict[str, Any] = {key: None for key in keys if getattr(thing, key) == getattr(item, key)}
    return replace(thing, item=name or thing.item, **same)
