"""A phrase in its sentence: what is said of it, what it is in, and whether it is treasure."""

from enum import Enum, auto

from msgspec import Struct

from laden.model.amounts import Amount
from laden.reader import english, nouns
from laden.reader.english import Kind
from laden.reader.layout import Passage
from laden.reader.likeness import Match, Names
from laden.reader.phrases import Figure, Phrase, head_of
from laden.reader.tokens import Token
from laden.rules.names import is_plural, singular
from laden.rules.schema import TREASURE


class Role(Enum):
    """The part that a group plays in its clause."""

    SUBJECT = auto()  # or a member of a list that has no verb
    OBJECT = auto()
    CONTENTS = auto()
    DETAIL = auto()  # `with a ruby in its hilt`
    PLACE = auto()  # `under the bed`


class Mark(Enum):
    """What the text has said of a find."""

    WORN = auto()
    PINNED = auto()
    EMPTY = auto()
    HAS_PLACE = auto()
    HOLDS = auto()
    HOLDS_TREASURE = auto()
    IDENTIFIED = auto()  # `the mace is a mace of disruption`
    CITED = auto()  # `(see appendix B)`
    DESCRIPTION = auto()  # of the line above
    PARTLY_GONE = auto()  # `5 torches (2 used)`
    SHARES_PRICE = auto()  # `a ring and a brooch worth 50 gp each`
    NOTED = auto()  # it went into another thing's note
    EXPLAINED = auto()  # it is gone, is a heading, or is told in other words too
    DOUBTFUL = auto()  # it must be asked about


class Clause(Struct, eq=False):
    """`is_prose` if it is written as a sentence, where a list would not have a full stop."""

    is_prose: bool
    verb: Kind | None = None
    subject: "Find | None" = None
    paying: bool = False


class Group(Struct, eq=False):
    """Phrases that commas and `and` join. `owner` is what they are in, or about, or their verb's subject."""

    role: Role
    clause: Clause
    verb: Kind | None = None
    owner: "Find | None" = None
    outer: "Group | None" = None
    link: str = ""
    each: bool = False
    members: "list[Find]" = []
    has_treasure: bool = False
    has_listed: bool = False

    @property
    def is_main(self) -> bool:
        """Neither details nor places."""
        return self.role not in (Role.DETAIL, Role.PLACE)

    @property
    def is_list(self) -> bool:
        """With neither a verb nor a full stop."""
        return not (self.clause.verb or self.clause.is_prose)


