"""Which finds are treasure, and which only set the scene.

1. Money is, unless it is paid, offered or one of two choices.
2. So is whatever has a price or a weight, and any magic thing that is first named.
3. In a list, so is every line.
4. In prose, so is what is carried, held or found, and what lies somewhere.
"""

from laden.reader import english, nouns, prices
from laden.reader.english import Kind
from laden.reader.finds import Find, Mark, Role
from laden.reader.mentions import Mentions
from laden.reader.phrases import as_figure

_LONGEST_BARE_NAME = 4


def choose(mentions: Mentions, typed: bool) -> None:
    """Sets each find's `taken`. What was `typed` as a list of things has no scenery in it."""
    live = [find for find in mentions.finds if not (find.dropped or find.phrase.det is Kind.NO)]
    for find in live:
        if (owner := find.group.owner) and find.is_main and find.group.verb is Kind.HAS:
            find.inside = find.inside or owner.meant
            owner.marks.add(Mark.HOLDS)
    for find in reversed(live):  # contents come after their container
        is_precious = find.is_counted and (find.is_magic or find.is_treasure)
        if find.has_figure or is_precious or Mark.HOLDS_TREASURE in find.marks:
            find.group.has_treasure = True
            if find.inside:
                find.inside.marks.add(Mark.HOLDS_TREASURE)
        find.group.has_listed |= bool(find.match and not find.is_scenery and not find.is_definite)
    taken: list[Find] = []
    magic = set[str]()
    for find in live:
        if _is_total(mentions, find, taken) or (not typed and _prices_the_line(mentions, find)):
            mentions.drop(find)
            continue
        is_new_magic = _is_magic_there(find) and find.name.casefold() not in magic
        if not (_is_coins(find) if find.phrase.money else _is_thing(find, typed) or is_new_magic):
            continue
        if _is_doubtful(find, typed):
            find.marks.add(Mark.DOUBTFUL)
        else:
            mentions.take(find)
            taken.append(find)
            magic.add(find.name.casefold())


# Money


def _is_total(mentions: Mentions, find: Find, taken: list[Find]) -> bool:
    """`hoard total 331 gp`, after what comes to that."""
    if not (find.is_hoard and "value" in find.figures and not find.phrase.before):
        return False
    return prices.adds_up(find.figures["value"].amount, taken[-prices.LONGEST_TOTAL :], mentions.rules)


def _prices_the_line(mentions: Mentions, find: Find) -> bool:
    """`Silver armlet, 135 gp.` is one thing, where that is a whole sentence or a line of a list."""
    group, money, first = find.group, find.phrase.money, find.group.members[0]
    is_whole = group.role is Role.SUBJECT and not group.clause.verb
    is_whole = is_whole and bool(group.clause.is_prose or find.passage.depth)
    if not (money and is_whole and len(group.members) == 2 and find.phrase.kinds == [Kind.COMMA]):
        return False
    if not (first.taken and first.phrase.is_bare) or first.has_figure or first.is_container:
        return False
    figure = as_figure(money, mentions.rules)
    if figure:
        figure.stated, first.end = False, find.end
    return bool(figure and mentions.give(first, figure))


def _is_coins(find: Find) -> bool:
    group, subject = find.group, find.group.owner
    if find.is_paid or Kind.OR in find.phrase.kinds:
        return False
    if find.is_definite and group.role is Role.SUBJECT and group.clause.is_prose:
        return False  # `the 400 gp that it held was stolen`
    if len(group.members) > 1:
        return True
    if not group.is_main:
        return group.link not in ("to", "by", "as", "like") and not _is_goods(subject)
    if group.verb is Kind.DOES:
        return bool(subject and (subject.is_container or subject.is_hoard))
    return not (group.verb is Kind.IS and _is_goods(subject))  # `The ring is 50 gp` gives a price


def _is_goods(find: Find | None) -> bool:
    return bool(find and find.meant.match and not (find.meant.is_container or find.meant.is_hoard))


# Things


def _is_doubtful(find: Find, typed: bool) -> bool:
    """The second of two choices; and `The Armoury`, which is more like a title than a line of a list."""
    if find.has_figure:
        return False
    is_title = find.is_definite and find.group.is_list and find.is_main and not (typed or find.passage.depth)
    return Kind.OR in find.phrase.kinds or (is_title and not find.is_magic)


def _is_magic_there(find: Find) -> bool:
    """Wherever it stands in its sentence. `the potion` alone says too little to be a new one."""
    if not (find.match and find.is_magic) or find.refers_to or find.part_of or Mark.DESCRIPTION in find.marks:
        return False
    if find.group.link in english.NOT_THERE or find.group.clause.paying:
        return False
    is_named = bool(find.match.qualities) or (find.match.exact and " " in find.name)
    return is_named or (find.is_counted and find.is_main)


