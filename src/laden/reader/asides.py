"""What an aside says of the phrase before it, its host. The first of these that fits is taken.

1. The host is gone, or some of it is.
2. After money, it is the same money again.
3. The host is one of the `headings`, and the aside is more of the list.
4. It gives `amendments`: a count, a measure or a truer name. What is left of it is a container's
   contents, or else one of the `descriptions`: a price and a note.
"""

from laden.model.amounts import total
from laden.reader import amendments, descriptions, english, headings, nouns, prices
from laden.reader.english import Kind
from laden.reader.finds import Aside, Find, Mark, Role
from laden.reader.mentions import Mentions
from laden.reader.phrases import worth_of
from laden.reader.tokens import Token, at, every_token
from laden.rules.names import singular
from laden.rules.ruleset import Rules


def settle_aside(mentions: Mentions, aside: Aside) -> None:
    """Changes the host and the finds in the aside to what the two mean together."""
    host = aside.host
    if _says_gone(aside.token.inside):
        _take_away(mentions, aside)
    elif host.phrase.money:
        _after_coins(mentions, aside, host.phrase.money)
    elif headings.heads_no_things(mentions, aside):
        mentions.drop(host, *aside.inner)
    elif _lists_titles(mentions, aside):
        for find in _titles(aside):
            mentions.rename(find, f"{singular(host.name)} of {find.name}")
            find.part_of, find.inside, find.detail = host, host.inside, ""
        host.dropped = not host.count
    elif headings.is_itemised(mentions, aside):
        mentions.drop(host)
    elif headings.is_heading(mentions, aside):
        host.dropped = True
        if host.group.role is Role.CONTENTS:
            for find in aside.main:
                find.inside = host.group.owner
    else:
        _add_to_host(mentions, aside)


def _add_to_host(mentions: Mentions, aside: Aside) -> None:
    host, token = aside.host, aside.token
    for find in aside.main:
        find.dropped = amendments.amend(mentions, aside, find)
    if _is_contents(mentions, aside):
        _fill(aside)
    else:
        descriptions.describe(mentions, aside)
    if host.start <= token.start < host.end + 3:
        host.end = max(host.end, token.end)


def _says_gone(inside: list[Token]) -> bool:
    """`(sold)`, `(all used)`, `(given to Ann)`; but not `(given by Ann)` or `(used for scrying)`."""
    first, second, last = at(inside, 0), at(inside, 1), at(inside, len(inside) - 1)
    if first.word not in english.GONE:
        return last.word in english.GONE and len(inside) < 4
    is_a_use = first.word == "used" and second.word in ("for", "to", "as")
    return not (is_a_use or second.word in ("by", "from") or second.kind is Kind.WORD)


def _take_away(mentions: Mentions, aside: Aside) -> None:
    """`5 torches (2 used)` may be 5 or 3, so that is asked."""
    host, inside = aside.host, aside.token.inside
    mentions.drop(*aside.inner)
    mentions.place(every_token(inside))
    if any(token.kind is Kind.NUMBER for token in inside[:2]):
        host.marks.add(Mark.PARTLY_GONE)
        host.end = aside.token.end
    else:
        mentions.drop(host)
        host.figures.clear()


def _after_coins(mentions: Mentions, aside: Aside, money: Token) -> None:
    """`1,200 cp (12 gp)` is the same money twice. Words about coins are skipped."""
    rules, host, main = mentions.rules, aside.host, aside.main
    is_same = aside.sums and worth_of(money, rules) == total(
        prices.stated_worth(find, rules) for find in main
    )
    if is_same and len(main) > 1:  # `300 gp (200 gp, 1,000 sp)` says which coins
        mentions.drop(host)
        return
    for find in main:
        if is_same or _is_weight(find, rules):
            mentions.drop(find)
        elif find.phrase.money and host.phrase.spread == "each":  # `50 gp each = 1,000 gp`
            find.dropped = True
        elif not aside.is_label or not (find.has_figure or find.match):
            find.dropped = not (find.figures and find.match)


def _is_weight(find: Find, rules: Rules) -> bool:
    """`(10 coins)`, in a game that weighs things in coins."""
    return bool(find.phrase.money and not find.phrase.money.unit and "coin" in rules.units)


def _titles(aside: Aside) -> list[Find]:
    """`light` is a spell here, and no description of the one before it."""
    return [find for find in aside.inner if not find.dropped and (find.is_main or find.group.link == ",")]


def _lists_titles(mentions: Mentions, aside: Aside) -> bool:
    """`Scrolls: fireball, light` and `2 potions (healing, flying)`; but not `Potions: elixir, rope`."""
    host, main = aside.host, _titles(aside)
    if host.head not in ("scroll", "potion", "wand") or not host.is_many or " of " in host.name:
        return False
    are_titles = all(find.name[:1].isalpha() and not (find.phrase.det or find.is_magic) for find in main)
    has_all = total(find.number for find in main) == host.number if host.count else aside.is_label
    is_plain = not any(find.group.clause.verb or mentions.names.is_quality(find.name) for find in main)
    return len(main) > 1 and are_titles and has_all and is_plain


# Contents


def _is_contents(mentions: Mentions, aside: Aside) -> bool:
    """`sack (300 sp)` holds them, but `silver casket (300 sp)` is worth them."""
    host, main, sums = aside.host, aside.main, aside.sums
    if any(find.group.role is Role.CONTENTS and find.group.owner is None for find in main):
        return True  # `(holding 3 gems)`
    if not host.is_container:
        return False
    if any(_is_content(find, mentions.names.has_bare_weights) for find in main):
        return True
    are_weights = all(_is_weight(find, mentions.rules) for find in sums)
    if are_weights or host.phrase.times or any(find.phrase.spread for find in sums):
        return False
    if len(sums) > 1 or "value" in host.figures:
        return True
    is_purse = host.match and host.match.base in nouns.PURSES and " of " not in host.name
    is_plain = is_purse or (host.is_listed if host.match else " " not in host.name)
    return is_plain and not (host.is_fine or sums[0].group.link)


def _is_content(find: Find, lists_little: bool) -> bool:
    """Where a game `lists_little`, a thing need not be known to be one."""
    if not find.name or find.is_never_a_thing or (find.only_qualifies and not find.figures):
        return False
    is_known = find.measure or find.is_magic or find.is_listed
    is_counted = find.is_counted and (find.match or find.figures or (find.is_many and not find.is_piece))
    return bool(is_known or is_counted or lists_little)


def _fill(aside: Aside) -> None:
    for find in aside.main:
        if find.phrase.is_bare and find.only_qualifies:
            find.dropped = True  # `locked`
            aside.host.notes.append(find.text)
        elif not (find.group.role is Role.CONTENTS and find.group.owner):
            find.inside, find.group.role = aside.host, Role.CONTENTS
