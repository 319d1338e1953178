"""How the phrases of a sentence bear on each other: what is in what, and what only describes.

1. Commas and `and` make a group. A verb, a preposition or `containing` starts another.
2. A detail or a place lasts until the next phrase that can stand alone in the list around it.
3. Contents run to the end of their own list. In the middle of another list, they end at a comma.
4. `the gems`, `it` and `one of them` mean something named shortly before, if anything fits.
"""

from laden.reader import english, nouns, prices
from laden.reader.asides import settle_aside
from laden.reader.chunks import phrases
from laden.reader.english import VERBS, Kind
from laden.reader.finds import Aside, Clause, Find, Group, Mark, Role
from laden.reader.layout import Passage
from laden.reader.mentions import REMEMBERED, Mentions
from laden.reader.phrases import Phrase
from laden.reader.tokens import Token
from laden.rules.names import is_plural, singular

_ROLES = {Kind.HOLDING: Role.CONTENTS, Kind.AT: Role.PLACE, Kind.FOR: Role.PLACE}
_ROLES |= dict.fromkeys((Kind.WITH, Kind.SHOWING, Kind.WHICH), Role.DETAIL)
_ROLES |= dict.fromkeys(VERBS, Role.OBJECT)


def read_sentence(
    mentions: Mentions, passage: Passage, tokens: list[Token], is_prose: bool, host: Find | None = None
) -> list[Find]:
    """The finds of a sentence, or of an aside to a `host`."""
    sentence, found = _Sentence(mentions, passage, is_prose, host), phrases(tokens, mentions.names)
    is_respective = tokens and "respectively" in passage.text[tokens[0].start : tokens[-1].end + 20]
    in_turn = prices.in_turn(found, mentions) if is_respective else []
    for phrase, following in zip(found, [*found[1:], Phrase()], strict=False):
        if phrase in in_turn:
            target = prices.give_in_turn(mentions, sentence.finds, in_turn, phrase)
        elif phrase.figure:
            target = prices.attach(mentions, passage, phrase, sentence.finds, sentence.group.clause, host)
        else:
            target = sentence.take(phrase, following)
        for aside in phrase.asides:
            sentence.aside(target, aside)
    return sentence.finds


