"""The command that divides the party's coins."""

import click

from laden.cli.answers import asking
from laden.cli.options import from_option, pairs, up_to_option, who
from laden.planner.questions.split import Split


@click.command()
@who("names", nargs=-1, metavar="[NAME[=SHARES]]...")
@from_option("Only the coins that lie there.")
@up_to_option
@asking
def split(names: tuple[str, ...], source: str | None, up_to: str | None) -> Split:
    """Divide the party's coins into shares.

    \b
      laden split
      laden split Chiron=0.5
      laden split Pyros=2 Madros=2 Chiron=1 --apply
    """
    shares = pairs((name for name in names if "=" in name), "NAME=SHARES")
    return Split(tuple(name for name in names if "=" not in name), source, up_to, dict(shares))
