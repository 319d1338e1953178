"""What a number is that stands after a name with no unit: `arrows (20)`, `bow (1)`, `3 gems (50)`.

After a name with no other count it is the count, except that in a game whose weights are bare numbers too,
it could be the weight of one thing. After a name that has a count, it is asked about.
"""

from itertools import pairwise

from laden.model.amounts import shown
from laden.model.errors import quoted
from laden.reader.doubts import SKIP, Doubts
from laden.reader.finds import Find
from laden.reader.likeness import Names
from laden.reader.mentions import Mentions
from laden.reader.phrases import Figure
from laden.rules.names import is_plural

_ALL_OF_THEM = "numbers after names"


def settle_bare_numbers(mentions: Mentions, doubts: Doubts) -> None:
    """One question does for all the numbers that could be counts or weights, since a list has one style."""
    taken = [find for find in mentions.finds if find.taken]
    either = [find for find in taken if _could_be_rating(find, mentions.names)]
    if either and _are_weights(either, doubts):
        for find in either:
            if not (_is_books(find) or doubts.answer("weight", find.name)):
                mentions.give(find, Figure("weight", find.number, [], "each"))
            find.count = None
    for find, after in pairwise(mentions.finds):
        if find.taken and find.name and after.count and _is_stray(after) and after.group is find.group:
            find.spare, find.end = Figure("weight", after.number, [after.count]), after.end
    for find in taken:
        if find.spare:
            _ask_about_spare(mentions, doubts, find, find.spare)


def _could_be_rating(find: Find, names: Names) -> bool:
    if not (names.has_bare_weights or (names.has_ratings and _is_books(find))):
        return False
    if find.phrase.times or "weight" in find.figures or not find.count or find.count.is_unsure:
        return False
    is_one = not is_plural(find.name) or find.number == 0
    return find.count_is_last and is_one and not find.is_coin


def _is_stray(find: Find) -> bool:
    """The 50 of `3 gems, 50`."""
    is_alone = not (find.name or find.has_figure or find.measure or find.dropped)
    return is_alone and find.group.is_list and bool(find.count and not find.count.is_unsure)


def _is_books(find: Find) -> bool:
    return bool(find.match and find.match.item.weight == find.number)


def _are_weights(finds: list[Find], doubts: Doubts) -> bool:
    """Nobody lists none of a thing, or happens to have as many as the book rates it at."""
    example = next((find for find in finds if not (_is_books(find) and find.number == 1)), None)
    if example is None:
        return True
    if any(find.number == 0 or (find.number != 1 and _is_books(find)) for find in finds):
        doubts.assume(f"A number after a name, as in {quoted(example.text)}, is taken as its weight.")
        return True
    question = f"Is a number after a name, as in {quoted(example.text)}, its weight or a count?"
    return doubts.choose(_ALL_OF_THEM, question, "weight", "count") != "count"


def _ask_about_spare(mentions: Mentions, doubts: Doubts, find: Find, spare: Figure) -> None:
    usual = find.match.item.weight if find.match else None
    if usual is not None and spare.amount in (usual, usual * find.number):
        return
    kinds = {"weight": "weight", "price": "value"}
    choices = [choice for choice, kind in kinds.items() if kind not in find.figures]
    if not choices:
        mentions.unused.append(spare.words)
        return
    options = "".join(f"a {each}, " for each in choices)
    question = f"In {quoted(find.text)}, is {shown(spare.amount)} {options}or a number to skip?"
    choice = doubts.choose(find.text, question, *choices, SKIP)
    if choice in choices:
        spare.kind = "weight" if choice == "weight" else "value"
        mentions.give(find, spare)
