"""Commands for the history."""

import time
from contextlib import suppress

import click

from laden.cli.drawings import draw_change
from laden.cli.options import (
    force_option,
    looking,
    open_table,
    trying,
)
from laden.cli.terminal import given, say, say_file, say_json, tell, wrapped
from laden.edits.change import Change
from laden.engine.report import Report
from laden.model.errors import BadInput
from laden.table import Table
from laden.views.wording import gain_text


def _turn(number: int | None, back: bool) -> None:
    before = _report(table := open_table())
    what = table.undo(number) if back else table.redo(number)
    verb = ("Would undo" if back else "Would redo") if given("dry_run") else ("Undone" if back else "Redone")
    said = f"{verb}: {what}"
    if after := _report(table):
        change = Change((said,), before or after, after)
        tell(change.view, draw_change(change))
    else:
        tell(lambda: {"said": [said]}, wrapped(said, 0, 2))


def _report(table: Table) -> Report | None:
    with suppress(BadInput):  # a hand edit that broke the file can be undone too
        return table.show()
    return None


@click.command()
@click.argument("number", type=int, required=False)
@trying
@force_option
def undo(number: int | None) -> None:
    """Take back the last change, or one line of the log.

    \b
      laden undo
      laden undo 12
    """
    _turn(number, back=True)


@click.command()
@click.argument("number", type=int, required=False)
@trying
@force_option
def redo(number: int | None) -> None:
    """Make an undone change stand again.

    \b
      laden redo
      laden redo 12
    """
    _turn(number, back=False)


@click.command()
@click.option("-n", "most", type=click.IntRange(1), default=20, show_default=True, help="How many changes.")
@click.option("--show", "number", type=int, metavar="NUMBER", help="Print the party file as it was then.")
@click.option("--money", default="", metavar="OWNER", help="Only what changed their coins, or the party's.")
@looking
def log(most: int, number: int | None, money: str) -> None:
    """List what was changed, when and by whom.

    \b
      laden log
      laden log --money party
      laden log --show 1
    """
    table = open_table()
    if number is not None:
        say_file(table.keeper.version(number))
    elif given("json"):
        say_json(table.log(most, money=money))
    else:
        for version in reversed(table.log(most, money=money)):
            when = time.strftime("%d %b %H:%M", time.localtime(version.time))
            by = f" ({version.who})" if version.who else ""
            state = f"[{version.state}] " if version.state else ""
            gain = f"{gain_text(table.rules, version.money)}  " if version.money else ""
            line = f"{version.id}  {when}  {state}{gain}{version.what}{by}"
            say(*wrapped(line, 0, len(str(version.id)) + 16, dim=version.undone))
