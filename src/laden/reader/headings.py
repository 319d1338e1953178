"""Whether the words before an aside only head it, as `Gems` does in `Gems: a ruby and an opal`."""

from laden.model.amounts import total
from laden.reader import nouns, prices
from laden.reader.english import Kind
from laden.reader.finds import Aside, Find
from laden.reader.mentions import Mentions
from laden.reader.phrases import as_figure
from laden.reader.tokens import at


def heads_no_things(mentions: Mentions, aside: Aside) -> bool:
    """`these spells: shield, sleep`; and `Ann: 19 lb, unencumbered`, as an export heads her gear."""
    host, first, second = aside.host, at(aside.token.inside, 0), at(aside.token.inside, 1)
    if host.head == "spell" and host.is_scenery:
        return not any(find.has_figure or find.is_magic for find in aside.inner)
    is_bare = first.kind is Kind.NUMBER and second.kind in (Kind.NONE, Kind.COMMA)
    figure = as_figure(first, mentions.rules, Kind.WEIGHS if is_bare else Kind.WORTH)
    return mentions.names.is_holder(host.name) and bool(figure and figure.kind == "weight")


def is_itemised(mentions: Mentions, aside: Aside) -> bool:
    """`500 gp in gems: three rubies (150 gp each) and a sapphire (50 gp)`."""
    parts = [prices.stated_worth(find, mentions.rules) for find in aside.main if "value" in find.figures]
    return len(parts) > 1 and total(parts) == prices.stated_worth(aside.host, mentions.rules)


def is_heading(mentions: Mentions, aside: Aside) -> bool:
    """Whether the things are in the aside, and the host is not one."""
    host = aside.host
    if host.is_coin:
        return bool(aside.sums)
    if mentions.names.is_holder(host.name) or _counts_metal(mentions, aside):
        return True
    if host.figures or (aside.is_only_a_number and not host.is_never_a_thing):
        return False
    if _spells_out(aside):
        return True
    if host.is_hoard or host.is_scenery or not host.name:
        has_things = any(find.match or find.figures for find in aside.main)
        return aside.is_label or has_things or (host.is_hoard and bool(aside.sums))
    is_a_thing = host.count or (host.is_magic and not host.is_many)
    return aside.is_label and not is_a_thing and _heads_list(aside)


def _counts_metal(mentions: Mentions, aside: Aside) -> bool:
    """`loose platinum (10 pp)`."""
    host = aside.host
    coin = mentions.rules.find(host.head) if host.head in nouns.METALS else None
    units = [token.unit for token in aside.token.inside]
    return units == [coin] and host.phrase.is_bare and " of " not in host.name


def _spells_out(aside: Aside) -> bool:
    """`gem - coral (130 gp)`, `gems (7 x 50 gp gems, 3 x 100 gp gems)`."""
    host, main = aside.host, aside.main
    if host.count or host.is_container or not host.is_listed:
        return False
    alike = [find for find in main if find.figures and find.is_like(host)]
    return bool(alike) and (aside.is_label or alike == main)


def _heads_list(aside: Aside) -> bool:
    """`Gems: a ruby` and `Goblin chief: a ruby` do. `Sigil of Ash: a badge that opens it` does not."""
    host, main, sums = aside.host, aside.main, aside.sums
    if not aside.token.inside:
        return host.is_definite or not host.is_container
    if not main:
        return host.is_many and bool(aside.inner)
    first, has_figure = main[0], any(find.has_figure for find in main)
    if aside.token.inside[0].kind is Kind.DOES and not has_figure:
        return False  # `Bone Key: can open any door`
    if not host.is_main or (host.group.clause.verb and not (host.match and host.is_counted)):
        return True
    if first.group.clause.verb and not has_figure and len(host.phrase.asides) > 1:
        return False
    if host.match:
        return host.is_many and any(find.name and not find.is_piece for find in main)
    is_described = first.detail or len(aside.inner) > len(main)
    is_gloss = " " in host.name and first.phrase.det is Kind.A and is_described
    if is_gloss and not (has_figure or any(find.count for find in main)):
        return False
    if any(map(_stands_alone, main)) or len(sums) > 1 or any(find.group.clause.verb for find in sums):
        return True
    return " " not in host.name and bool(first.name) and not has_figure


def _stands_alone(find: Find) -> bool:
    """`an idol worth 5 gp` and `idol (5 gp)` do. In `Idol: old, worth 5 gp`, the price is the host's."""
    has_aside = any(each.phrase.asides for each in (find, *find.around))
    has_own_price = find.figures and (find.is_counted or has_aside)
    return bool(find.name and (find.match or find.count or has_own_price))
