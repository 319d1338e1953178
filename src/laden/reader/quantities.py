"""Money and weights in a sentence: each is coins, is part of a noun phrase, or is a figure of its own."""

from msgspec.structs import replace

from laden.reader import english, nouns
from laden.reader.cursor import FARTHEST, NOUNS, Cursor
from laden.reader.english import Kind
from laden.reader.phrases import as_figure, head_of, is_small_change
from laden.reader.tokens import Token
from laden.rules.names import is_plural, singular
from laden.rules.schema import TREASURE

MARKERS = (Kind.WORTH, Kind.WEIGHS, Kind.TOTAL, Kind.EACH)
_BEFORE_FIGURE = (*MARKERS, Kind.OF, Kind.A, Kind.SOME, Kind.AT, Kind.FOR, Kind.IS)


def sum_or_weight(cursor: Cursor, token: Token) -> None:
    """One with no marker: it follows a name, leads one, or stands alone as coins."""
    now, goods_at = cursor.now, _goods_follow(cursor, token)
    leads_name = cursor.peek().kind in NOUNS and not (_is_description(cursor) or now.money)
    is_within_name = leads_name and bool(now.det or now.count) and not cursor.has_noun
    follows_figure = bool(cursor.done and cursor.done[-1].figure) and not (now.links or now.has_substance)
    if (follows_figure or _is_of_name_before(cursor, token)) and not (goods_at or is_within_name):
        _figure(cursor, token, cursor.index - 1, stated=token.kind is Kind.WEIGHT or follows_figure)
        return
    if (now.words and not is_within_name) or now.money or now.is_pronoun:
        cursor.begin(token)
    now, figure = cursor.now, as_figure(token, cursor.names.rules)
    is_counted = bool(now.count or now.det is Kind.A)
    if figure and (goods_at or leads_name or (is_counted and (token.kind is Kind.WEIGHT or now.times))):
        cursor.index += goods_at
        figure.spread = "each" if is_counted and not goods_at else "all"
        figure.stated = bool(is_counted or goods_at or token.kind is Kind.WEIGHT)
        now.words = []
        now.before.append(figure)
    elif token.kind is Kind.WEIGHT:
        _figure(cursor, token, cursor.index - 1)
        return
    else:
        if now.count:
            cursor.link(token, Kind.COMMA)
        cursor.now.money = token
    cursor.cover(token)


def _is_of_name_before(cursor: Cursor, token: Token) -> bool:
    """`ruby 50 gp`; but not `the ogre hoards 50 gp` or `chest 200 cp, 50 gp`."""
    now = cursor.now
    if not now.words or now.det is Kind.THE or cursor.ends_in_verb():
        return False
    is_label = now.name in nouns.METALS or head_of(now.name) in nouns.MONEY
    follows_label = is_label or any(aside.word == ":" for aside in now.asides)
    return token.kind is not Kind.MONEY or not (follows_label or _is_list_of_sums(cursor, -1))


def _is_list_of_sums(cursor: Cursor, ahead: int) -> bool:
    first, link, second = (cursor.peek(ahead + n).kind for n in range(3))
    return first is second is Kind.MONEY and link in (Kind.COMMA, Kind.AND)


def _is_description(cursor: Cursor) -> bool:
    word = cursor.peek().word
    return english.is_participle(word) and not cursor.is_thing(word) and cursor.peek(1).kind not in NOUNS


def _goods_follow(cursor: Cursor, token: Token) -> int:
    """How many words of `of`, `worth of` or `in` follow, if goods follow them: `50 gp in gems`."""
    first = cursor.peek().word
    size = 2 if (first, cursor.peek(1).word) == ("worth", "of") else int(first in ("of", "in", "worth"))
    if not size or cursor.peek(size).kind not in (*NOUNS, Kind.SOME):
        return 0
    if first != "in":
        return size
    noun = cursor.peek(cursor.end_of_name(size + 1) - 1).word
    match = cursor.names.match(noun)
    is_mass = is_plural(noun) or head_of(noun) in nouns.HOARDS or noun in nouns.METALS
    is_goods = not match.item.is_container and (is_mass or TREASURE in match.item.tags) if match else is_mass
    return size if is_goods and token.kind is Kind.MONEY else 0


