"""Reading a text: the things in it, what was assumed, what was skipped, and what must be asked."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from laden.model import maxima
from laden.model.amounts import Amount
from laden.model.errors import BadInput, quoted
from laden.model.party import Thing
from laden.reader import prices
from laden.reader.doubts import SKIP, Doubts
from laden.reader.english import CLASSES
from laden.reader.layout import Passage, passages
from laden.reader.likeness import Names
from laden.reader.mentions import REMEMBERED, Mentions
from laden.reader.omissions import ask_about_omissions
from laden.reader.outline import Sum, read_passages
from laden.reader.phrases import Figure, worth_of
from laden.reader.ratings import settle_bare_numbers
from laden.reader.reading import Reading
from laden.reader.things import Maker
from laden.reader.tokens import Token
from laden.reader.treasure import choose

_LONGEST_QUOTE = 400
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
    ask_about_omissions(mentions, doubts, typed)
    settle_bare_numbers(mentions, doubts)
    maker = Maker(names, doubts, weight, typed)
    unplaced = [each for each in sums if not mentions.is_placed(each.money)]
    coins = [
        coin for each in unplaced if _is_coins(mentions, doubts, each) for coin in maker.coins(each.money)
    ]
    things = (*maker.things(mentions.finds), *coins)
    return Reading(
        things, tuple(doubts.assumed), tuple(_skipped(mentions, parts)), tuple(doubts.queries.values())
    )


def read_things(
    things: Iterable[str | Thing], names: Names, answers: Mapping[str, str], weight: Amount | None
) -> Reading:
    """Lists that someone typed, and things that a program spelled out. Those are only asked their weight."""
    doubts = Doubts(answers)
    maker = Maker(names, doubts, weight, typed=True)
    readings = [
        read(each, names, answers, weight=weight, typed=True)
        if isinstance(each, str)
        else Reading(maker.spelled_out(each))
        for each in things
    ]
    return Reading.of_all([*readings, Reading((), tuple(doubts.assumed), (), tuple(doubts.queries.values()))])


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
    return (
        Thing(counted[1] or counted[5], int(counted[2] or counted[3] or counted[4]))
        if counted
        else Thing(text)
    )


# What is left


def _is_coins(mentions: Mentions, doubts: Doubts, unplaced: Sum) -> bool:
    """Asks what a sum is that no rule placed, unless it only adds up what came before."""
    passage, money, position = unplaced
    worth = worth_of(money, mentions.rules)
    before = mentions.finds[max(0, position - prices.LONGEST_TOTAL) : position]
    is_called_total = re.search(
        "(?i)total|in all|=|value", passage.text[max(0, money.start - 20) : money.end + 10]
    )
    whole = mentions.totals.get(id(money), worth if is_called_total else None)
    if prices.adds_up(whole, [find for find in before if find.taken], mentions.rules):
        return False
    near = next((find.meant for find in before[: -REMEMBERED - 1 : -1] if find.name and find.is_main), None)
    if near and (
        worth is None or near.is_scenery or near.is_hoard or near.dropped or "value" in near.figures
    ):
        near = None
    about = _around(passage.text, money)
    question = f"What is {passage.text[money.start : money.end]} in {quoted(about)}: coins that are there"
    question += f", the price of {quoted(near.name)}, or one to skip?" if near else ", or one to skip?"
    choice = doubts.choose(about, question, "coins", *["price"] * bool(near), SKIP)
    if choice == "price" and near and worth is not None:
        near.taken = mentions.give(near, Figure("value", worth, [money]))
    return choice == "coins"


def _around(text: str, token: Token) -> str:
    """A token with a few whole words on either side."""
    start, end = max(0, token.start - 40), token.end + 15
    before, after = text[start : token.start], text[token.end : end]
    before = before.partition(" ")[2] if start else before
    after = after.rpartition(" ")[0] if end < len(text) else after
    return before + text[token.start : token.end] + after


def _skipped(mentions: Mentions, parts: list[Passage]) -> Iterator[str]:
    """Each stretch of the text that gave nothing, unless it has only small words."""
    used = defaultdict(list)
    for find in mentions.finds:
        if find.taken or (find.meant.taken and (not find.phrase.words or find.name == find.meant.name)):
            used[id(find.passage)].append((find.start, find.end))
    for passage, start, end in mentions.used:
        used[id(passage)].append((start, end))
    yield from mentions.unused
    for passage in parts:
        for words in _gaps(passage.text, used[id(passage)]):
            if any(word not in CLASSES for word in re.findall(r"\w+", words.casefold())):
                yield words


def _gaps(text: str, used: Iterable[tuple[int, int]]) -> Iterator[str]:
    done = 0
    for start, end in [*sorted(used), (len(text), len(text))]:
        if start > done:
            yield re.sub(r"^(?:and |[\s,;:.)])+|(?: and|[\s,;:(])+$", "", text[done:start][:_LONGEST_QUOTE])
        done = max(done, end)
