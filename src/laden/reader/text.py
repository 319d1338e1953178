"""Reading a text: the things in it, what was assumed, what was skipped, and what must be asked."""

import re
from collections.abc import Iterable, Mapping

from laden.model import maxima
from laden.model.amounts import Amount
from laden.model.errors import BadInput
from laden.model.party import Thing
from laden.reader import coins, weights
from laden.reader.doubts import Doubts
from laden.reader.layout import Passage, passages
from laden.reader.likeness import Names
from laden.reader.mentions import Mentions
from laden.reader.omissions import ask_about_things, ask_if_coins, skipped
from laden.reader.outline import read_passages
from laden.reader.ratings import settle_bare_numbers
from laden.reader.reading import Reading
from laden.reader.things import things_of
from laden.reader.treasure import choose

_PASTED = re.compile(r"\n|^[^\"]*~~[^\"]*~~")
"""Nobody types several lines, or strikes things out, on an add line."""
_ONLY_A_NAME = re.compile(r"(?i)(?!(?:an?|the|some) )[^\W\d]+(?: (?!of |x )[^\W\d]+)*(?: \d+)?")


def read(
    text: str,
    names: Names,
    answers: Mapping[str, str] | None = None,
    *,
    weight: Amount | None = None,
    typed: bool = False,
) -> Reading:
    """Every sum of money in the text is placed or asked about. Raises BadInput only past a limit.

    `answers` are by each query's key; `weight` is for things that are like nothing. Text that was `typed` as
    a list of things has no Markdown, and no scenery.
    """
    if len(text) > maxima.TEXT_LENGTH or text.count("\n") > 2 * maxima.ENTRIES:
        raise BadInput(
            f"A text may have at most {maxima.TEXT_LENGTH:,} characters and {maxima.ENTRIES:,} things."
        )
    lines = (Passage(" ".join(line.split())) for line in text.splitlines())
    parts = list(lines if typed else passages(text))
    mentions, doubts = Mentions(names), Doubts(answers or {})
    sums = read_passages(mentions, parts, typed)
    choose(mentions, typed)
    ask_about_things(mentions, doubts, typed)
    settle_bare_numbers(mentions, doubts)
    unplaced = [each for each in sums if not mentions.is_placed(each.money)]
    loose = [each.money for each in unplaced if ask_if_coins(mentions, doubts, each)]
    things = things_of(mentions.finds, names, doubts, weight, typed)
    things += (coin for money in loose for coin in coins.of_sum(money, names.rules, doubts))
    return doubts.reading(things, skipped(mentions, parts))


def read_things(
    things: Iterable[str | Thing], names: Names, answers: Mapping[str, str], weight: Amount | None
) -> Reading:
    """Lists that someone typed, and things that a program spelled out. Those are only asked their weight."""
    doubts = Doubts(answers)
    readings = [
        read(each, names, answers, weight=weight, typed=not _PASTED.search(each.strip()))
        if isinstance(each, str)
        else Reading(tuple(weights.spelled_out(each, names, doubts, weight)))
        for each in things
    ]
    return Reading.of_all([*readings, doubts.reading()])


def read_cell(text: str, names: Names, is_counted: bool = False) -> Thing:
    """The one thing that a spreadsheet's cell names. What reads as no single thing is a name as it stands.

    If the row `is_counted` elsewhere, a figure at the end of a name is part of the name.
    """
    if listed := names.rules.find(text):
        return Thing(listed)
    if is_counted and _ONLY_A_NAME.fullmatch(text):
        match = names.match(text)
        return match.thing if match else Thing(text)
    reading = read(text, names, typed=True)
    is_clear = not reading.skipped and all(query.kind == "weight" for query in reading.queries)
    if is_clear and len(reading.things) == 1:
        return reading.things[0]
    counted = re.fullmatch(r"(.+?) (?:\((\d{1,6})\)|[x×] ?(\d{1,6}))|(\d{1,6}) ?[x×] (.+)", text)
    if not counted:
        return Thing(text)
    return Thing(counted[1] or counted[5], int(counted[2] or counted[3] or counted[4]))
