"""The parts of an aside that change its host: a mark, a weight, a measure, a count or more of the name."""

from laden.reader import english, nouns
from laden.reader.english import Kind
from laden.reader.finds import Aside, Find, Mark, Role
from laden.reader.mentions import Mentions
from laden.reader.phrases import Figure
from laden.rules.names import singular

_MARKS = {"pinned": Mark.PINNED, "empty": Mark.EMPTY, **dict.fromkeys(english.IN_USE, Mark.WORN)}


def amend(mentions: Mentions, aside: Aside, find: Find) -> bool:
    """Changes the host by one find of its aside, and says whether that explains the find."""
    host, word, phrase, units = aside.host, find.name.casefold(), find.phrase, mentions.rules.units
    if phrase.times and find.figures and not (phrase.words or phrase.before or host.count):
        host.count = find.count  # `gems (x4, worth 40 gp in all)`
        mentions.hand_over(find, host)
        return True
    if find.group.role is Role.CONTENTS and phrase.words and not find.group.owner:
        return False  # `(holding 2 flasks)`
    if find.has_figure:
        return find.is_piece and "value" not in find.figures  # `ink (1 ounce bottle)`
    if find.group.role is Role.CONTENTS and not phrase.words and find.group.owner:  # `bag of 20`
        find.group.owner.dropped = True
    if owner := mentions.names.owner_of(word):
        host.owner = owner
    elif word in _MARKS:
        host.marks.add(_MARKS[word])
    elif word in units and not find.count:
        mentions.give(host, Figure("weight", units[word], [], "each"))
    elif find.measure and not (word and (find.match or host.is_container)):
        host.measure = host.measure or find.measure
        _rename(mentions, aside, find)
    elif find.count and find.count.kind is Kind.NUMBER and (not phrase.words or _is_unit(find, host)):
        return _count(mentions, aside, find)
    else:
        return _rename(mentions, aside, find) or _is_unit(find, host) or find.dropped
    return True


def _is_unit(find: Find, host: Find) -> bool:
    """`oil (3 flasks)` and `silk (2 bolts)`, but not `purse (3 vials)`."""
    is_cloth = host.head in nouns.STUFFS and singular(find.name.casefold()) == "bolt"
    return is_cloth or (find.is_piece and not (host.is_container and find.match))


def _count(mentions: Mentions, aside: Aside, find: Find) -> bool:
    """`Arrows (20)`. With a count of its own, as in `2 caltrops (20)`, it says how many are in a bag."""
    host = aside.host
    is_multiplied = find.phrase.times and host.number == 1
    is_counted = (host.count or host.phrase.det is Kind.A) and not is_multiplied
    is_bagged = host.match and host.match.item.sold_in
    may_be_rating = mentions.names.has_bare_weights and not (find.phrase.words or find.phrase.times)
    if is_counted and (host.number != find.number or may_be_rating) and not is_bagged:
        if find.count and aside.is_only_a_number:
            host.spare = Figure("weight", find.number, [find.count], find.phrase.spread)
        return aside.is_only_a_number
    if not is_counted:
        host.count = find.count
    host.phrase.times |= find.phrase.times or _is_unit(find, host)
    for figure in host.phrase.before:  # `10 gp gems (4)`
        figure.spread = "each"
    return True


def _rename(mentions: Mentions, aside: Aside, find: Find) -> bool:
    """`rope (silk)`, `sword (+1)`, `silvered weapon (spear)`, `a gem (an opal)`, `blade (+1 sword)`."""
    host, word, names = aside.host, find.name.casefold(), mentions.names
    if not word or find.count or find.group.role is not Role.SUBJECT:
        return False
    if host.is_container and host.is_listed and find.is_listed:
        return False  # `pouch (belt)` is how a pouch with a belt in it is printed
    adjectives = host.name.rpartition(" ")[0] if host.head in nouns.GENERIC else host.name
    qualified = names.match(f"{adjectives} {find.name}")
    if find.match and qualified and qualified.qualities and names.is_quality(adjectives):
        mentions.rename(host, f"{adjectives} {find.name}")
    elif names.knows(f"{host.name} {find.name}") and Kind.AND not in find.phrase.kinds:
        mentions.rename(host, f"{host.name} {find.name}")
    elif word[0] == "+" and names.is_quality(word):
        mentions.rename(host, host.name if word in host.name else f"{word} {host.name}")
    elif find is aside.inner[0] and _is_truer_name(mentions, find, host):
        if find.is_magic and " " in host.name:
            host.notes.append(host.name)
        mentions.identify(host, find)
    else:
        return False
    return True


def _is_truer_name(mentions: Mentions, find: Find, host: Find) -> bool:
    if not find.match or host.is_many or host.is_magic or host.is_container:
        return False
    is_one_of_sort = find.is_like(host) and mentions.names.knows(host.head)
    return is_one_of_sort or (find.is_magic and (find.is_listed or " " in find.name))
