"""A player's edit, undo and log, at two sizes of the party and of the history."""

from bench.measuring import goal, heading, median
from laden import Table, Thing

_GEMS = 300, 3000
_LINES = 500, 5000


def run(options):
    heading("Growth of what a player does: ms at one size, and at ten times that")
    for sizes, unit, measure in ((_GEMS, "gems", _beside_gems), (_LINES, "lines", _in_a_long_history)):
        few, many = map(measure, sizes)
        for name in few:
            what = f"{name}, {sizes[0]:,} and {sizes[1]:,} {unit}"
            goal(f"{what:44}{few[name]:9.1f}{many[name]:9.1f}", many[name] / few[name], "×", most=15)


def _party():
    table = Table.new("dnd5e")
    table.join("Ann", strength=18)
    table.join("Bo", strength=18)
    return table, table.acting("Ann", player=True)


def _milliseconds(call):
    return 1000 * median(call, 5)


def _undoing(table, player):
    """Of a line that the game master has edited after, so that it must be merged."""
    line = player.add("Ann", "torch").line
    table.add("Bo", "candle")
    return _milliseconds(lambda: (player.undo(line), player.redo(line))) / 2


def _beside_gems(count):
    """The gems have one name and each its own price. One has a secret."""
    table, player = _party()
    gems = [Thing("gem", value=10 + number) for number in range(count)]
    table.add("ground", Thing("gem", value=5, secret="glass"), *gems)
    return {
        "an edit beside them": _milliseconds(lambda: player.add("Ann", "candle")),
        "an edit among them": _milliseconds(lambda: player.add("ground", "candle")),
        "an undo": _undoing(table, player),
    }


def _in_a_long_history(count):
    """One line in twenty disguises a thing that the line before it named."""
    table, player = _party()
    for number in range(count // 20):
        table.add("Bo", Thing(f"relic {number}", weight=0))
        table.mark("Bo", f"relic {number}", seen_as="pebble")
        table.remove("Bo", f"relic {number}")
        for turn in range(17):
            (player if turn % 2 else table).add("Ann", Thing("cp"))
    return {
        "their log": _milliseconds(lambda: player.log(50)),
        "their whole log": _milliseconds(lambda: player.log(count)),
        "an edit": _milliseconds(lambda: player.add("Ann", "candle")),
        "an undo": _undoing(table, player),
    }