def _is_thing(find: Find, typed: bool) -> bool:
    group, clause = find.group, find.group.clause
    if find.refers_to or not find.name:
        return False
    if find.figures or Mark.IDENTIFIED in find.marks:
        return True
    if find.match and find.match.is_coin and not (typed or find.count):
        return find.name.casefold() == find.match.base.casefold()  # `3d6 each of sp and gp`, but not `gold`
    if find.name.endswith((".", "!", ",")) and not typed:
        return False  # words that someone says
    if find.part_of:
        return bool(find.match and find.name != find.part_of.name)
    if not find.is_main:
        return _is_mentioned_thing(find)
    if typed and (not clause.verb or (find.match and find.count)):
        return not (find.is_hoard and (Mark.HOLDS in find.marks or find.name.casefold() == "items"))
    if _is_only_scenery(find) or _is_only_hoard(find) or clause.paying or Mark.DESCRIPTION in find.marks:
        return False
    if group.role is not Role.SUBJECT:
        return _is_had_thing(find)
    starts_line = find.start == 0 and not (
        clause.is_prose or find.is_definite or Mark.HOLDS_TREASURE in find.marks
    )
    if not clause.verb or (starts_line and find.match):
        return _is_listed_thing(find)
    lies_there = clause.verb is Kind.IS and find.is_counted and not find.is_definite
    return lies_there and (bool(find.match) or (group.has_treasure and len(group.members) > 1))


def _is_only_hoard(find: Find) -> bool:
    """`weapons` and `2 piles of loot` are no things. `2 weapons` are."""
    return find.is_hoard and (not find.count or find.head in nouns.HEAPS or find.holds_something)


def _is_only_scenery(find: Find) -> bool:
    """Bones and chairs are things where they are carried, or are in a list of things."""
    group = find.group
    if not find.is_scenery or (find.is_counted and group.link in english.CARRYING):
        return False
    if find.is_never_a_thing or find.is_definite or find.holds_something:
        return True
    is_line = group.is_list and bool(
        find.is_counted or find.match or find.passage.depth or len(group.members) > 1
    )
    return not (is_line or find.is_among_treasure)


def _is_had_thing(find: Find) -> bool:
    """The object of a verb, or the contents of something."""
    group = find.group
    subject = group.owner if group.role is Role.OBJECT else None
    is_in_haul = len(group.members) > 1 and (group.has_treasure or group.has_listed)
    if group.link in english.NOT_THERE:
        return False
    if group.is_list and not group.link and not find.is_rule:
        return True  # `pack (rope, 3 torches)`
    if find.is_proper and group.verb is not Kind.DOES and (find.match or find.is_counted):
        return True
    says_what_it_is = group.verb is Kind.IS and subject and not _is_a_place(subject)
    if group.verb is Kind.DOES or says_what_it_is:
        return is_in_haul and group.has_treasure and bool(find.match) and find.is_counted
    if find.is_definite:
        is_own = bool(find.match) and find.text.casefold().startswith(("his ", "her ", "their "))
        return is_in_haul and (is_own or (group.has_treasure and find is not group.members[0]))
    is_a_name = find.is_counted or find.is_many or " " in find.name
    if find.match or Mark.CITED in find.marks or (is_in_haul and is_a_name):
        return True
    only_holds = Mark.HOLDS_TREASURE in find.marks and not group.has_listed
    is_there = group.link not in english.VAGUE_VERBS and group.link in english.CLASSES
    return (find.is_counted or find.phrase.det is Kind.SOME) and is_there and not only_holds


def _is_a_place(find: Find) -> bool:
    return find.is_hoard or (find.is_scenery and find.head not in nouns.PEOPLE)


def _is_listed_thing(find: Find) -> bool:
    """In a line or a sentence with no verb that we know."""
    group, words = find.group, find.phrase.words
    if find.match:
        return not (group.clause.is_prose and find.is_definite)
    if find.only_qualifies:
        return find.is_counted
    if not group.clause.is_prose:
        return len(words) <= 2 * _LONGEST_BARE_NAME
    is_short = len(words) <= _LONGEST_BARE_NAME and not find.is_definite
    stands_alone = find.is_counted and Mark.HAS_PLACE not in find.marks
    return is_short and (group.has_treasure or group.has_listed or stands_alone)


def _is_mentioned_thing(find: Find) -> bool:
    """A detail or a place: `in a sack`, `a skeleton with a ruby`, `a sling with 10 bullets`."""
    group, owner = find.group, find.group.owner
    is_counted = find.is_counted or (group.is_list and find.phrase.is_bare and group.role is Role.PLACE)
    if not (find.match and is_counted and owner) or group.clause.paying or find.is_scenery:
        return False
    if group.role is Role.PLACE:
        is_around_it = (
            find.is_container and group.link in ("in", "inside") and (find.is_magic or group.is_list)
        )
        if is_around_it:
            owner.inside = owner.inside or find
        return is_around_it
    if group.link != "with":
        return False
    if owner.taken or owner.match:
        return bool(find.count) and find.is_many and not find.is_treasure
    return find.is_treasure or group.has_treasure or owner.head in nouns.BODIES
