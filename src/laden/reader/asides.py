"""What an aside says of the phrase before it, its host. An aside is in brackets, or after a colon or a dash.

After a heading, it is just more of the list. After a container, it is the contents. After any other thing, it
gives a count, a measure, a price, a weight or a truer name, says that the thing is gone, or becomes a note.
"""

from laden.model.amounts import total
from laden.reader import english, nouns, prices
from laden.reader.english import Kind
from laden.reader.finds import Find, Mark, Role
from laden.reader.mentions import REMEMBERED, Mentions
from laden.reader.phrases import Figure, as_figure, worth_of
from laden.reader.tokens import Token, at, every_token
from laden.rules.names import singular

_LONGEST_TITLE = 5
_MARKS = {"pinned": Mark.PINNED, "empty": Mark.EMPTY, **dict.fromkeys(english.IN_USE, Mark.WORN)}


def settle_aside(mentions: Mentions, host: Find, aside: Token, inner: list[Find]) -> None:
    """`inner` are the finds in the aside."""
    _Aside(mentions, host, aside, inner).settle()


class _Aside:
    def __init__(self, mentions: Mentions, host: Find, token: Token, inner: list[Find]) -> None:
        self.mentions, self.names, self.rules = mentions, mentions.names, mentions.rules
        self.host, self.token, self.inner, self.is_label = host, token, inner, token.word == ":"

    @property
    def main(self) -> list[Find]:
        """What the aside names, and is still unexplained."""
        return [find for find in self.inner if find.is_main and not find.dropped]

    @property
    def nested(self) -> list[Find]:
        """What the asides within this one name."""
        latest = self.mentions.finds[-REMEMBERED:]
        within = [
            find for find in latest if find.passage is self.host.passage and find.start > self.token.start
        ]
        return [find for find in within if find not in self.inner]

    @property
    def sums(self) -> list[Find]:
        return [find for find in self.main if find.phrase.money]

    def settle(self) -> None:
        host = self.host
        if self.says_some_gone():
            host.marks.add(Mark.PARTLY_GONE)
            host.end = self.token.end
            for find in self.inner:
                self.mentions.drop(find)
        elif self.says_gone():
            for find in (host, *self.inner):
                self.mentions.drop(find)
            self.mentions.place(every_token(self.token.inside))
            host.figures.clear()
        elif host.phrase.money:
            self.after_coins(host.phrase.money)
        elif self.is_standing() or self.lists_spells():
            for find in (host, *self.inner):
                self.mentions.drop(find)
        elif self.lists_titles():
            self.title_each()
        elif self.itemises():
            self.mentions.drop(host)
        elif self.is_heading():
            host.dropped = True
            for find in self.main if host.group.role is Role.CONTENTS else ():
                find.inside = host.group.owner
        else:
            for find in self.main:
                find.dropped = self.amends(find)
            self.fill() if self.is_contents() else self.describe()
            if self.token.start - host.start >= 0 and self.token.start - host.end < 3:
                host.end = max(host.end, self.token.end)

    def says_gone(self) -> bool:
        """`(sold)`, `(all used)`, `(given to Ann)`; but not `(given by Ann)` or `(used for scrying)`."""
        inside = self.token.inside
        first, second, last = at(inside, 0), at(inside, 1), at(inside, len(inside) - 1)
        if first.word not in english.GONE:
            return last.word in english.GONE and len(inside) < 4
        is_a_use = first.word == "used" and second.word in ("for", "to", "as")
        return not (is_a_use or second.word in ("by", "from") or second.kind is Kind.WORD)

    def says_some_gone(self) -> bool:
        """`5 torches (2 used)` may be 5 or 3."""
        has_number = any(token.kind is Kind.NUMBER for token in self.token.inside[:2])
        return has_number and self.says_gone() and self.host.is_many

    def is_standing(self) -> bool:
        """`Ann: 19 lb, unencumbered`, as an export heads her gear."""
        first = at(self.token.inside, 0)
        is_bare = first.kind is Kind.NUMBER and at(self.token.inside, 1).kind in (Kind.NONE, Kind.COMMA)
        figure = as_figure(first, self.rules, Kind.WEIGHS if is_bare else Kind.WORTH)
        return self.names.is_holder(self.host.name) and bool(figure and figure.kind == "weight")

    def lists_spells(self) -> bool:
        """`these spells: shield, sleep`."""
        is_plain = not any(find.has_figure or find.is_magic for find in self.inner)
        return self.host.head == "spell" and self.host.is_scenery and is_plain

    def is_weight(self, find: Find) -> bool:
        """`(10 coins)`, in a game that weighs things in coins."""
        return bool(find.phrase.money and not find.phrase.money.unit and "coin" in self.rules.units)

    def after_coins(self, money: Token) -> None:
        """`1,200 cp (12 gp)` is the same money twice. Words about coins are skipped."""
        worth, sums = worth_of(money, self.rules), self.sums
        is_same = bool(sums) and worth == total(prices.stated_worth(find, self.rules) for find in self.main)
        if is_same and len(self.main) > 1:  # `300 gp (200 gp, 1,000 sp)` says which coins
            self.mentions.drop(self.host)
            return
        for find in self.main:
            if is_same or self.is_weight(find):
                self.mentions.drop(find)
            elif find.phrase.money and self.host.phrase.spread == "each":  # `50 gp each = 1,000 gp`
                find.dropped = True
            elif not self.is_label or not (find.has_figure or find.match):
                find.dropped = not (find.figures and find.match)

    # Headings

    def is_heading(self) -> bool:
        host = self.host
        if host.match and host.match.is_coin:
            return bool(self.sums)
        if self.names.is_holder(host.name) or self.counts_metal():
            return True
        if host.figures or (self.is_only_a_number() and not host.is_never_a_thing):
            return False
        if self.spells_out():
            return True
        if host.is_hoard or host.is_scenery or not host.name:
            has_things = any(find.match or find.figures for find in self.main)
            return self.is_label or has_things or (host.is_hoard and bool(self.sums))
        return (
            self.is_label
            and not host.count
            and not (host.is_magic and not host.is_many)
            and self.heads_list()
        )

    def counts_metal(self) -> bool:
        """`loose platinum (10 pp)`."""
        coin = self.rules.find(self.host.head) if self.host.head in nouns.METALS else None
        units = [token.unit for token in self.token.inside]
        return units == [coin] and self.host.phrase.is_bare and " of " not in self.host.name

    def spells_out(self) -> bool:
        """`gem - coral (130 gp)`, `gems (7 x 50 gp gems, 3 x 100 gp gems)`."""
        host, main = self.host, self.main
        if host.count or host.is_container or not (main and host.match and host.match.exact):
            return False
        alike = [find for find in main if find.figures and find.match and find.match.base == host.match.base]
        return bool(alike) and (self.is_label or alike == main)

    def is_only_a_number(self) -> bool:
        kinds = {token.kind for token in self.token.inside}
        return len(self.inner) == 1 and kinds - {Kind.EACH, Kind.TIMES} == {Kind.NUMBER}

    def heads_list(self) -> bool:
        """`Gems: a ruby` and `Goblin chief: a ruby` do. `Sigil of Ash: a badge that opens it` does not."""
        host, main, sums = self.host, self.main, self.sums
        things = [find for find in main if find.name and (find.match or find.count or _has_own_price(find))]
        if not main:
            is_one_container = host.is_container and not host.is_definite
            return host.is_many and bool(self.inner) if self.token.inside else not is_one_container
        if self.token.inside[0].kind is Kind.DOES and not any(find.has_figure for find in main):
            return False  # `Bone Key: can open any door`
        if not host.is_main or (host.group.clause.verb and not (host.match and host.is_counted)):
            return True
        is_explained = main[0].group.clause.verb and not any(find.has_figure for find in main)
        if is_explained and len(host.phrase.asides) > 1:
            return False
        if host.match:
            return host.is_many and any(find.name and not _is_piece(find) for find in main)
        is_gloss = (
            " " in host.name
            and main[0].phrase.det is Kind.A
            and (main[0].detail or len(self.inner) > len(main))
        )
        if is_gloss and not any(find.has_figure or find.count for find in main):
            return False
        if things or len(sums) > 1 or any(find.group.clause.verb for find in sums):
            return True
        return " " not in host.name and bool(main[0].name) and not any(find.has_figure for find in main)

    def lists_titles(self) -> bool:
        """`Scrolls: fireball, light` and `2 potions (healing, flying)`; but not `Potions: elixir, rope`."""
        host, main = self.host, self.main
        if host.head not in ("scroll", "potion", "wand") or not host.is_many or " of " in host.name:
            return False
        are_titles = all(find.name[:1].isalpha() and not (find.phrase.det or find.is_magic) for find in main)
        has_all = total(find.number for find in main) == host.number if host.count else self.is_label
        is_plain = not any(find.group.clause.verb or self.names.is_quality(find.name) for find in main)
        return len(main) > 1 and are_titles and has_all and is_plain

    def title_each(self) -> None:
        host = self.host
        for find in self.main:
            self.mentions.rename(find, f"{singular(host.name)} of {find.name}")
            find.part_of, find.inside = host, host.inside
        host.dropped = not host.count

    def itemises(self) -> bool:
        """`500 gp in gems: three rubies (150 gp each) and a sapphire (50 gp)`."""
        parts = [prices.stated_worth(find, self.rules) for find in self.main if "value" in find.figures]
        return len(parts) > 1 and total(parts) == prices.stated_worth(self.host, self.rules)

    # More about the host

    def amends(self, find: Find) -> bool:
        """Takes a mark, a weight, a measure, a count or more of the name from one part of the aside."""
        host, word = self.host, find.name.casefold()
        if find.phrase.times and find.figures and not (find.phrase.words or find.phrase.before or host.count):
            host.count = find.count  # `gems (x4, worth 40 gp in all)`
            self.take_figures(find)
            return True
        if find.has_figure:
            return _is_piece(find) and "value" not in find.figures  # `ink (1 ounce bottle)`
        if find.group.role is Role.CONTENTS and not find.phrase.words and find.group.owner:  # `bag of 20`
            find.group.owner.dropped = True
        if owner := self.names.owner_of(word):
            host.owner = owner
        elif word in _MARKS:
            host.marks.add(_MARKS[word])
        elif word in self.rules.units and not find.count:
            self.mentions.give(host, Figure("weight", self.rules.units[word], [], "each"))
        elif find.measure and not (word and (find.match or host.is_container)):
            host.measure = host.measure or find.measure
            self.renames(find)
        elif find.count and find.count.kind is Kind.NUMBER and (not find.phrase.words or self.is_unit(find)):
            return self.counts(find)
        else:
            return self.renames(find) or self.is_unit(find) or find.dropped
        return True

    def is_unit(self, find: Find) -> bool:
        """`oil (3 flasks)`, but not `purse (3 vials)`."""
        is_cloth = self.host.head in nouns.STUFFS and singular(find.name.casefold()) == "bolt"
        return is_cloth or (_is_piece(find) and not (self.host.is_container and find.match))

    def counts(self, find: Find) -> bool:
        """`Arrows (20)`. With a count of its own, as in `2 caltrops (20)`, it says how many are in a bag."""
        host = self.host
        is_counted = (host.count or host.phrase.det is Kind.A) and not (
            find.phrase.times and host.number == 1
        )
        is_bagged = host.match and host.match.item.sold_in
        is_rating = self.names.has_bare_weights and not (find.phrase.words or find.phrase.times)
        if is_counted and (host.number != find.number or is_rating) and not is_bagged:
            if find.count and self.is_only_a_number():
                host.spare = Figure("weight", find.number, [find.count], find.phrase.spread)
            return self.is_only_a_number()
        host.count = host.count if is_counted else find.count
        host.phrase.times |= find.phrase.times or self.is_unit(find)
        for figure in host.phrase.before:  # `10 gp gems (4)`
            figure.spread = "each"
        return True

    def renames(self, find: Find) -> bool:
        """`rope (silk)`, `sword (+1)`, `silvered weapon (spear)`, `a gem (an opal)`, `blade (+1 sword)`."""
        host, word = self.host, find.name.casefold()
        if not word or find.count or find.group.role is not Role.SUBJECT:
            return False
        adjectives = host.name.rpartition(" ")[0] if host.head in nouns.GENERIC else host.name
        qualified = self.names.match(f"{adjectives} {find.name}")
        if find.match and qualified and qualified.qualities and self.names.is_quality(adjectives):
            self.mentions.rename(host, f"{adjectives} {find.name}")
        elif self.names.knows(f"{host.name} {find.name}") and Kind.AND not in find.phrase.kinds:
            self.mentions.rename(host, f"{host.name} {find.name}")
        elif word[0] == "+" and self.names.is_quality(word):
            self.mentions.rename(host, host.name if word in host.name else f"{word} {host.name}")
        elif find is self.inner[0] and self.is_truer_name(find):
            host.notes += [host.name] * (find.is_magic and " " in host.name)
            self.mentions.identify(host, find)
        else:
            return False
        return True

    def is_truer_name(self, find: Find) -> bool:
        host = self.host
        if not find.match or host.is_many or host.is_magic or host.is_container:
            return False
        is_one_of_sort = host.match and host.match.base == find.match.base and self.names.knows(host.head)
        return bool(is_one_of_sort) or (find.is_magic and (find.match.exact or " " in find.name))

    # Contents

    def is_contents(self) -> bool:
        """`sack (300 sp)` holds them, but `silver casket (300 sp)` is worth them."""
        host, main, sums = self.host, self.main, self.sums
        if any(find.group.role is Role.CONTENTS and find.group.owner is None for find in main):
            return True  # `(holding 3 gems)`
        if not host.is_container:
            return False
        if any(_is_content(find, self.names.has_bare_weights) for find in main):
            return True
        if all(map(self.is_weight, sums)) or host.phrase.times or any(find.phrase.spread for find in sums):
            return False
        if len(sums) > 1 or "value" in host.figures:
            return True
        is_purse = host.match and host.match.base in nouns.PURSES and " of " not in host.name
        is_plain = is_purse or (host.match.exact if host.match else " " not in host.name)
        return is_plain and not (host.is_fine or sums[0].group.link)

    def fill(self) -> None:
        for find in self.main:
            if find.phrase.is_bare and find.only_qualifies:
                find.dropped = True  # `locked`
                self.host.notes.append(find.text)
            elif not (find.group.role is Role.CONTENTS and find.group.owner):
                find.inside, find.group.role = self.host, Role.CONTENTS

    # A price, a breakdown and a note

    def describe(self) -> None:
        host, main = self.host, self.main
        if host.number > 1 and len(self.sums) == host.number and not any(each.phrase.spread for each in main):
            self.price_in_turn()
        elif not any(find.figures for find in main):
            self.price()
        parts = [find for find in main if find.is_counted and find.name and not find.phrase.money]
        is_breakdown = host.count and total(find.number for find in parts) == host.number
        words = []
        for find in self.inner:
            if is_breakdown and find in parts and (find.match or find.figures):
                find.part_of = host
            elif not (find.dropped or self.is_next_thing(find)):
                find.dropped = True
                self.take_figures(find)
                if not find.phrase.money and not self.takes_name(find):
                    words.append(find)
        for find in self.nested if words and not self.is_label else ():
            find.dropped |= not (find.has_figure or find.is_counted or find.is_magic)
        self.note(words)

    def is_next_thing(self, find: Find) -> bool:
        """A priced thing, or a magic one after a dash, is more of the list and no description."""
        if not (find.is_main and find.name):
            return False
        if find.figures:
            return find.is_counted or (self.is_label and bool(find.match))
        if find.count and find.is_many and find.match and find.match.exact and not self.host.is_many:
            return True  # `shortbow (20 arrows)`
        return self.is_label and find.is_magic and find.is_counted and not self.host.is_magic

    def take_figures(self, find: Find) -> None:

        for figure in find.figures.values():
            self.mentions.give(self.host, figure)

    def price(self) -> None:
        """Sums in different coins are one price. Two in the same coin are for one and for all."""
        host, figures = self.host, list[Figure]()
        is_valuable = host.is_fine or host.phrase.times or host.detail or host.group.clause.verb
        is_goods = host.match or host.count or len(host.phrase.asides) > 1 or not self.is_label
        is_sure = is_valuable or (is_goods and not host.is_container)
        for find in self.inner:
            money = find.phrase.money
            is_paid = find.group.clause.paying or find.group.verb is Kind.PAYS
            figure = money and not (find.dropped or is_paid) and as_figure(money, self.rules, Kind.WORTH)
            if not (money and figure):
                continue
            figure.spread = find.phrase.spread
            may_be_held = host.head in nouns.PURSES and not (
                host.match and host.match.item.value == figure.amount
            )
            figure.stated = bool(is_sure or (figure.spread and not may_be_held) or not money.unit)
            last = figures[-1] if figures else None
            if (
                last
                and not last.spread
                and last.kind == figure.kind
                and self.is_smaller(money, last.tokens[-1])
            ):
                figure.amount, figure.tokens = last.amount + figure.amount, [*figures.pop().tokens, money]
            figures.append(figure)
        for figure in figures:
            if figure.spread == "each" and not host.is_many:
                prices.share(self.mentions, host, figure)
            else:
                self.mentions.give(host, figure)

    def price_in_turn(self) -> None:
        """`3 gems (10 gp, 50 gp, 500 gp)` are three things."""
        for find in self.sums:
            if find.phrase.money and (figure := as_figure(find.phrase.money, self.rules)):
                find.phrase.money, find.phrase.det, find.figures["value"] = None, Kind.A, figure
                self.mentions.rename(find, singular(self.host.name))

    def is_smaller(self, money: Token, larger: Token) -> bool:
        """The 4 sp of `3 gp 4 sp` is less than one of the coin before it."""
        return (worth_of(money, self.rules) or 0) < self.rules.coins.get(larger.unit, 0)

    def takes_name(self, find: Find) -> bool:
        """A rarity prices a thing, and a spell names its scroll."""
        host = self.host
        if self.names.is_quality(find.text):
            host.match = self.names.match(host.name, (find.text,))
            return True
        is_untitled = host.head in nouns.TITLED and not (host.title or host.is_many or " of " in host.name)
        is_whole_aside = (
            (not self.is_label or self.names.knows(host.name))
            and len(self.inner) == 1
            and not find.phrase.links
            and find.phrase.is_bare
        )
        if (
            is_untitled
            and is_whole_aside
            and 0 < len(find.phrase.words) <= _LONGEST_TITLE
            and not _is_rule(find)
        ):
            host.title = find.name
        return bool(host.title) and host.title == find.name

    def note(self, finds: list[Find]) -> None:
        """What is left, in the writer's words. Page numbers go, and other figures are said to be skipped."""
        host, token = self.host, self.token
        kept = [find for find in finds if not _is_rule(find)]
        for find in finds:
            find.marks.add(Mark.NOTED)
        self.mentions.unused += [find.text for find in finds if find.count and not self.is_label]
        if token.inside and token.inside[0].word == "see":
            host.marks.add(Mark.CITED)
        elif kept and kept == self.inner:
            whole = kept[0].passage.text[token.start + 1 : token.end].strip()
            host.notes.append(whole if self.is_label else whole.removesuffix(")").removesuffix("]"))
        else:
            host.notes += [find.text for find in kept if find.is_main and find.name]


def _is_piece(find: Find) -> bool:
    return singular(find.name.casefold()) in nouns.PIECES


def _has_own_price(find: Find) -> bool:
    """`an idol worth 5 gp` and `idol (5 gp)` have. In `Idol: old, worth 5 gp`, it is the host's."""
    return bool(find.figures) and (
        find.is_counted or any(each.phrase.asides for each in (find, *find.around))
    )


def _is_content(find: Find, lists_little: bool) -> bool:
    """Where a game `lists_little`, a thing need not be known to be one."""
    if not find.name or find.is_never_a_thing or find.only_qualifies:
        return False
    is_known = find.measure or find.is_magic or (find.match and find.match.exact)
    is_counted = find.is_counted and (find.match or find.figures or (find.is_many and not _is_piece(find)))
    return bool(is_known or is_counted or lists_little)


def _is_rule(find: Find) -> bool:
    """`dmg 187`, `1d6`, `+2 to hit`."""
    return bool(find.count) or any(
        word.word in english.NUMBERED or not word.word[0].isalpha() for word in find.phrase.words
    )
