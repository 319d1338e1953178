"""What no rule took or placed. Whatever could be treasure is asked about, and the rest is said to be skipped.

1. Any sum of money that does not add up what came before it.
2. A line of a list that gave nothing, near one that did; and anything in a list that was typed.
3. Anything with a count, and anything in a list of other treasure.
4. Anything listed or precious that the text brings up, and anything that it says is held or lies somewhere.

The words of the rules are never things. Nor is what only holds or describes treasure.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from laden.model.errors import quoted
from laden.reader import english, nouns, prices
from laden.reader.doubts import SKIP, Doubts
from laden.reader.english import Kind
from laden.reader.finds import Find, Mark, Role
from laden.reader.layout import Passage
from laden.reader.mentions import REMEMBERED, Mentions
from laden.reader.outline import Sum
from laden.reader.phrases import Figure, worth_of
from laden.reader.tokens import Token
from laden.rules.names import is_plural

_LONGEST_QUOTE = 80
_LONGEST_SKIP = 400


def ask_about_things(mentions: Mentions, doubts: Doubts, typed: bool) -> None:
    """Takes each one that the answers say is a thing."""
    heads = {find.head for find in mentions.finds if find.taken}
    unexplained = filter(_is_unexplained, mentions.finds)
    doubtful = [find for find in unexplained if _could_be(find, heads, typed)]
    for find in dict.fromkeys([*doubtful, *_idle_lines(mentions.finds)]):
        about = find.text[:_LONGEST_QUOTE].strip()
        question = f"Is {quoted(about)} a thing that is there, or words to skip?"
        if doubts.choose(about, question, "thing", SKIP) == "thing":
            mentions.take(find)


def _is_unexplained(find: Find) -> bool:
    if find.taken or find.refers_to or find.part_of or not find.name or find.phrase.det is Kind.NO:
        return False
    return find.marks.isdisjoint((Mark.EXPLAINED, Mark.DESCRIPTION))


def _could_be(find: Find, heads: set[str], typed: bool) -> bool:
    """`heads` are the nouns of what was taken."""
    group = find.group
    has_count = _has_count(find)
    if Mark.DOUBTFUL in find.marks:
        return True
    if find.is_hoard or find.is_rule:
        return False
    if find.dropped:
        return has_count and Mark.NOTED in find.marks
    if find.holds_something or group.link in english.NOT_THERE:
        return False
    if find.is_definite:
        return find.head not in heads and find.is_valuable and not find.is_container
    if not find.is_main:
        return _is_beside_the_point(find, has_count)
    is_setting = find.is_scenery and (group.role is Role.SUBJECT or bool(find.around))
    if typed or has_count or (find.is_among_treasure and not is_setting):
        return True
    if Kind.AT in find.phrase.kinds:  # `enough to fill a bottle`
        return False
    if find.is_scenery:
        is_had = group.verb is Kind.HAS or (group.verb is Kind.IS and group.link != "is")
        is_named_alone = not group.clause.verb and Mark.HAS_PLACE not in find.marks
        return not find.is_never_a_thing and (
            group.is_list or (find.is_counted and (is_had or is_named_alone))
        )
    if find.is_container or find.is_coin:
        return False
    lies_there = group.clause.verb is Kind.IS and Mark.HAS_PLACE in find.marks
    return bool(find.match and (find.is_counted or find.is_many)) or (
        find.is_counted and (find.is_fine or lies_there)
    )


def _has_count(find: Find) -> bool:
    is_number = bool(find.count and find.count.kind is Kind.NUMBER and find.count.doubt != "range")
    return is_number and is_plural(find.name) and not (find.is_piece or find.is_never_a_thing)


def _is_beside_the_point(find: Find, has_count: bool) -> bool:
    """`next to a longsword` and `a corpse with 3 furs` could be things. `a cup with 3 handles` has none."""
    group = find.group
    if find.is_scenery or find.is_container or not find.is_counted:
        return False
    if group.role is Role.PLACE:
        return group.link in english.BESIDE and bool(find.match or has_count)
    if group.owner and group.owner.meant.taken:
        return False
    return has_count or find.is_valuable or (bool(find.match) and group.link == "with")


def _idle_lines(finds: list[Find]) -> Iterator[Find]:
    """What each line starts with, that gave nothing although a line beside it did."""
    lines = [list(line) for _, line in groupby(finds, lambda find: id(find.passage))]
    gave = [any(find.taken for find in line) for line in lines]
    for index, line in enumerate(lines):
        first, passage = line[0], line[0].passage
        is_title = passage.heading or passage.text.endswith(":")
        is_in_list = (passage.depth or first.group.is_list) and any(gave[max(0, index - 2) : index + 3])
        if gave[index] or is_title or not is_in_list or any(find.phrase.money for find in line):
            continue
        if _is_unexplained(first) and first.group.role is Role.SUBJECT and not _is_remark(line):
            yield first


def _is_remark(line: list[Find]) -> bool:
    """`Bloodstained`, `Loot`, `200 XP`, `Ogre: 120 XP`; but `- Blood money` may be a thing."""
    first = line[0]
    is_a_name = " " in first.name and first.passage.depth and first.group.is_list and not first.dropped
    if first.is_hoard or first.is_rule:
        return not is_a_name or first.head in nouns.HEAPS or any(map(str.isdigit, first.text))
    return first.only_qualifies or (first.is_never_a_thing and line[-1].is_rule)


# Money


def ask_if_coins(mentions: Mentions, doubts: Doubts, unplaced: Sum) -> bool:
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
    if worth is None or (near and not _could_be_priced(near)):
        near = None
    about = _around(passage.text, money)
    question = f"What is {passage.text[money.start : money.end]} in {quoted(about)}: coins that are there"
    question += f", the price of {quoted(near.name)}, or one to skip?" if near else ", or one to skip?"
    choice = doubts.choose(about, question, "coins", *["price"] * bool(near), SKIP)
    if choice == "price" and near and worth is not None:
        near.taken = mentions.give(near, Figure("value", worth, [money]))
    return choice == "coins"


def _could_be_priced(find: Find) -> bool:
    return not (find.is_scenery or find.is_hoard or find.dropped or "value" in find.figures)


def _around(text: str, token: Token) -> str:
    """A token with a few whole words on either side."""
    start, end = max(0, token.start - 40), token.end + 15
    before, after = text[start : token.start], text[token.end : end]
    before = before.partition(" ")[2] if start else before
    after = after.rpartition(" ")[0] if end < len(text) else after
    return before + text[token.start : token.end] + after


# Words


def skipped(mentions: Mentions, parts: list[Passage]) -> Iterator[str]:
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
            if any(word not in english.CLASSES for word in re.findall(r"\w+", words.casefold())):
                yield words


def _gaps(text: str, used: Iterable[tuple[int, int]]) -> Iterator[str]:
    done = 0
    for start, end in [*sorted(used), (len(text), len(text))]:
        if start > done:
            yield re.sub(r"^(?:and |[\s,;:.)])+|(?: and|[\s,;:(])+$", "", text[done:start][:_LONGEST_SKIP])
        done = max(done, end)
