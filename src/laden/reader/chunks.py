"""From a sentence's tokens to its phrases, each with the links that lead to it.

    phrase  =  [the | a | some | each] [COUNT [x]] [QUANTITY] words [of words] [x COUNT] ASIDE*
            |  MONEY ASIDE*
    figure  =  [each | total] (worth MONEY+ | weighing WEIGHT) [each | total]
    link    =  a comma, `and`, a preposition, a participle or a verb

A QUANTITY is money, a weight or a measure.
Where one phrase runs straight into the next, the word between them was a verb that we do not know.
"""

from msgspec.structs import replace

from laden.reader import english, nouns, quantities
from laden.reader.cursor import DETERMINERS, NOUNS, Cursor
from laden.reader.english import VERBS, Kind
from laden.reader.likeness import Names
from laden.reader.phrases import Phrase, head_of
from laden.reader.tokens import Token
from laden.rules.names import is_plural, singular

_QUANTITIES = (Kind.MONEY, Kind.WEIGHT, Kind.MEASURE)


def phrases(tokens: list[Token], names: Names) -> list[Phrase]:
    """The phrases of one sentence, or of one aside, in their order."""
    cursor = Cursor(tokens, names)
    while cursor.index < len(tokens):
        cursor.index += 1
        _take(cursor, cursor.peek(-1))
    cursor.close()
    return cursor.done


def _take(cursor: Cursor, token: Token) -> None:
    kind = token.kind
    if kind in NOUNS or _continues_name(cursor, token):
        _noun(cursor, token)
    elif kind in DETERMINERS:
        _determiner(cursor, token)
    elif kind in (Kind.NUMBER, Kind.DICE, Kind.TIMES):
        _number(cursor, token)
    elif kind is Kind.MEASURE:
        _measure(cursor, token)
    elif kind in (Kind.MONEY, Kind.WEIGHT):
        quantities.sum_or_weight(cursor, token)
    elif kind in quantities.MARKERS:
        quantities.marker(cursor, token)
    elif token.word == "at" and cursor.peek().kind is Kind.MONEY:
        quantities.marker(cursor, replace(token, kind=Kind.WORTH))
    elif kind is Kind.ASIDE:
        _aside(cursor, token)
    elif kind is Kind.OF:
        _of(cursor, token)
    elif token.word == "per" and cursor.now.money:
        cursor.now.spread = "each"
        cursor.link(token)
    elif not _joins_adjectives(cursor, token):
        cursor.link(token)
    elif cursor.now.words:
        cursor.now.words.append(token)


# Words


def _continues_name(cursor: Cursor, token: Token) -> bool:
    """`statue of a bear`, `map of the 3 realms`, `five assorted gems`."""
    now = cursor.now
    if cursor.last_word == "of":
        return token.kind in (Kind.A, Kind.THE, Kind.NUMBER, Kind.SOME)
    return token.kind is Kind.SOME and not now.words and bool(now.count or now.before)


def _joins_adjectives(cursor: Cursor, token: Token) -> bool:
    """`a small, locked box`; `a gold and ruby ring`."""
    now = cursor.now
    if token.kind not in (Kind.COMMA, Kind.AND) or now.money or cursor.has_aside_after:
        return False
    if cursor.peek().kind not in (*NOUNS, *(Kind.WEIGHT, Kind.MEASURE) * bool(now.det or now.count)):
        return False
    if not now.words:
        return bool(now.det and (now.measure or now.before))
    if token.kind is Kind.COMMA and _is_item_of_list(cursor):
        return False
    if token.word == "and" and _ends_title(cursor):
        return True
    is_one_thing = now.det is Kind.A and token.kind is Kind.AND
    listed = cursor.names.rules.find(now.name)
    if cursor.names.knows(now.name) and listed not in cursor.names.rules.coins and not is_one_thing:
        return False
    is_stone = is_one_thing and nouns.SORT_OF.get(cursor.last_word) == "gem"
    describes = cursor.last_word in nouns.ADJECTIVES - nouns.STUFFS and not cursor.names.match(
        cursor.peek().word
    )
    is_measured_out = (now.measure or now.before) and not (now.det or now.count)  # `3 yards of silk`
    is_stuff = is_measured_out or (" of " in now.name and not describes)
    return is_stone or not (cursor.has_noun or is_stuff)


def _is_item_of_list(cursor: Cursor) -> bool:
    """No comma joins adjectives in `dragon bone, horn`, `blood, bone, horn` or `sleep, light, shield`."""
    now = cursor.now
    is_in_middle = now.is_bare and now.kinds == [Kind.COMMA]
    if cursor.last_word in nouns.STUFFS:
        return is_in_middle or not all(cursor.is_adjective(word.word) for word in now.words)
    return is_in_middle and cursor.names.knows(cursor.words_ahead(0))


def _ends_title(cursor: Cursor) -> bool:
    """`scroll of detect evil and good`."""
    is_titled = head_of(cursor.now.name) in nouns.TITLED and " of " in cursor.now.name
    word = cursor.peek().word
    is_last_word = cursor.peek(1).kind not in (*NOUNS, Kind.OF) and not is_plural(word)
    is_known = cursor.names.knows(cursor.now.name) or cursor.names.match(word)
    return is_titled and is_last_word and not is_known


