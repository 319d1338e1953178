"""An aside that describes its host: with a price, the parts that it is made up of, a title, or a note."""

from laden.model.amounts import total
from laden.reader import english, nouns, prices
from laden.reader.english import Kind
from laden.reader.finds import Aside, Find, Mark
from laden.reader.mentions import REMEMBERED, Mentions
from laden.reader.phrases import Figure, as_figure, is_small_change
from laden.rules.names import singular

_LONGEST_TITLE = 5


def describe(mentions: Mentions, aside: Aside) -> None:
    """Afterwards, each find in the aside is a thing of its own, or is dropped."""
    host, main = aside.host, aside.main
    if host.number > 1 and len(aside.sums) == host.number and not any(each.phrase.spread for each in main):
        _price_in_turn(mentions, aside)
    elif not any(find.figures for find in main):
        _price(mentions, aside)
    parts = [find for find in main if find.is_counted and find.name and not find.phrase.money]
    is_breakdown = host.count and total(find.number for find in parts) == host.number
    words = []
    for find in aside.inner:
        if is_breakdown and find in parts and (find.match or find.figures):
            find.part_of = host
        elif not (find.dropped or _is_next_thing(aside, find)):
            find.dropped = True
            mentions.hand_over(find, host)
            if not find.phrase.money and not _takes_name(mentions, aside, find):
                words.append(find)
    _note(mentions, aside, words)


def _is_next_thing(aside: Aside, find: Find) -> bool:
    """A priced thing, or a magic one after a dash, is more of the list and no description."""
    if not (find.is_main and find.name):
        return False
    if find.figures:
        return find.is_counted or (aside.is_label and bool(find.match))
    if find.count and find.is_many and find.is_listed and not aside.host.is_many:
        return True  # `shortbow (20 arrows)`
    return aside.is_label and find.is_magic and find.is_counted and not aside.host.is_magic


def _price(mentions: Mentions, aside: Aside) -> None:
    """Sums in different coins are one price. Two in the same coin are for one and for all."""
    host, rules, figures = aside.host, mentions.rules, list[Figure]()
    for find in aside.inner:
        money = find.phrase.money
        figure = money and not (find.dropped or find.is_paid) and as_figure(money, rules, Kind.WORTH)
        if not (money and figure):
            continue
        figure.spread = find.phrase.spread
        figure.stated = not money.unit or _cannot_be_coins(aside, figure)
        if figures and not figures[-1].spread and is_small_change(figure, figures[-1], rules):
            larger = figures.pop()
            figure.amount, figure.tokens = larger.amount + figure.amount, [*larger.tokens, money]
        figures.append(figure)
    for figure in figures:
        if figure.spread == "each" and not host.is_many:
            prices.share(mentions, host, figure)
        else:
            mentions.give(host, figure)


def _cannot_be_coins(aside: Aside, price: Figure) -> bool:
    """`ruby (50 gp)` is a price. `Ogre: 50 gp` and `3 sacks (50 gp each)` may be coins."""
    host = aside.host
    is_valuable = host.is_fine or host.phrase.times or host.detail or host.group.clause.verb
    is_goods = host.match or host.count or len(host.phrase.asides) > 1 or not aside.is_label
    is_usual = host.match and host.match.item.value == price.amount
    is_of_each = price.spread and (is_usual or host.head not in nouns.PURSES)
    return bool(is_valuable or (is_goods and not host.is_container) or is_of_each)


def _price_in_turn(mentions: Mentions, aside: Aside) -> None:
    """`3 gems (10 gp, 50 gp, 500 gp)` are three things."""
    for find in aside.sums:
        if find.phrase.money and (figure := as_figure(find.phrase.money, mentions.rules)):
            find.phrase.money, find.phrase.det, find.figures["value"] = None, Kind.A, figure
            mentions.rename(find, singular(aside.host.name))


def _takes_name(mentions: Mentions, aside: Aside, find: Find) -> bool:
    """A rarity prices a thing, and a spell names its scroll."""
    host, names, phrase = aside.host, mentions.names, find.phrase
    if names.is_quality(find.text):
        host.match = names.match(host.name, (find.text,))
        return True
    is_untitled = host.head in nouns.TITLED and not (host.title or host.is_many or " of " in host.name)
    is_all_of_aside = aside.inner == [find] and (not aside.is_label or names.knows(host.name))
    is_title = phrase.is_bare and not phrase.links and 0 < len(phrase.words) <= _LONGEST_TITLE
    if is_untitled and is_all_of_aside and is_title and not _has_numbers(find):
        host.title = find.name
    return bool(host.title) and host.title == find.name


def _note(mentions: Mentions, aside: Aside, finds: list[Find]) -> None:
    """What is left, in the writer's words. Page numbers go, and other figures are said to be skipped."""
    host, token = aside.host, aside.token
    kept = [find for find in finds if not _has_numbers(find)]
    for find in finds:
        find.marks.add(Mark.NOTED)
    if not aside.is_label:
        mentions.unused += [find.text for find in finds if find.count]
        _drop_nested_words(mentions, aside)
    if token.inside and token.inside[0].word == "see":
        host.marks.add(Mark.CITED)
    elif kept and kept == aside.inner:
        whole = kept[0].passage.text[token.start + 1 : token.end].strip()
        host.notes.append(whole if aside.is_label else whole.removesuffix(")").removesuffix("]"))
    else:
        host.notes += [find.text for find in kept if find.is_main and find.name]


def _drop_nested_words(mentions: Mentions, aside: Aside) -> None:
    """In `cup (from the crypt - origin unknown)`, what follows the dash is more of the note."""
    for find in mentions.finds[-REMEMBERED:]:
        is_within = find.passage is aside.host.passage and find.start > aside.token.start
        if is_within and find not in aside.inner:
            find.dropped |= not (find.has_figure or find.is_counted or find.match)


def _has_numbers(find: Find) -> bool:
    """`dmg 187`, `1d6`, `+2 to hit`."""
    words = [token.word for token in find.phrase.words]
    return bool(find.count) or any(word in english.NUMBERED or not word[0].isalpha() for word in words)
