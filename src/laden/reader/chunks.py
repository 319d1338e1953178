"""From a sentence's tokens to its phrases, each with the links that lead to it.

    phrase  =  [the | a | some | each] [COUNT [x]] [QUANTITY] words [of words] [x COUNT] ASIDE*
            |  MONEY ASIDE*
    figure  =  [each | total] (worth MONEY+ | weighing WEIGHT) [each | total]
    link    =  a comma, `and`, a preposition, a participle or a verb

A QUANTITY is money, a weight or a measure.
Where one phrase runs straight into the next, the word between them was a verb that we do not know.
"""

from msgspec.structs import replace

from laden.reader import english, nouns
from laden.reader.english import VERBS, Kind
from laden.reader.likeness import Names
from laden.reader.phrases import Phrase, as_figure, head_of
from laden.reader.tokens import Token, at
from laden.rules.names import is_plural, singular
from laden.rules.schema import TREASURE

_NOUNS = (Kind.WORD, Kind.NAME)
_DETERMINERS = (Kind.A, Kind.THE, Kind.SOME, Kind.NO, Kind.IT, Kind.THEY)
_MARKERS = (Kind.WORTH, Kind.WEIGHS, Kind.TOTAL, Kind.EACH)
_BEFORE_FIGURE = (*_MARKERS, Kind.OF, Kind.A, Kind.SOME, Kind.AT, Kind.FOR, Kind.IS)
_QUANTITIES = (Kind.MONEY, Kind.WEIGHT, Kind.MEASURE)
_FARTHEST = 12
"""How many tokens ahead any rule looks."""


def phrases(tokens: list[Token], names: Names) -> list[Phrase]:
    chunker = _Chunker(tokens, names)
    while chunker.index < len(tokens):
        chunker.index += 1
        chunker.take(tokens[chunker.index - 1])
    chunker.close()
    return chunker.done


