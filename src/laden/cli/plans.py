"""Commands that ask the planner."""

from typing import Any

import click

from laden.cli.answers import asking
from laden.cli.options import from_option, single_option, source_option, up_to_option, who
from laden.planner.questions.kinds import Balance, Lighten, Loot, Question, Rescue

_pace_option = click.option("--pace", metavar="N", help="The slowest speed allowed.")


@click.group()
@click.option("-f", "--file", metavar="FILE", help="The party file.")
@click.pass_context
def plan(ctx: click.Context, file: str | None) -> None:
    """Work out who should carry what, and what to leave.

    \b
      laden plan loot
      laden plan rescue Madros --apply
    """
    if file:
        ctx.default_map = {name: {"file": file} for name in plan.commands}


@plan.command()
@from_option("Also take all that lies there.")
@up_to_option
@_pace_option
@asking
def balance(source: str | None, up_to: str | None, pace: str | None) -> Question:
    """Spread the load. Everyone keeps their kit.

    \b
      laden plan balance
      laden plan balance --from ground --apply
    """
    return Balance(source, up_to, pace)


@plan.command()
@up_to_option
@_pace_option
@source_option
@click.option("--repack", is_flag=True, help="People's own things may move too; never their kit.")
@click.option("--ditch", is_flag=True, help="As --repack, and they may be left for better; never supplies.")
@click.option("--take", multiple=True, metavar="ITEM", help="This must come.")
@click.option("--leave", multiple=True, metavar="ITEM", help="This must not.")
@asking
def loot(**asked: Any) -> Question:
    """Take the most treasure. With no tier, compare them all.

    \b
      laden plan loot
      laden plan loot --up-to encumbered --apply
      laden plan loot --repack --take tapestry --leave cp
    """
    return Loot(**asked)


@plan.command()
@who()
@click.option("--to", metavar="TIER", help="The tier to reach; default one lighter.")
@asking
def lighten(who: str, to: str | None) -> Question:
    """Get someone down a tier, losing as little as can be.

    \b
      laden plan lighten Pyros
    """
    return Lighten(who, to)


@plan.command()
@who("whom")
@single_option("--by", "by", "WHO", "Who must carry them alone. To name several, use laden share.")
@up_to_option
@click.option("--body", metavar="W", help="What they weigh without gear, if the game does not say.")
@asking
def rescue(whom: str, by: str | None, up_to: str | None, body: str | None) -> Question:
    """Find who carries the fallen, and what is left behind.

    \b
      laden plan rescue Madros
      laden plan rescue Madros --by Pyros --apply
    """
    return Rescue(whom, by, up_to, body)