def marker(cursor: Cursor, token: Token) -> None:
    """`worth`, `weighing`, `each` or `total`: the start of a figure, if one follows."""
    start = cursor.index - 1
    gap = next((n for n in range(FARTHEST) if cursor.peek(n).kind not in _BEFORE_FIGURE), FARTHEST)
    kinds = {token.kind, *(cursor.peek(n).kind for n in range(gap))}
    kind = next((each for each in (Kind.WEIGHS, Kind.WORTH) if each in kinds), None)
    following = cursor.peek(gap)
    if token.kind is Kind.TOTAL and not kind and _is_list_of_sums(cursor, gap) and not cursor.now.money:
        cursor.link(token, Kind.IS)  # `the coins total 60 cp and 26 sp`
    elif cursor.now.money and Kind.OF not in kinds and not (kind and following.kind is Kind.MONEY):
        _after_money(cursor, token)
    elif as_figure(following, cursor.names.rules, kind) and (
        kind or _adds_up(cursor, token, kinds, following)
    ):
        if Kind.IS in kinds or token.word in ("weighs", "weigh"):
            cursor.link(token, Kind.IS)
        cursor.index += gap + 1
        _figure(cursor, following, start, kind)
    elif token.kind is Kind.EACH:
        _each(cursor, token)
    elif token.word in ("be sold", "fetch", "fetches") and (gap := _later_price(cursor)):
        cursor.index += gap
        _figure(cursor, cursor.peek(-1), start, Kind.WORTH)
    elif following.kind is Kind.MONEY and kind:  # dice: nothing is known of the price
        cursor.link(token, Kind.FOR)
    elif token.kind is not Kind.TOTAL and (cursor.now.words or cursor.now.det):  # `a lead weight`
        cursor.add_word(replace(token, kind=Kind.WORD))
    elif token.kind is not Kind.TOTAL:
        cursor.link(token, Kind.WITH)


def _adds_up(cursor: Cursor, token: Token, kinds: set[Kind], figure: Token) -> bool:
    """`total: 90 gp` and `for a total of 90 gp` add up other things; `a total of 90 gp` is coins."""
    after_for = any(link.word in ("for", "to") for link in cursor.now.links)
    return figure.kind is not Kind.NUMBER and (token.kind is Kind.EACH or Kind.OF not in kinds or after_for)


def _later_price(cursor: Cursor) -> int:
    """How far ahead the price ends in `can be sold to a collector for 50 gp`."""
    ahead = next((n for n in range(FARTHEST) if cursor.peek(n).kind is Kind.MONEY), FARTHEST)
    return ahead + 1 if ahead < FARTHEST and as_figure(cursor.peek(ahead), cursor.names.rules) else 0


def _after_money(cursor: Cursor, token: Token) -> None:
    """`50 gp each`, `300 gp total`, `25 gp value`. Whose they are decides whether they are prices."""
    now = cursor.now
    if token.kind in (Kind.EACH, Kind.TOTAL):
        now.spread = "each" if token.kind is Kind.EACH else "all"
    elif now.money and (figure := as_figure(now.money, cursor.names.rules)):
        now.money, now.figure = None, figure
    cursor.cover(token)


def _each(cursor: Cursor, token: Token) -> None:
    now, following = cursor.now, cursor.peek().kind
    if not now.has_substance and following in (*NOUNS, Kind.OF):
        now.det, now.each = Kind.THE, True
        cursor.index += following is Kind.OF
        cursor.cover(token)
    elif now.count and following in (Kind.NONE, Kind.COMMA, Kind.AND, Kind.CLAUSE):
        now.spread = "each"
    else:
        cursor.link(token)


def _figure(
    cursor: Cursor, token: Token, start: int, marker: Kind | None = None, stated: bool = True
) -> None:
    """A price or a weight as a phrase of its own, from the token at `start` to what qualifies it."""
    rules = cursor.names.rules
    if not (figure := as_figure(token, rules, marker)):
        cursor.link(token, Kind.COMMA)
        cursor.now.money = token if token.kind is Kind.MONEY else None
        cursor.cover(token)
        return
    while cursor.peek().kind is token.kind:  # `3 gp 4 sp` is one price, and `1 Bulk 2 L` one weight
        more = as_figure(cursor.peek(), rules)
        if not (more and is_small_change(more, figure, rules)):
            break
        figure.amount, figure.tokens = figure.amount + more.amount, figure.tokens + more.tokens
        cursor.index += 1
    each_leads_on = cursor.peek(1).kind in (Kind.HAS, Kind.WORTH, Kind.WEIGHS, Kind.HOLDING, Kind.OF)
    cursor.index += cursor.peek().kind is Kind.TOTAL or (
        cursor.peek().kind is Kind.EACH and not each_leads_on
    )
    if cursor.peek().word == "per" and cursor.peek(1).kind in NOUNS:
        figure.per, cursor.index = singular(cursor.peek(1).word), cursor.index + 2
    kinds = {each.kind for each in cursor.tokens[start : cursor.index]}
    figure.spread = "each" if Kind.EACH in kinds or figure.per else "all" if Kind.TOTAL in kinds else ""
    figure.kind = "load" if cursor.tokens[start].word == "counts" else figure.kind
    figure.stated = stated or bool(figure.spread)
    cursor.close()
    cursor.now.figure = figure
    cursor.now.start, cursor.now.end = cursor.tokens[start].start, cursor.peek(-1).end
    cursor.close()