class _Chunker:
    """`now` is the phrase that is being built. `index` is of the token after the one that is being taken."""

    def __init__(self, tokens: list[Token], names: Names) -> None:
        self.tokens, self.names, self.index = tokens, names, 0
        self.done: list[Phrase] = []
        self.now = Phrase()

    def peek(self, ahead: int = 0) -> Token:
        return at(self.tokens, self.index + ahead)

    @property
    def last_word(self) -> str:
        return self.now.words[-1].word if self.now.words else ""

    @property
    def has_noun(self) -> bool:
        """Whether the words so far are more than adjectives."""
        return bool(self.now.words) and not self.is_adjective(self.last_word)

    @property
    def has_aside_after(self) -> bool:
        """`[50 gp] jade idol` has its aside before."""
        return (
            bool(self.now.words and self.now.asides) and self.now.asides[-1].start > self.now.words[0].start
        )

    def is_adjective(self, word: str) -> bool:
        has_ending = len(word) > 4 and word.endswith(english.ADJECTIVE_ENDINGS)
        return word in nouns.ADJECTIVES or (
            (has_ending or word in english.PARTICIPLES) and not self.is_thing(word)
        )

    def is_thing(self, word: str) -> bool:
        return word not in nouns.ADJECTIVES and bool(self.names.match(word))

    def close(self) -> None:
        now = self.now
        if (
            now.has_substance
            or now.asides
            or now.figure
            or now.is_pronoun
            or now.det is Kind.NO
            or now.partitive
        ):
            self.done.append(now)
            self.now = Phrase()
        else:
            self.now = Phrase(now.links)

    def link(self, token: Token, kind: Kind | None = None) -> None:
        self.close()
        self.now.links.append(replace(token, kind=kind) if kind else token)

    def cover(self, token: Token) -> None:
        self.now.start, self.now.end = token.start if self.now.start < 0 else self.now.start, token.end

    def begin(self, token: Token) -> None:
        """A new phrase starts with no link before it: it is the next in a list, or a verb's object."""
        now = self.now
        if not (now.has_substance or now.asides or now.is_pronoun):
            return
        is_whole = now.money or (now.det is not Kind.THE and now.words and self.names.match(now.name))
        has_verb = now.det is Kind.THE or now.is_pronoun or token.kind in _DETERMINERS or self.ends_in_verb()
        if has_verb and not is_whole and len(now.words) > 1 and self.last_word.endswith(("s", "ed")):
            now.words.pop()
            now.end = now.words[-1].end
        self.link(token, Kind.DOES if has_verb and not is_whole else Kind.COMMA)

    def ends_in_verb(self) -> bool:
        now = self.now
        looks_so = len(now.words) > 1 and self.last_word.endswith(("s", "ed"))
        return looks_so and not (now.count or self.names.match(now.name))

    def take(self, token: Token) -> None:
        kind = token.kind
        if kind in _NOUNS or self.continues_name(token):
            self.noun(token)
        elif kind in _DETERMINERS:
            self.determiner(token)
        elif kind in (Kind.NUMBER, Kind.DICE, Kind.TIMES):
            self.number(token)
        elif kind is Kind.MEASURE:
            self.measure(token)
        elif kind in (Kind.MONEY, Kind.WEIGHT):
            self.sum_or_weight(token)
        elif kind in _MARKERS:
            self.marker(token)
        elif token.word == "at" and self.peek().kind is Kind.MONEY:
            self.marker(replace(token, kind=Kind.WORTH))
        elif kind is Kind.ASIDE:
            self.aside(token)
        elif kind is Kind.OF:
            self.of(token)
        elif token.word == "per" and self.now.money:
            self.now.spread = "each"
            self.link(token)
        elif not self.joins_adjectives(token):
            self.link(token)
        elif self.now.words:
            self.now.words.append(token)

    # Words

    def continues_name(self, token: Token) -> bool:
        """`statue of a bear`, `map of the 3 realms`, `five assorted gems`."""
        now = self.now
        if self.last_word == "of":
            return token.kind in (Kind.A, Kind.THE, Kind.NUMBER, Kind.SOME)
        return token.kind is Kind.SOME and not now.words and bool(now.count or now.before)

    def joins_adjectives(self, token: Token) -> bool:
        """`a small, locked box`; `a gold and ruby ring`."""
        now = self.now
        if token.kind not in (Kind.COMMA, Kind.AND) or now.money or self.has_aside_after:
            return False
        if self.peek().kind not in (*_NOUNS, *(Kind.WEIGHT, Kind.MEASURE) * bool(now.det or now.count)):
            return False
        if not now.words:
            return bool(now.det and (now.measure or now.before))
        if token.kind is Kind.COMMA and self.is_item_of_list():
            return False
        if token.word == "and" and self.ends_title():
            return True
        is_one_thing = now.det is Kind.A and token.kind is Kind.AND
        listed = self.names.rules.find(now.name)
        if self.names.knows(now.name) and listed not in self.names.rules.coins and not is_one_thing:
            return False
        is_stone = is_one_thing and nouns.SORT_OF.get(self.last_word) == "gem"
        describes = self.last_word in nouns.ADJECTIVES - nouns.STUFFS and not self.names.match(
            self.peek().word
        )
        is_stuff = (" of " in now.name and not describes) or (
            (now.measure or now.before) and not (now.det or now.count)
        )  # `3 yards of silk`
        return is_stone or not (self.has_noun or is_stuff)

    def is_item_of_list(self) -> bool:
        """No comma joins adjectives in `dragon bone, horn`, `blood, bone, horn` or `sleep, light, shield`."""
        now = self.now
        is_in_middle = now.is_bare and now.kinds == [Kind.COMMA]
        if self.last_word in nouns.STUFFS:
            return is_in_middle or not all(self.is_adjective(word.word) for word in now.words)
        return is_in_middle and self.names.knows(self.words_ahead(0))

    def ends_title(self) -> bool:
        """`scroll of detect evil and good`."""
        is_titled = head_of(self.now.name) in nouns.TITLED and " of " in self.now.name
        word = self.peek().word
        is_last_word = self.peek(1).kind not in (*_NOUNS, Kind.OF) and not is_plural(word)
        return is_titled and is_last_word and not (self.names.knows(self.now.name) or self.names.match(word))

    def noun(self, token: Token) -> None:
        now = self.now
        if token.kind is Kind.WORD and self.starts_description(token.word):
            self.link(token, Kind.WITH)
            return
        if now.name == "items" and now.start == 0:  # a stat block's label, which has no colon
            self.link(token, Kind.COMMA)
        elif now.money or (self.has_noun and self.has_aside_after):
            is_next = not now.money and self.names.match(self.words_ahead(-1))
            self.link(token, Kind.COMMA if is_next else Kind.WITH)
        self.now.words.append(token)
        self.cover(token)

    def starts_description(self, word: str) -> bool:
        """Whether this is the participle of `a ring studded with pearls` or `lying in the dust`."""
        now, following = self.now, self.peek().kind
        if not english.is_participle(word) or word in nouns.LOOK_LIKE_VERBS or self.is_thing(word):
            return False
        if self.last_word == "of" or (not now.words and now.det):
            return False
        if following in (Kind.AT, Kind.WITH, Kind.SHOWING, Kind.FOR):
            return True
        if self.has_noun and following not in _NOUNS and not word.endswith(("ing", "set")):
            return not self.names.knows(f"{now.name} {word}")
        if word.endswith("ing") and following in (*_DETERMINERS, Kind.NUMBER):
            return True
        is_whole = self.has_noun and self.names.match(now.name) and not self.names.match(f"{now.name} {word}")
        return bool(is_whole) and word != "set" and (following not in _NOUNS or " of " in now.name)

    def determiner(self, token: Token) -> None:
        if self.now.words or not self.now.partitive:
            self.begin(token)
            self.now.det = self.now.det or token.kind
        self.cover(token)

    def of(self, token: Token) -> None:
        now, following = self.now, self.peek().kind
        if self.last_word in ("pair", "pairs", "couple", "brace") and len(now.words) == 1:
            now.words, now.pair = [], True
        elif now.words:
            self.link(token, Kind.HOLDING) if self.holds_what_follows() else now.words.append(token)
        elif following in (Kind.THE, Kind.THEY, Kind.WHICH) and (now.count or now.det):
            now.partitive, self.index = True, self.index + 1
        elif now.count and not (now.measure or now.before or now.count.word.split()[-1] in english.MULTIPLES):
            now.words.append(token)  # `three potions: two of healing`

    def holds_what_follows(self) -> bool:
        """`a bag of 300 sp`, `a heap of 12 gems`, `a sack of loot (...)`; but `a map of 3 realms`."""
        match, noun = self.names.match(self.now.name), singular(self.last_word)
        is_container = bool(match and match.item.is_container) or noun in nouns.HOLDERS
        if self.peek().kind in (*_QUANTITIES, Kind.DICE):
            return True
        if self.peek().kind is Kind.NUMBER:
            is_heap = is_container or noun in nouns.HEAPS | nouns.PIECES
            return is_heap or self.peek(1).kind is Kind.NONE or self.are_priced_each(self.end_of_name(1))
        end = self.end_of_name(0)
        is_money = singular(self.peek(end - 1).word) in nouns.HOARDS | nouns.METALS
        return is_container and is_money and self.peek(end).kind is Kind.ASIDE

    def are_priced_each(self, ahead: int) -> bool:
        after = self.peek(ahead).inside or [self.peek(ahead + n) for n in range(3)]
        return {Kind.EACH, Kind.MONEY} <= {token.kind for token in after}

    def words_ahead(self, start: int) -> str:
        return " ".join(self.peek(n).word for n in range(start, self.end_of_name(0)))

    def end_of_name(self, ahead: int) -> int:
        return next((n for n in range(ahead, _FARTHEST) if self.peek(n).kind not in _NOUNS), _FARTHEST)

    def aside(self, token: Token) -> None:
        now = self.now
        is_first = not (now.has_substance or now.asides)
        if is_first and [each.kind for each in token.inside] == [Kind.NUMBER] and self.peek().kind in _NOUNS:
            now.count = token.inside[0]  # `(3) shovels`
        elif is_first and self.done and not (now.links or now.det):
            self.done[-1].asides.append(token)
            return
        else:
            now.asides.append(token)
        self.cover(token)

    # Counts and measures

    def number(self, token: Token) -> None:
        now, following = self.now, self.peek().kind
        counts_what_follows = following in (*_NOUNS, Kind.OF, Kind.TIMES, Kind.MONEY, Kind.SOME)
        if token.kind is Kind.TIMES:
            now.times = now.times or not now.measure
        elif self.last_word.endswith(("'s", "s'")) and counts_what_follows:  # `the office's three paintings`
            now.words, now.count = [], token
        elif not now.words or now.count or (counts_what_follows and not now.times):
            self.begin(token)
            self.now.count = token
        elif following in VERBS or token.kind is Kind.DICE:
            now.words.append(token)  # a label, as in `jar 2 holds`
        else:
            now.count = token
        self.cover(token)

    def measure(self, token: Token) -> None:
        if self.now.money or (self.has_noun and self.peek().kind is Kind.OF):
            self.begin(token)
        self.now.measure = self.now.measure or token
        is_worth_of = (self.peek().kind, self.peek(1).kind) == (Kind.WORTH, Kind.OF)
        self.index += is_worth_of or self.peek().word in english.DIMENSIONS
        self.cover(token)

    # Money and weights

    def sum_or_weight(self, token: Token) -> None:
        """One with no marker: it follows a name, leads one, or stands alone as coins."""
        now, goods_at = self.now, self.goods_follow(token)
        leads_name = self.peek().kind in _NOUNS and not (self.is_description() or now.money)
        is_within_name = leads_name and bool(now.det or now.count) and not self.has_noun
        follows_figure = bool(self.done and self.done[-1].figure) and not (now.links or now.has_substance)
        if (follows_figure or self.is_of_name_before(token)) and not (goods_at or is_within_name):
            self.figure(token, self.index - 1, stated=token.kind is Kind.WEIGHT or follows_figure)
            return
        if (now.words and not is_within_name) or now.money or now.is_pronoun:
            self.begin(token)
        now, figure = self.now, as_figure(token, self.names.rules)
        is_counted = bool(now.count or now.det is Kind.A)
        if figure and (goods_at or leads_name or (is_counted and (token.kind is Kind.WEIGHT or now.times))):
            self.index += goods_at
            figure.spread = "each" if is_counted and not goods_at else "all"
            figure.stated = bool(is_counted or goods_at or token.kind is Kind.WEIGHT)
            now.words = []
            now.before.append(figure)
        elif token.kind is Kind.WEIGHT:
            self.figure(token, self.index - 1)
            return
        else:
            if now.count:
                self.link(token, Kind.COMMA)
            self.now.money = token
        self.cover(token)

    def is_of_name_before(self, token: Token) -> bool:
        """`ruby 50 gp`; but not `the ogre hoards 50 gp` or `chest 200 cp, 50 gp`."""
        now = self.now
        if not now.words or now.det is Kind.THE or self.ends_in_verb():
            return False
        is_label = now.name in nouns.METALS or head_of(now.name) in nouns.MONEY
        follows_label = is_label or any(aside.word == ":" for aside in now.asides)
        return token.kind is not Kind.MONEY or not (follows_label or self.is_list_of_sums(-1))

    def is_list_of_sums(self, ahead: int) -> bool:
        first, link, second = (self.peek(ahead + n).kind for n in range(3))
        return first is second is Kind.MONEY and link in (Kind.COMMA, Kind.AND)

    def is_description(self) -> bool:
        word = self.peek().word
        return english.is_participle(word) and not self.is_thing(word) and self.peek(1).kind not in _NOUNS

    def goods_follow(self, token: Token) -> int:
        """How many words of `of`, `worth of` or `in` follow, if goods follow them: `50 gp in gems`."""
        first = self.peek().word
        size = 2 if (first, self.peek(1).word) == ("worth", "of") else int(first in ("of", "in", "worth"))
        if not size or self.peek(size).kind not in (*_NOUNS, Kind.SOME):
            return 0
        if first != "in":
            return size
        noun = self.peek(self.end_of_name(size + 1) - 1).word
        match = self.names.match(noun)
        is_mass = is_plural(noun) or head_of(noun) in nouns.HOARDS or noun in nouns.METALS
        is_goods = (
            not match.item.is_container and (is_mass or TREASURE in match.item.tags) if match else is_mass
        )
        return size if is_goods and token.kind is Kind.MONEY else 0

    def marker(self, token: Token) -> None:
        """`worth`, `weighing`, `each` or `total`: the start of a figure, if one follows."""
        start = self.index - 1
        gap = next((n for n in range(_FARTHEST) if self.peek(n).kind not in _BEFORE_FIGURE), _FARTHEST)
        kinds = {token.kind, *(self.peek(n).kind for n in range(gap))}
        kind = next((each for each in (Kind.WEIGHS, Kind.WORTH) if each in kinds), None)
        following = self.peek(gap)
        if token.kind is Kind.TOTAL and not kind and self.is_list_of_sums(gap) and not self.now.money:
            self.link(token, Kind.IS)  # `the coins total 60 cp and 26 sp`
        elif self.now.money and Kind.OF not in kinds and not (kind and following.kind is Kind.MONEY):
            self.after_money(token)
        elif as_figure(following, self.names.rules, kind) and (kind or self.adds_up(token, kinds, following)):
            if Kind.IS in kinds or token.word in ("weighs", "weigh"):
                self.link(token, Kind.IS)
            self.index += gap + 1
            self.figure(following, start, kind)
        elif token.kind is Kind.EACH:
            self.each(token)
        elif token.word in ("be sold", "fetch", "fetches") and (gap := self.later_price()):
            self.index += gap
            self.figure(self.peek(-1), start, Kind.WORTH)
        elif following.kind is Kind.MONEY and kind:  # dice: nothing is known of the price
            self.link(token, Kind.FOR)
        elif token.kind is not Kind.TOTAL:
            in_name = self.now.words or self.now.det
            self.noun(replace(token, kind=Kind.WORD)) if in_name else self.link(token, Kind.WITH)

    def adds_up(self, token: Token, kinds: set[Kind], figure: Token) -> bool:
        """`total: 90 gp` and `for a total of 90 gp` add up other things; `a total of 90 gp` is coins."""
        after_for = any(link.word in ("for", "to") for link in self.now.links)
        return figure.kind is not Kind.NUMBER and (
            token.kind is Kind.EACH or Kind.OF not in kinds or after_for
        )

    def later_price(self) -> int:
        """How far ahead the price ends in `can be sold to a collector for 50 gp`."""
        ahead = next((n for n in range(_FARTHEST) if self.peek(n).kind is Kind.MONEY), _FARTHEST)
        return ahead + 1 if ahead < _FARTHEST and as_figure(self.peek(ahead), self.names.rules) else 0

    def after_money(self, token: Token) -> None:
        """`50 gp each`, `300 gp total`, `25 gp value`. Whose they are decides whether they are prices."""
        now = self.now
        if token.kind in (Kind.EACH, Kind.TOTAL):
            now.spread = "each" if token.kind is Kind.EACH else "all"
        elif now.money and (figure := as_figure(now.money, self.names.rules)):
            now.money, now.figure = None, figure
        self.cover(token)

    def each(self, token: Token) -> None:
        now, following = self.now, self.peek().kind
        if not now.has_substance and following in (*_NOUNS, Kind.OF):
            now.det, now.each = Kind.THE, True
            self.index += following is Kind.OF
            self.cover(token)
        elif now.count and following in (Kind.NONE, Kind.COMMA, Kind.AND, Kind.CLAUSE):
            now.spread = "each"
        else:
            self.link(token)

    def figure(self, token: Token, start: int, marker: Kind | None = None, stated: bool = True) -> None:
        """A price or a weight as a phrase of its own, from the token at `start` to what qualifies it."""
        rules = self.names.rules
        if not (figure := as_figure(token, rules, marker)):
            self.link(token, Kind.COMMA)
            self.now.money = token if token.kind is Kind.MONEY else None
            self.cover(token)
            return
        while self.peek().kind is token.kind:  # `3 gp 4 sp` is one price, and `1 Bulk 2 L` one weight
            more, unit = as_figure(self.peek(), rules), figure.tokens[-1].unit
            if not more or more.amount >= rules.coins.get(unit, rules.units.get(unit, 0)):
                break
            figure.amount, figure.tokens = figure.amount + more.amount, figure.tokens + more.tokens
            self.index += 1
        each_leads_on = self.peek(1).kind in (Kind.HAS, Kind.WORTH, Kind.WEIGHS, Kind.HOLDING, Kind.OF)
        self.index += self.peek().kind is Kind.TOTAL or (self.peek().kind is Kind.EACH and not each_leads_on)
        if self.peek().word == "per" and self.peek(1).kind in _NOUNS:
            figure.per, self.index = singular(self.peek(1).word), self.index + 2
        kinds = {each.kind for each in self.tokens[start : self.index]}
        figure.spread = "each" if Kind.EACH in kinds or figure.per else "all" if Kind.TOTAL in kinds else ""
        figure.kind = "load" if self.tokens[start].word == "counts" else figure.kind
        figure.stated = stated or bool(figure.spread)
        self.close()
        self.now.figure, self.now.start, self.now.end = figure, self.tokens[start].start, self.peek(-1).end
        self.close()