class _Sentence:
    """`main` is the last find that was neither a detail nor a place."""

    def __init__(self, mentions: Mentions, passage: Passage, is_prose: bool, host: Find | None) -> None:
        self.mentions, self.passage, self.is_prose, self.host = mentions, passage, is_prose, host
        self.group = self.new_clause()
        self.finds: list[Find] = []
        self.main: Find | None = None

    @property
    def last(self) -> Find | None:
        return self.finds[-1] if self.finds else None

    def new_clause(self) -> Group:
        return Group(Role.SUBJECT, Clause(self.is_prose))

    def aside(self, host: Find | None, aside: Token) -> None:
        """Reads an aside that follows the `host`, and gives it to whatever it is about."""
        host = host and _subject_of(host, aside)
        is_prose = self.is_prose and aside.word == ":"
        inner = read_sentence(self.mentions, self.passage, aside.inside, is_prose, host)
        if host and not host.is_main and inner and inner[0].is_magic:
            host = host.group.owner or host  # `a rod marked with a star (wand of light)`
        if host:
            settle_aside(self.mentions, Aside(host.meant, aside, inner))

    def take(self, phrase: Phrase, following: Phrase) -> Find | None:
        """Returns what any aside after this phrase is about."""
        name = self.name_of(phrase)
        if not (phrase.has_substance or phrase.det) or self.amends(phrase, name):
            return self.main
        find = Find.of(phrase, self.passage, self.group, name, self.mentions.names)
        self.next_title(find)
        find.group = self.group = self.group_for(find, following)
        self.group.members.append(find)
        if find.count_is_last and _counts_its_owner(find) and (owner := self.group.owner):
            owner.count, owner.phrase.times, find.count = find.count, phrase.times, None
        if self.group.role is Role.SUBJECT:
            self.group.clause.subject = find
        if find.is_main and not phrase.money:
            self.mentions.resolve(find, self.host)
        if self.group.owner and not phrase.money:
            self.say_of(self.group.owner, find)
        for figure in phrase.before:
            self.mentions.give(find, figure)
        self.finds.append(find)
        self.mentions.finds.append(find)
        if find.is_main:
            self.main = find
            if not self.host and find.meant.name:
                self.mentions.recent.append(find.meant)
        return find

    def name_of(self, phrase: Phrase) -> str:
        """`the powers of a cloak of protection` names the cloak."""
        words, names = phrase.words, self.mentions.names
        name = self.passage.text[words[0].start : words[-1].end].strip('"“”') if words else ""
        if phrase.count and not names.knows(name):
            name = _with_of(name)
        ends_in_name = [word.kind for word in words[1:][-2:]] == [Kind.A, Kind.NAME]
        inner = names.match(words[-1].word) if ends_in_name and not names.match(name) else None
        return words[-1].word if inner and inner.is_magic else name

    def amends(self, phrase: Phrase, name: str) -> bool:
        """`torch, 5`, `longsword, +1` and `rope, 50 ft` say more of the thing before the comma."""
        main, names = self.main, self.mentions.names
        is_next = phrase.kinds == [Kind.COMMA] or (phrase.times and not phrase.kinds)
        if not (main and is_next) or main is not self.last or main.phrase.money:
            return False
        is_word = len(phrase.words) == 1 and phrase.is_bare and not names.knows(name)
        if is_word and main.name and (name.startswith("+") or names.is_quality(name, in_brackets=False)):
            self.mentions.rename(main, f"{name} {main.name}")
        elif name or phrase.money or phrase.before or phrase.det or (phrase.count and main.count):
            return False
        main.phrase.times |= phrase.times
        main.count, main.measure = main.count or phrase.count, main.measure or phrase.measure
        main.end = phrase.end
        return True

    def next_title(self, find: Find) -> None:
        """After `potions of healing`, `climbing` is another potion."""
        titled = (each for each in self.group.members[:-REMEMBERED:-1] if each.head in nouns.TITLED)
        first = next((each for each in titled if is_plural(each.name) and " of " in each.name), None)
        if not first:
            return
        if not (find.name and find.phrase.is_bare and set(find.phrase.kinds) <= {Kind.COMMA, Kind.AND}):
            return
        name = f"{singular(first.name).partition(' of ')[0]} of {find.name}"
        if self.mentions.names.knows(name):
            self.mentions.rename(find, name)
            find.part_of = first if first.count else None

    # Groups

    def group_for(self, find: Find, following: Phrase) -> Group:
        kinds, link = find.phrase.kinds, find.phrase.links[-1].word if find.phrase.links else ""
        if Kind.CLAUSE in kinds:
            ended = self.group.clause
            ended.verb = ended.verb or next((kind for kind in kinds[:1] if kind in VERBS), None)
            self.group = self.new_clause()
            kinds = kinds[len(kinds) - kinds[::-1].index(Kind.CLAUSE) :]
        clause, is_relative, each = self.group.clause, Kind.WHICH in kinds, Kind.EACH in kinds
        verb = next((kind for kind in (Kind.PAYS, Kind.HAS, Kind.IS, Kind.DOES) if kind in kinds), None)
        if verb and not is_relative:
            clause.verb, clause.paying = clause.verb or verb, verb is Kind.PAYS
        last = next((kind for kind in reversed(kinds) if kind in _ROLES), None)
        if last is None or (kinds[-1] in (Kind.AND, Kind.COMMA) and not verb):
            return self.next_in_list(find, kinds, following)
        role, outer = _ROLES[last], self.group if self.group.is_main else self.group.outer
        if role is Role.OBJECT and not is_relative:
            return Group(role, clause, verb, clause.subject, link=link, each=each)
        if role is Role.CONTENTS or last is Kind.HAS:
            return Group(Role.CONTENTS, clause, Kind.HAS, self.holder(each), outer, link, each)
        if link == "with" and self.comes_with(find):
            return Group(Role.CONTENTS, clause, Kind.HAS, self.main, outer, link, each)
        role = Role.DETAIL if role is Role.OBJECT else role
        return Group(role, clause, Kind.PAYS if last is Kind.FOR else verb, self.main, outer, link, each)

    def holder(self, each: bool) -> Find | None:
        """`a box on the table containing` is of the box; `a box with drawers, each containing` of those."""
        if each and self.last and self.last.is_many:
            return self.last
        return self.main if self.main and self.main.is_container else self.last

    def comes_with(self, find: Find) -> bool:
        """`a pouch with 3 gems` holds them. `a box inlaid with 3 gems` does not."""
        if not self.main or find.phrase.money:
            return bool(self.main)
        is_thing = find.is_counted and bool(find.match) and not find.is_scenery
        can_hold = self.main.is_container or self.main.is_hoard
        return is_thing and can_hold and find.phrase.kinds.count(Kind.WITH) == 1

    def next_in_list(self, find: Find, kinds: list[Kind], following: Phrase) -> Group:
        group, clause = self.group, self.group.clause
        if not group.members:
            return group
        if clause.verb and _leads_to_verb(following) and (group.role is Role.OBJECT or not find.phrase.money):
            return self.new_clause()
        if not group.is_main:
            if self.is_more_detail(find, kinds):
                return group
            group = group.outer if group.outer and group.outer.members else Group(Role.SUBJECT, clause)
        elif kinds == [Kind.COMMA] and self.main and self.only_describes(find):
            return Group(Role.DETAIL, clause, None, self.main, group, ",")
        is_inner_list = group.role is Role.CONTENTS and group.outer and group.outer.members
        return group.outer if group.outer and is_inner_list and _ends_contents(group, find) else group

    def is_more_detail(self, find: Find, kinds: list[Kind]) -> bool:
        group, phrase, has_comma = self.group, find.phrase, Kind.COMMA in kinds
        if group.members[-1].phrase.money or phrase.money:
            return bool(group.members[-1].phrase.money)
        if english.CLASSES.get(group.link) is Kind.SHOWING and not has_comma and not find.match:
            return True  # `depicting a knight and a dragon`
        is_known = find.is_listed or (find.match and has_comma)
        stands_alone = find.is_counted or phrase.det is Kind.SOME or is_known
        return not stands_alone and (not has_comma or self.only_describes(find))

    def only_describes(self, find: Find) -> bool:
        """After a comma: `rather plain`, `its hilt carved`, `6 inches across`; in prose, any lone word."""
        phrase = find.phrase
        if phrase.det is Kind.THE:
            return find.text.casefold().startswith(("its ", "their ", "each "))
        main, is_measured_out = self.main, phrase.measure and phrase.words
        if phrase.det or phrase.money or phrase.before or find.count or find.match or is_measured_out:
            return False
        if find.is_stuff and main and main.phrase.is_bare and not (main.match or main.figures):
            return False
        if all(_is_adjective(word) for word in phrase.words) or " vs " in find.name:
            return True
        has_price = any(token.kind is Kind.MONEY for aside in phrase.asides for token in aside.inside)
        if has_price or find.is_many or not self.main:
            return False
        is_in_prose = bool(self.group.clause.verb) or (self.is_prose and self.main.phrase.det is Kind.A)
        is_one_word = len(phrase.words) == 1 and not self.main.has_figure
        return is_in_prose and (is_one_word or phrase.words[0].word in english.PARTICIPLES)

    # What one find says of another

    def say_of(self, owner: Find, find: Find) -> None:
        group = find.group
        if owner.phrase.money:
            return
        if self.identifies(owner, find):
            self.mentions.identify(owner.meant, find)
        elif group.verb is Kind.IS and group.role is Role.OBJECT and find.is_many and find.phrase.is_bare:
            find.count = owner.count  # `its eight eyes are rubies`
        elif group.role is Role.PLACE:
            owner.marks.add(Mark.HAS_PLACE)
        if not find.is_main:
            owner.around.append(find)
        if not find.is_main and not find.refers_to and self.is_part_of_name(owner, find):
            owner.end = find.phrase.words[-1].end
            owner.detail = self.passage.text[owner.phrase.end : owner.end]
            owner.details.append(find)

    def identifies(self, owner: Find, find: Find) -> bool:
        """`the mace is a mace of disruption`; `a gem that is really a stone of good luck`."""
        group, meant = find.group, owner.meant
        if group.verb is not Kind.IS or group.role is Role.PLACE or len(group.members) > 1:
            return False
        if not (find.is_magic or (find.is_proper and find.head == meant.head)):
            return False
        is_vessel = meant.head in nouns.SMALL_VESSELS
        is_elsewhere = meant.is_hoard or meant.is_scenery or (meant.is_container and not is_vessel)
        return bool(meant.name) and not is_elsewhere and meant.is_many == find.is_many

    def is_part_of_name(self, owner: Find, find: Find) -> bool:
        """`set with pearls` is, and `on a chain` in a list. Nothing is that comes after a verb or a price."""
        last = owner.details[-1] if owner.details else owner
        if not find.phrase.words or last is not self.last or last.phrase.asides or owner.figures:
            return False
        if any(kind in (*VERBS, Kind.WHICH) for kind in find.phrase.kinds):
            return False
        return find.group.role is Role.DETAIL or find.group.is_list or bool(owner.details)


