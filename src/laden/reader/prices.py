"""Whose each price and weight is.

1. A figure is of the phrase before it, or of the subject if a verb comes between.
2. One after a detail or a place, as in `a ring set with pearls (250 gp)`, is of the thing that is described.
3. One that says `each` is of the nearest things that there are several of.
4. A sum that adds up the things before it is their total, and gives nothing new.
5. A sum of money that no rule places is asked about.
"""

from collections.abc import Sequence
from itertools import accumulate

from msgspec.structs import replace

from laden.model.amounts import Amount, ratio
from laden.reader.english import VERBS, Kind
from laden.reader.finds import Clause, Find, Mark, Role
from laden.reader.layout import Passage
from laden.reader.mentions import REMEMBERED, Mentions
from laden.reader.phrases import Figure, Phrase, as_figure, worth_of
from laden.rules.ruleset import Rules

_NEAR = 12
"""A figure that starts within so many characters of its thing is part of the same words."""
LONGEST_TOTAL = 60


def attach(
    mentions: Mentions, passage: Passage, phrase: Phrase, finds: list[Find], clause: Clause, host: Find | None
) -> Find | None:
    """Gives a figure to what it is of, and returns that. `finds` are those of its sentence so far."""
    figure, kinds = phrase.figure, phrase.kinds
    assert figure
    if Kind.EACH in kinds:
        figure.spread = "each"
    has_verb = any(kind in VERBS for kind in kinds) and Kind.WHICH not in kinds
    if has_verb:
        clause.verb = clause.verb or Kind.IS
    if clause.paying or (has_verb and Kind.PAYS in kinds):
        return None
    if figure.spread == "all":
        mentions.totals |= {id(token): figure.amount for token in figure.tokens}
    target = _in_sentence(figure, kinds, has_verb, finds, clause)
    if host and (target is None or (target.phrase.money and figure.kind == "weight")):
        target = host
    if target is None and figure.spread == "all" and not kinds:
        return None  # a line that adds up the others, if it does
    if target is None or not (target.meant.name or target.phrase.money):
        several = mentions.latest_plural() if figure.spread == "each" else None
        target = several or mentions.latest(many=True) or mentions.latest(many=False)
    if target is None:
        return None
    if target.phrase.each:
        figure.spread = "each"
    for find in share(mentions, target, figure, has_verb):
        if find.passage is passage and not host and phrase.start - find.end < _NEAR:
            find.end = max(find.end, phrase.end)
    mentions.used.append((passage, phrase.start, phrase.end))
    return target


def _in_sentence(
    figure: Figure, kinds: list[Kind], has_verb: bool, finds: list[Find], clause: Clause
) -> Find | None:
    recent, each = finds[: -REMEMBERED - 1 : -1], figure.spread == "each"
    if named := [find for find in recent if figure.per and find.head == figure.per]:
        return named[0]
    if has_verb:
        return None if each and Kind.AND in kinds else clause.subject
    if not recent:
        return None
    target = recent[0] if recent[0].is_main else described(recent[0], each)
    if each and Kind.COMMA in kinds and not target.count:  # `three shrouds are used as hammocks, each worth`
        several = (find for find in recent if find.count and find.is_many and not find.has_figure)
        return next((find for find in several if not find.is_container and not find.part_of), target)
    return target


def described(part: Find, each: bool) -> Find:
    """Whose a figure is, when it follows a detail or a place."""
    owner = part.group.owner
    if owner is None or owner.phrase.money or part.group.members[0].phrase.money:
        return part
    if each and part.is_many and (not owner.is_many or (part.count and not owner.count)):
        return part
    if owner.is_scenery or owner.is_hoard or "value" in owner.figures:
        things = (find for find in owner.around[-REMEMBERED:] if find.is_counted and not find.is_scenery)
        is_a_use = part.group.link == "for" and not (part.is_counted or part.match)  # `dust for the rite`
        return next((find for find in things if not find.has_figure), owner if is_a_use else part)
    is_around_it = part.group.role is Role.PLACE and part.phrase.det is Kind.A
    if is_around_it and part.group.link in ("in", "inside", "within") and (part.is_fine or owner.is_definite):
        return part
    return part if is_around_it and part.is_fine and owner.is_magic else owner


