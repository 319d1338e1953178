"""From a party file's bytes to its report."""

import os
from typing import Any

from msgspec import Struct

from laden.engine.assessment import assess
from laden.engine.report import Report
from laden.model.decoder import parse_toml, read_bytes, within
from laden.model.errors import BadInput, hint
from laden.rules.parties import read_party
from laden.rules.rule_files import check_format, load_rules, shipped_games
from laden.rules.ruleset import Rules


class Snapshot(Struct, frozen=True):
    """A party file at one moment."""

    data: bytes
    report: Report


def party_bytes(path: str) -> bytes:
    if not os.path.lexists(path):
        from laden.store.disk import beside

        if os.path.exists(beside(path, "history")):
            raise BadInput(
                f"There is no party file {path}, but its history is here. To get it back: laden undo"
            )
        raise BadInput(f"There is no party file {path}. Start one with: laden new GAME (see laden rules).")
    return read_bytes(path)


def read(path: str, data: bytes | None = None, rules: Rules | None = None) -> Snapshot:
    """The file at `path`, or `data` as if it were there. Reading writes nothing and takes no lock."""
    data = party_bytes(path) if data is None else data
    with within(path):
        raw = parse_toml(data)
        check_format(raw)
        rules = rules or load_rules(_game(raw), os.path.dirname(os.path.realpath(path)))
        rules = rules.in_unit(str(raw.get("unit", "")))
        return Snapshot(data, assess(read_party(raw, rules), rules))


def _game(raw: dict[str, Any]) -> str:
    if not isinstance(game := raw.get("rules"), str):
        raise BadInput(
            f'The file must begin by naming its game, as in rules = "GAME".{hint("", shipped_games())}'
        )
    return game