def _subject_of(host: Find, aside: Token) -> Find:
    """After a detail or a place, an aside may be about the thing that is described."""
    owner, kinds = host.group.owner, {token.kind for token in aside.inside}
    if host.is_main or not owner:
        return host
    if kinds - {Kind.TIMES} == {Kind.NUMBER} and _counts_its_owner(host):
        return owner
    if aside.word == ":":
        return owner if owner.count and owner.is_many else host  # `two scrolls that he stole from her: ...`
    return prices.described(host, Kind.EACH in kinds) if kinds & {Kind.MONEY, Kind.WEIGHT} else host


def _counts_its_owner(find: Find) -> bool:
    """A count after `ring set with pearls` is of rings, but one after `crossbow with bolts` is of bolts."""
    owner = find.group.owner
    if find.is_main or not owner or owner.count or owner.phrase.det or not find.group.is_list:
        return False
    comes_with_it = [link.word for link in find.phrase.links] == ["with"] and is_plural(find.name)
    return (find.phrase.times or not find.count) and (owner.is_many or not comes_with_it)


def _with_of(name: str) -> str:
    """A list leaves the `of` out of `2 vials holy water`."""
    words = name.split()
    for index, word in enumerate(words[:-1], 1):
        if "of" not in words and is_plural(word) and singular(word.casefold()) in nouns.TAKE_OF:
            return " ".join([*words[:index], "of", *words[index:]])
    return name


def _leads_to_verb(following: Phrase) -> bool:
    kinds = [kind for kind in following.kinds if kind is not Kind.EACH]
    return bool(kinds) and kinds[0] in VERBS


def _is_adjective(word: Token) -> bool:
    is_small_word = word.kind not in (Kind.WORD, Kind.NAME)
    return is_small_word or word.word in nouns.ADJECTIVES or word.word.endswith(("ed", "ly", "ting"))


def _ends_contents(group: Group, find: Find) -> bool:
    last, container = group.members[-1], group.owner
    if find.phrase.money and last.phrase.money:
        return False
    if group.link == "of" or find.is_container or (len(group.members) > 1 and Kind.AND in last.phrase.kinds):
        return True
    if container is None or container is container.group.members[0]:
        return False
    return Kind.COMMA in find.phrase.kinds and Kind.AND not in container.phrase.kinds