def _noun(cursor: Cursor, token: Token) -> None:
    now = cursor.now
    if token.kind is Kind.WORD and _starts_description(cursor, token.word):
        cursor.link(token, Kind.WITH)
        return
    if now.name == "items" and now.start == 0:  # a stat block's label, which has no colon
        cursor.link(token, Kind.COMMA)
    elif now.money or (cursor.has_noun and cursor.has_aside_after):
        is_next = not now.money and cursor.names.match(cursor.words_ahead(-1))
        cursor.link(token, Kind.COMMA if is_next else Kind.WITH)
    cursor.add_word(token)


def _starts_description(cursor: Cursor, word: str) -> bool:
    """Whether this is the participle of `a ring studded with pearls` or `lying in the dust`."""
    now, following = cursor.now, cursor.peek().kind
    if not english.is_participle(word) or word in nouns.LOOK_LIKE_VERBS or cursor.is_thing(word):
        return False
    if cursor.last_word == "of" or (not now.words and now.det):
        return False
    if following in (Kind.AT, Kind.WITH, Kind.SHOWING, Kind.FOR):
        return True
    if cursor.has_noun and following not in NOUNS and not word.endswith(("ing", "set")):
        return not cursor.names.knows(f"{now.name} {word}")
    if word.endswith("ing") and following in (*DETERMINERS, Kind.NUMBER):
        return True
    is_whole = (
        cursor.has_noun and cursor.names.match(now.name) and not cursor.names.match(f"{now.name} {word}")
    )
    return bool(is_whole) and word != "set" and (following not in NOUNS or " of " in now.name)


def _determiner(cursor: Cursor, token: Token) -> None:
    if cursor.now.words or not cursor.now.partitive:
        cursor.begin(token)
        cursor.now.det = cursor.now.det or token.kind
    cursor.cover(token)


def _of(cursor: Cursor, token: Token) -> None:
    now, following = cursor.now, cursor.peek().kind
    if cursor.last_word in ("pair", "pairs", "couple", "brace") and len(now.words) == 1:
        now.words, now.pair = [], True
    elif now.words and _holds_what_follows(cursor):
        cursor.link(token, Kind.HOLDING)
    elif now.words:
        now.words.append(token)
    elif following in (Kind.THE, Kind.THEY, Kind.WHICH) and (now.count or now.det):
        now.partitive, cursor.index = True, cursor.index + 1
    elif now.count and not (now.measure or now.before or now.count.word.split()[-1] in english.MULTIPLES):
        now.words.append(token)  # `three potions: two of healing`


def _holds_what_follows(cursor: Cursor) -> bool:
    """`a bag of 300 sp`, `a heap of 12 gems`, `a sack of loot (...)`; but `a map of 3 realms`."""
    match, noun = cursor.names.match(cursor.now.name), singular(cursor.last_word)
    is_container = bool(match and match.item.is_container) or noun in nouns.HOLDERS
    if cursor.peek().kind in (*_QUANTITIES, Kind.DICE):
        return True
    if cursor.peek().kind is Kind.NUMBER:
        is_heap = is_container or noun in nouns.HEAPS | nouns.PIECES
        return is_heap or cursor.peek(1).kind is Kind.NONE or _are_priced_each(cursor, cursor.end_of_name(1))
    end = cursor.end_of_name(0)
    is_money = singular(cursor.peek(end - 1).word) in nouns.HOARDS | nouns.METALS
    return is_container and is_money and cursor.peek(end).kind is Kind.ASIDE


def _are_priced_each(cursor: Cursor, ahead: int) -> bool:
    after = cursor.peek(ahead).inside or [cursor.peek(ahead + n) for n in range(3)]
    return {Kind.EACH, Kind.MONEY} <= {token.kind for token in after}


def _aside(cursor: Cursor, token: Token) -> None:
    now = cursor.now
    is_first = not (now.has_substance or now.asides)
    if is_first and [each.kind for each in token.inside] == [Kind.NUMBER] and cursor.peek().kind in NOUNS:
        now.count = token.inside[0]  # `(3) shovels`
    elif is_first and cursor.done and not (now.links or now.det):
        cursor.done[-1].asides.append(token)
        return
    else:
        now.asides.append(token)
    cursor.cover(token)


# Counts and measures


def _number(cursor: Cursor, token: Token) -> None:
    now, following = cursor.now, cursor.peek().kind
    counts_what_follows = following in (*NOUNS, Kind.OF, Kind.TIMES, Kind.MONEY, Kind.SOME)
    if token.kind is Kind.TIMES:
        now.times = now.times or not now.measure
    elif cursor.last_word.endswith(("'s", "s'")) and counts_what_follows:  # `the office's three paintings`
        now.words, now.count = [], token
    elif not now.words or now.count or (counts_what_follows and not now.times):
        cursor.begin(token)
        cursor.now.count = token
    elif following in VERBS or token.kind is Kind.DICE:
        now.words.append(token)  # a label, as in `jar 2 holds`
    else:
        now.count = token
    cursor.cover(token)


def _measure(cursor: Cursor, token: Token) -> None:
    if cursor.now.money or (cursor.has_noun and cursor.peek().kind is Kind.OF):
        cursor.begin(token)
    cursor.now.measure = cursor.now.measure or token
    is_worth_of = (cursor.peek().kind, cursor.peek(1).kind) == (Kind.WORTH, Kind.OF)
    cursor.index += is_worth_of or cursor.peek().word in english.DIMENSIONS
    cursor.cover(token)