def share(mentions: Mentions, target: Find, figure: Figure, has_verb: bool = False) -> list[Find]:
    """Gives a figure to its target, and to whatever else it is said of. Returns those that took it."""
    shares = _shares(mentions, target, figure, has_verb)
    for find, _ in shares if len(shares) > 1 else ():
        find.meant.marks.add(Mark.SHARES_PRICE)
    return [find for find, part in shares if mentions.give(find, part)]


def _shares(mentions: Mentions, target: Find, figure: Figure, has_verb: bool) -> list[tuple[Find, Figure]]:
    """`a ring and a brooch worth 50 gp each` prices both, and `the gems are` prices every gem."""
    if figure.spread == "each" and target.refers_to:
        alike = [each for each in mentions.antecedents(target) if figure.kind not in each.figures]
        return [(each, figure) for each in alike or [target]]
    together = [target]
    is_one = not (target.is_many or target.phrase.each)
    is_for_several = is_one if figure.spread == "each" else figure.spread == "all" and not target.count
    if figure.kind in target.meant.figures:
        return [(target, figure)]
    if is_for_several or (has_verb and target.group.clause.is_prose and Kind.AND in target.phrase.kinds):
        for each in reversed(target.group.members[-REMEMBERED:-1]):
            if figure.kind in each.meant.figures or each.phrase.money or (each.count and not has_verb):
                break
            together.insert(0, each)
    if figure.spread == "each" or len(together) == 1:
        return [(each, figure) for each in together]
    if not any(each.refers_to for each in together):
        together = [_merged(together)]
    part = replace(figure, amount=ratio(figure.amount, len(together)), spread="all")
    return [(each, part) for each in together]


def _merged(finds: list[Find]) -> Find:
    """Things that have only one price between them are one thing."""
    first, last = finds[0], finds[-1]
    start = first.phrase.words[0].start if first.phrase.words and not first.count else first.start
    first.name, first.end = first.passage.text[start : last.phrase.end], last.end
    first.match, first.count, first.detail = None, None, ""
    for each in finds[1:]:
        each.refers_to = first
    return first


def in_turn(found: list[Phrase], mentions: Mentions) -> list[Phrase]:
    """The prices of `worth 10 gp, 3 gp and 5 gp respectively`."""
    start = next((n for n, phrase in enumerate(found) if phrase.figure), len(found))
    run = found[start : start + 1]
    for phrase in found[start + 1 : start + REMEMBERED]:
        if not (phrase.money and (figure := as_figure(phrase.money, mentions.rules))):
            break
        phrase.figure, phrase.money = figure, None
        run.append(phrase)
    return run if len(run) > 1 else []


def give_in_turn(mentions: Mentions, finds: list[Find], run: list[Phrase], phrase: Phrase) -> Find | None:
    """Gives one price of a run to the thing in that place in a list as long, and returns that."""
    fitting = [find.group.members for find in finds[-REMEMBERED:] if len(find.group.members) == len(run)]
    if not (fitting and phrase.figure):
        return None
    mentions.give(target := fitting[-1][run.index(phrase)], phrase.figure)
    return target


def adds_up(worth: Amount | None, finds: Sequence[Find], rules: Rules) -> bool:
    """Whether this is what the last few of these come to, by the text's own figures."""
    return worth is not None and worth in accumulate(
        filter(None, (stated_worth(find, rules) for find in reversed(finds)))
    )


def stated_worth(find: Find, rules: Rules) -> Amount:
    """What all of a find comes to by the text's own figures; 0 if it gives none."""
    if money := find.phrase.money:
        bearer = find.group.owner
        times = bearer.meant.number if bearer and (find.group.each or find.phrase.spread == "each") else 1
        return (worth_of(money, rules) or 0) * times
    price = find.figures.get("value")
    return 0 if price is None else price.amount * (1 if price.spread == "all" else find.number)
