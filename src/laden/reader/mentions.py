"""All that a text has named so far, and which of its sums of money are accounted for."""

from collections import deque
from collections.abc import Iterable

from laden.model.amounts import Amount
from laden.reader import english, nouns
from laden.reader.english import Kind
from laden.reader.finds import Find, Mark, Role
from laden.reader.layout import Passage
from laden.reader.likeness import Names
from laden.reader.phrases import Figure, worth_of
from laden.reader.tokens import Token
from laden.rules.names import fold, singular

REMEMBERED = 12
"""How far back `the gems` or `it` can reach."""


class Mentions:
    """`finds` are all of them in the text's order, and `recent` those that a pronoun may mean."""

    def __init__(self, names: Names) -> None:
        self.names, self.rules = names, names.rules
        self.finds: list[Find] = []
        self.recent: deque[Find] = deque(maxlen=REMEMBERED)
        self.used: list[tuple[Passage, int, int]] = []
        """Stretches of text that gave a figure to a thing named elsewhere."""
        self.unused: list[str] = []
        """Figures in a thing's aside that gave nothing."""
        self.totals: dict[int, Amount] = {}
        """For each sum, by identity, that is part of something called a total: all of that."""
        self._placed: set[int] = set()

    # Figures

    def place(self, tokens: Iterable[Token]) -> None:
        """These need no question."""
        self._placed.update(map(id, tokens))

    def is_placed(self, money: Token) -> bool:
        """Whether this sum needs no question."""
        return id(money) in self._placed

    def drop(self, *finds: Find) -> None:
        """These are no things, and their money is accounted for: they are gone, or are told again."""
        for find in finds:
            find.dropped = True
            find.marks.add(Mark.EXPLAINED)
            self._place_all_of(find)

    def take(self, find: Find) -> None:
        """It is treasure, so its money is accounted for."""
        find.taken, find.dropped = True, False
        self._place_all_of(find)
        if find.part_of:
            find.part_of.fewer += find.number

    def _place_all_of(self, find: Find) -> None:
        self.place(filter(None, [find.phrase.money]))
        self.place(token for figure in find.figures.values() for token in figure.tokens)

    def hand_over(self, find: Find, host: Find) -> None:
        """Gives the host every figure that was taken to be of the find."""
        for figure in find.figures.values():
            self.give(host, figure)

    def give(self, find: Find, figure: Figure) -> bool:
        """Says whether it could be: a thing has one price, though that may be given for one and for all."""
        find = find.meant
        if figure.kind == "load":
            self.place(figure.tokens)
            return True
        if money := find.phrase.money:
            if figure.kind == "weight" or worth_of(money, self.rules) == figure.amount:
                self.place(figure.tokens)
                return True
            if figure.spread != "each":
                return False
        if find.head in nouns.PEOPLE and find.is_scenery:
            return False
        if earlier := find.figures.get(figure.kind):
            low, high = sorted((earlier, figure), key=lambda each: each.amount)
            if high.amount not in (low.amount, low.amount * find.number):
                return False
            spread = earlier.spread if low.amount == high.amount else "each"
            figure = Figure(low.kind, low.amount, low.tokens + high.tokens, spread)
            find.phrase.before = [figure if each is earlier else each for each in find.phrase.before]
        find.figures[figure.kind] = figure
        return True

    # What words refer to

    def rename(self, find: Find, name: str) -> None:
        """Gives a find another name, and looks that up afresh."""
        find.name, find.match = name, self.names.match(name)

    def identify(self, find: Find, true: Find) -> None:
        """What was called one thing turns out to be another."""
        find.name, find.match, true.refers_to = true.name, true.match, find
        find.detail, find.details = "", []
        find.marks.add(Mark.IDENTIFIED)

    def latest(self, many: bool) -> Find | None:
        """What `they` or `it` means."""
        things = [each for each in reversed(self.recent) if _can_be_it(each)]
        fitting = [each for each in things if each.is_many == many]
        return next(iter(fitting or ([] if many else things)), None)

    def latest_plural(self) -> Find | None:
        """The last thing named lately that there are several of."""
        return next((each for each in reversed(self.recent) if each.is_many), None)

    def antecedents(self, find: Find) -> list[Find]:
        """What a pronoun or a name with `the` may mean, the latest first."""
        if not find.phrase.words:
            is_person = find.text.casefold() not in english.IMPERSONAL and not find.phrase.partitive
            return [] if is_person else list(filter(None, [self.latest(find.phrase.det is not Kind.IT)]))
        known = [each for each in reversed(self.recent) if each is not find and not each.dropped]
        words = set(fold(find.name).split())
        same_noun = [each for each in known if each.head == find.head]
        if same := [each for each in same_noun if words <= set(fold(each.name).split())]:
            return same
        if len(words) > 1:  # `each silver nameplate`, after `the nameplates`
            return [each for each in same_noun if " " not in each.name]
        return [each for each in known if each.match and _is_a(each, find.head)]

    def resolve(self, find: Find, host: Find | None) -> None:
        """Ties `the gems` or `two of them` to what was named before. `host` is whose aside this is in."""
        phrase = find.phrase
        is_elliptic = phrase.count and (not phrase.words or phrase.words[0].kind is Kind.OF)
        if phrase.partitive or is_elliptic or phrase.name in english.ONE_OF_THEM:
            self._part(find, host)
        elif host and phrase.det is Kind.IT:
            find.refers_to = host.meant
        elif find.is_definite or phrase.name.startswith("such "):
            find.refers_to = earlier = next(iter(self.antecedents(find)), None)
            if earlier and find.is_magic and " " in find.name and not earlier.is_magic:
                self.identify(earlier, find)
        elif phrase.count and phrase.name == "pieces" and (whole := self.latest_plural()):
            self.rename(find, whole.name)

    def _part(self, find: Find, host: Find | None) -> None:
        """`two of the gems`, `the other`, and after `three potions:`, `two of healing`."""
        phrase = find.phrase
        if host and host.is_many and not host.phrase.money:
            whole: Find | None = host
        elif phrase.partitive and phrase.words:
            whole = next(iter(self.antecedents(find)), None)
        else:
            is_subject = find.group.role is Role.SUBJECT and find.group.clause.is_prose
            is_part = host or phrase.partitive or phrase.words or phrase.before or is_subject
            whole = self.latest_plural() if is_part else None
        if whole:
            names_a_kind = bool(phrase.words) and phrase.words[0].kind is Kind.OF
            noun = singular(whole.name.partition(" of ")[0])
            self.rename(find, f"{noun} {find.name}" if names_a_kind else whole.name)
            find.count = find.count or Token(Kind.NUMBER, "one", find.start, find.end, 1)
            is_another_kind = names_a_kind and " of " in whole.name and not host
            find.part_of, phrase.partitive = None if is_another_kind else whole, True


def _can_be_it(find: Find) -> bool:
    only_holds = find.group.role is Role.SUBJECT and find.group.clause.verb is Kind.HAS
    is_object = find.is_many and find.group.role is Role.OBJECT
    is_the_one = find.is_definite and find.group.role is not Role.CONTENTS
    is_named = find.is_counted or is_object or find.match or is_the_one
    return bool(is_named) and not (find.dropped or find.is_scenery or find.phrase.money or only_holds)


def _is_a(find: Find, noun: str) -> bool:
    """A ruby is a gem and a stone; a mace is a weapon."""
    assert find.match
    sort = "gem" if noun in nouns.STONES or noun in ("jewel", "gemstone") else noun
    return fold(sort) in map(fold, (find.match.base, *find.match.item.tags)) and noun not in nouns.HEAPS