class Find(Struct, eq=False):
    """It accounts for its passage from `start` to `end`."""

    phrase: Phrase
    passage: Passage
    group: Group
    name: str
    match: Match | None
    count: Token | None
    measure: Token | None
    start: int
    end: int
    figures: dict[str, Figure] = {}
    spare: Figure | None = None
    """A number that is not its count, and has no unit: `3 gems (50)`."""
    owner: str = ""
    title: str = ""
    """The spell of `scroll (light)`."""
    detail: str = ""
    details: "list[Find]" = []
    around: "list[Find]" = []
    """Every detail and place that follows it, where `details` are only those that are part of its name."""
    notes: list[str] = []
    inside: "Find | None" = None
    refers_to: "Find | None" = None
    part_of: "Find | None" = None
    fewer: Amount = 0
    """How many of these the text goes on to name apart."""
    marks: set[Mark] = set()
    dropped: bool = False
    """A heading, or something sold: not a thing, whatever else is said of it."""
    taken: bool = False

    @classmethod
    def of(cls, phrase: Phrase, passage: Passage, group: Group, name: str, names: Names) -> "Find":
        """A phrase of which nothing more is known yet."""
        match = names.match(name) if name else None
        return cls(
            phrase, passage, group, name, match, phrase.count, phrase.measure, phrase.start, phrase.end
        )

    @property
    def meant(self) -> "Find":
        """The earlier find that this refers to, or else itself."""
        return self.refers_to or self

    @property
    def text(self) -> str:
        """The words that it accounts for, as they were written."""
        return self.passage.text[self.start : self.end]

    @property
    def head(self) -> str:
        """The noun that its name is about, in the singular."""
        return head_of(self.name)

    @property
    def number(self) -> Amount:
        """How many there are, as far as the text says."""
        return (self.count.amount or 0 if self.count else 1) * (1 + self.phrase.pair)

    @property
    def is_main(self) -> bool:
        """Neither a detail of another thing nor the place where one is."""
        return self.group.is_main

    @property
    def is_definite(self) -> bool:
        """A pronoun, or a name with `the` or `his`."""
        return self.phrase.det is Kind.THE or self.phrase.is_pronoun

    @property
    def is_counted(self) -> bool:
        """With a number, `a`, `a pair of` or a figure before it."""
        return bool(self.count or self.phrase.det is Kind.A or self.phrase.pair or self.phrase.before)

    @property
    def is_among_treasure(self) -> bool:
        """Counted, and one of several in a list that has treasure in it."""
        return self.group.has_treasure and len(self.group.members) > 1 and self.is_counted

    @property
    def count_is_last(self) -> bool:
        """As in `torch x3` and `arrows (20)`."""
        return bool(self.count and self.phrase.words and self.count.start > self.phrase.words[0].start)

    @property
    def is_many(self) -> bool:
        """By its count if it has one, or else by a plural."""
        if self.count or self.phrase.pair:
            return self.count is None or self.count.amount != 1 or self.phrase.pair
        is_name_of_one = self.match and self.match.exact and is_plural(self.match.base)  # `saddlebags`
        return is_plural(self.name) and not is_name_of_one

    @property
    def is_listed(self) -> bool:
        """The catalogue or the party has it by this very name."""
        return bool(self.match and self.match.exact)

    @property
    def is_coin(self) -> bool:
        """The name of a coin, with no sum."""
        return bool(self.match and self.match.is_coin)

    @property
    def is_piece(self) -> bool:
        """Only a unit of something else: `flasks`, `sets`."""
        return singular(self.name.casefold()) in nouns.PIECES

    @property
    def is_paid(self) -> bool:
        """Paid, offered or owed."""
        return self.group.clause.paying or self.group.verb is Kind.PAYS

    @property
    def holds_something(self) -> bool:
        """The text says what it carries, or what is in it."""
        return not self.marks.isdisjoint((Mark.HOLDS, Mark.HOLDS_TREASURE))

    def is_like(self, other: "Find") -> bool:
        """Both are, or are like, the same listed thing."""
        return bool(self.match and other.match and self.match.base == other.match.base)

    @property
    def is_container(self) -> bool:
        """By the game's tags, or by being a bag or a box in English."""
        if self.match and (self.match.item.is_container or self.match.item.opens):
            return True
        return self.head in nouns.HOLDERS and " of " not in self.name and not self.is_magic

    @property
    def is_magic(self) -> bool:
        """Known to be, or a known thing with a bonus."""
        sounds_so = " +" in f" {self.name}" or "wand of " in self.name.casefold()
        return bool(self.match and (self.match.is_magic or sounds_so))

    @property
    def is_proper(self) -> bool:
        """`Staff of Ruling`, in the middle of a sentence."""
        capitals = [word for word in self.name.split() if word[0].isupper()]
        return len(capitals) > 1 and self.head.title() in "".join(capitals) and self.start > 0

    @property
    def is_treasure(self) -> bool:
        """A gem, a jewel or an art object."""
        return bool(self.match and TREASURE in self.match.item.tags and not self.is_container)

    @property
    def is_fine(self) -> bool:
        """Made of something precious."""
        return not nouns.PRECIOUS.isdisjoint(
            f"{self.name} {self.detail}".casefold().replace("-", " ").split()
        )

    @property
    def is_valuable(self) -> bool:
        """Known to be a gem, a jewel, an art object or magic; or known, and made of something precious."""
        if not self.match or self.match.is_coin or self.is_scenery:
            return False
        return " " in self.name and (self.is_fine or self.is_magic or self.is_treasure)

    @property
    def is_hoard(self) -> bool:
        """A word for treasure as a whole, such as `loot` or `coins`."""
        is_named = " " in self.name or (self.is_counted and self.head != "set")
        is_one = (self.head in nouns.GENERIC or self.head == "set") and is_named and not self.is_many
        if is_one or self.head not in nouns.HOARDS:
            return False
        return not (self.match and (self.is_magic or " " in self.match.base))

    @property
    def is_scenery(self) -> bool:
        """A person, a place, furniture or litter, which prose often names and seldom means as treasure."""
        is_carving = self.head in nouns.PEOPLE and not nouns.PRECIOUS.isdisjoint(self.name.casefold().split())
        is_known = self.is_magic or (self.match and " " in self.match.base)
        return self.head in nouns.SCENERY and not (is_known or is_carving)

    @property
    def is_never_a_thing(self) -> bool:
        """A person, a place, or a word of the rules."""
        return self.is_rule or (self.is_scenery and self.head in nouns.NEVER_THINGS)

    @property
    def is_rule(self) -> bool:
        """`200 XP`, `p. 133`, `a DC 15 check using thieves' tools`."""
        is_known = self.is_magic or self.is_listed
        is_numbered = any(word.word in english.NUMBERED for word in self.phrase.words[:-1])
        return (is_numbered or self.head in nouns.RULES or self.head in english.SCORES) and not is_known

    @property
    def is_stuff(self) -> bool:
        """`bone` in the list `blood, bone, horn`, where it is no adjective."""
        is_in_list = self.group.is_list and bool(self.group.members)
        return is_in_list and self.name.casefold() in nouns.STUFFS - nouns.METALS

    @property
    def only_qualifies(self) -> bool:
        """It has adjectives and no noun: `old and bloodstained`."""
        if self.match or self.is_stuff:
            return False
        return all(
            english.is_participle(word.word) or word.word in nouns.ADJECTIVES for word in self.phrase.words
        )

    @property
    def has_figure(self) -> bool:
        """It is money, or has a price or a weight."""
        return bool(self.phrase.money or self.figures)


class Aside(Struct, eq=False):
    """Words in brackets, or after a colon or a dash. They follow a `host`, and name the `inner` finds."""

    host: Find
    token: Token
    inner: list[Find]

    @property
    def is_label(self) -> bool:
        """After a colon or a dash."""
        return self.token.word == ":"

    @property
    def main(self) -> list[Find]:
        """What it names that is neither a detail nor explained yet."""
        return [find for find in self.inner if find.is_main and not find.dropped]

    @property
    def sums(self) -> list[Find]:
        """Those of `main` that are money."""
        return [find for find in self.main if find.phrase.money]

    @property
    def is_only_a_number(self) -> bool:
        """`(3)`, `(x3)`, `(3 each)`."""
        kinds = {token.kind for token in self.token.inside}
        return len(self.inner) == 1 and kinds - {Kind.EACH, Kind.TIMES} == {Kind.NUMBER}
