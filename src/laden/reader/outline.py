"""How passages bear on each other.

1. A list under a container is its contents; under any other thing, more about it.
2. A heading names no thing. Nor does a line that the lines after it spell out, or that only gives their sort.
"""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from laden.reader import prices
from laden.reader.english import Kind
from laden.reader.finds import Find, Mark
from laden.reader.layout import Passage
from laden.reader.lexer import tokens
from laden.reader.mentions import Mentions
from laden.reader.sentences import read_sentence
from laden.reader.tokens import Token, every_token


class Sum(NamedTuple):
    """A sum of money, and how many finds come before it."""

    passage: Passage
    money: Token
    position: int


def read_passages(mentions: Mentions, passages: list[Passage], typed: bool) -> list[Sum]:
    """Puts every find in `mentions`, and returns every sum of money."""
    sums: list[Sum] = []
    above: list[Find] = []
    lines: list[list[Find]] = []
    for passage in (each for each in passages if not each.struck_out):
        first = len(mentions.finds)
        sums += _read_passage(mentions, passage)
        mains = [
            find for find in mentions.finds[first:] if find.is_main and not (find.dropped or find.inside)
        ]
        while above and above[-1].passage.depth >= passage.depth:
            above.pop()
        if above and mains:
            _nest(mentions, above[-1], mains)
        if passage.heading:
            for find in mains:
                find.dropped = not (find.phrase.money or (find.figures and not find.is_many))
        elif mains:
            above += mains * (len(mains) == 1)
            lines.append(mains)
    for index, line in enumerate(lines[:-1] if not typed else ()):
        if len(line) == 1:
            _spell_out(mentions, line[0], lines[index + 1 : index + prices.LONGEST_TOTAL])
    return sums


def _read_passage(mentions: Mentions, passage: Passage) -> Iterator[Sum]:
    finds, first = mentions.finds, len(mentions.finds)
    for sentence, has_stop in _sentences(tokens(passage.text, mentions.names)):
        position = len(finds)
        # The first sentence of a list's line is a list, even with a full stop.
        read_sentence(mentions, passage, sentence, has_stop and not (passage.depth and position == first))
        for money in (token for token in every_token(sentence) if token.kind is Kind.MONEY):
            while position < len(finds) and finds[position].start < money.start:
                position += 1
            yield Sum(passage, money, position)


def _sentences(stream: list[Token]) -> Iterator[tuple[list[Token], bool]]:
    """Each sentence, and whether a full stop ends it."""
    sentence: list[Token] = []
    for token in stream:
        if token.kind is not Kind.STOP:
            sentence.append(token)
        elif sentence:
            yield sentence, True
            sentence = []
    if sentence:
        yield sentence, False


def _nest(mentions: Mentions, parent: Find, children: list[Find]) -> None:
    if parent.phrase.money or parent.group.clause.verb:
        return
    if parent.is_container and not (parent.is_many or parent.is_definite):
        for child in children:
            child.inside = parent
    elif not (parent.figures or parent.count) and (parent.is_many or not parent.match):
        if any(child.match or child.has_figure or child.count for child in children):
            mentions.drop(parent)
    elif parent.passage.depth:
        for child in children:
            if parent.is_many and parent.count and child.figures:
                child.part_of = parent
            elif not (child.is_listed or (child.is_counted and child.match)):
                child.marks.add(Mark.DESCRIPTION)


def _spell_out(mentions: Mentions, head: Find, lines: list[list[Find]]) -> None:
    """`Gems` above a ruby; `447 gp in coin:` above the coins; `4 gems (10 gp each):` above their names."""
    first = lines[0][0]
    is_of_sort = first.is_like(head)
    if is_of_sort and head.is_many and head.phrase.is_bare and not (head.count or head.figures):
        mentions.drop(head)
    if not (head.passage.text.endswith(":") or first.passage.depth > head.passage.depth):
        return
    parts = [find for line in lines for find in line if find.passage.depth >= first.passage.depth]
    worth = prices.stated_worth(head, mentions.rules)
    worths = list(accumulate(prices.stated_worth(find, mentions.rules) for find in parts))
    counts = list(accumulate(find.number for find in parts))
    if worth and worth in worths[1:] and not head.is_container:
        mentions.drop(head)
    elif is_of_sort and head.count and head.number in counts:
        for find in parts[: counts.index(head.number) + 1]:
            find.part_of = head
            find.marks.discard(Mark.DESCRIPTION)
