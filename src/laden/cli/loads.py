"""Commands for loads too big for a pack: people, shared loads and vehicles."""

import click

from laden.cli.options import (
    completing,
    editing,
    force_option,
    held_names,
    open_table,
    pairs,
    source_option,
    tell_change,
    trying,
    up_to_option,
    who,
)
from laden.edits.change import Change
from laden.table import Table


@click.command()
@who()
@who("whom")
@click.option("--body", metavar="W", help="What they weigh without gear, if the game does not say.")
@editing
def carry(table: Table, who: str, whom: str, body: str | None) -> Change:
    """Have someone carry a friend, or a mount take a rider.

    \b
      laden carry Pyros Madros
      laden carry Guntra Zenith --body 12
    """
    return table.carry(who, whom, body=body)


@click.command("put-down")
@who("whom")
@editing
def put_down(table: Table, whom: str) -> Change:
    """Put down a person or a shared load.

    \b
      laden put-down Madros
      laden put-down cart
    """
    return table.put_down(whom)


@click.command()
@click.argument("item", shell_complete=completing(held_names))
@who("names", nargs=-1, required=True, metavar="NAME[=SHARE]...")
@source_option
@up_to_option
@click.option(
    "--apply", is_flag=True, help="With no figures: lift it so. Otherwise the split is only proposed."
)
@trying
@force_option
def share(item: str, names: tuple[str, ...], source: str, up_to: str | None, apply: bool) -> None:
    """Lift a thing or a person together. With no figures, plan how.

    \b
      laden share cart Zenith=25 Barissador=15
      laden share cart Zenith Barissador --apply
    """
    if any("=" in name for name in names):
        tell_change(open_table().share(item, pairs(names, "NAME=SHARE"), source=source))
    else:
        from laden.cli.answers import answer
        from laden.planner.questions.lift import Lift

        answer(Lift(item, names, source, up_to), apply)


@click.command()
@who("vehicle")
@who("team", nargs=-1, required=True, metavar="ANIMAL...")
@editing
def hitch(table: Table, vehicle: str, team: tuple[str, ...]) -> Change:
    """Say who pulls a vehicle.

    \b
      laden hitch Cart Mule
    """
    return table.hitch(vehicle, *team)


@click.command()
@who("vehicle")
@editing
def unhitch(table: Table, vehicle: str) -> Change:
    """Park a vehicle.

    \b
      laden unhitch Cart
    """
    return table.hitch(vehicle)
