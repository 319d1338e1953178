"""Which stacks an edit means, and asking when that is not clear."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from msgspec.structs import replace

from laden.edits import keys
from laden.edits.draft import Draft
from laden.edits.edit import Pick, Which
from laden.edits.stacks import Stack
from laden.model import maxima
from laden.model.errors import Ambiguous, BadInput, Refused, hint, quoted
from laden.model.party import Entry, Holder, Path, Shared
from laden.reader.reading import Reference
from laden.rules import owners, packs
from laden.rules.names import counted, fold, is_plural
from laden.views.wording import gear_text, marks

Picked = list[tuple[Stack, int]]
_T = TypeVar("_T")
MOST_UNITS = 100
"""The most of one stack that can be told apart."""
_MOST_PACKS = 8
_MONEY = ("coins", "money")


class Missing(BadInput):
    """The holder has nothing of that name."""


def pick(
    draft: Draft,
    holder: Holder,
    which: Which,
    *,
    whole: bool = False,
    usable: Callable[[Stack], bool] | None = None,
    whose: tuple[str, ...] = (),
) -> Picked:
    """The stacks meant, with how many of each.

    A name with no count means one; a plural, a coin or `all NAME` means every one, and so does any name
    if `whole`. Of several stacks, those that are `usable` are meant; and of those, the ones of the first
    owner in `whose` who has enough. By default, that is whose the holder's gear usually is.
    """
    root = draft.open(holder)
    if isinstance(which, Pick):
        stack = _exact(draft, holder, which)
        return _counted(draft, holder, [stack], which.qty)
    text = which.strip()
    if text.casefold() in ("all", "everything"):
        loose = [
            each for each in root.inside if not (each.entry.pinned or draft.rules.facts(each.entry).bound)
        ]
        return [(stack, stack.qty) for stack in loose]
    picked: Picked = []
    for meant in _references(draft, holder, text):
        stacks = _named(draft, holder, meant, root)
        stacks = list(filter(usable, stacks)) or stacks
        if not (meant.every or meant.number):
            theirs = ([each for each in stacks if each.owner == owner] for owner in whose or (root.owner,))
            stacks = next(
                (each for each in theirs if sum(stack.qty for stack in each) >= (meant.qty or 1)), stacks
            )
        qty = max(1, sum(stack.qty for stack in stacks) // 2) if meant.half else meant.qty
        every = meant.every or (meant.name.casefold() in _MONEY and not draft.rules.find(meant.name))
        if qty is None and not (whole or every or _means_all(draft, meant.name, stacks[0].entry.item)):
            qty = 1
        if len(stacks) > 1 and not (every or _alike(draft, root, stacks, qty)):
            raise _ambiguous(draft, holder, stacks)
        picked += _counted(draft, holder, stacks, qty)
    if len({stack for stack, _ in picked}) < len(picked):
        raise BadInput(f"{quoted(text)} names the same thing twice.")
    return picked


def destination(draft: Draft, holder: Holder, into: Which | None) -> Stack:
    """What things go into: one of the holder's containers, or else the holder."""
    if isinstance(holder, Shared) and holder.entry and holder.entry.qty != 1:
        raise BadInput(f"Only a single container can hold things, and that load is {holder.entry.qty:,}.")
    return _container(draft, holder, into) if into else draft.open(holder)


def _container(draft: Draft, holder: Holder, which: Which) -> Stack:
    """A single thing, apart from its stack: a container to put things in."""
    picked = pick(draft, holder, which)
    if len(picked) != 1 or picked[0][0].entry.item in draft.rules.coins:
        raise BadInput("Name one container to put things in.")
    return draft.unpacked(picked[0][0].apart(1))


def _references(draft: Draft, holder: Holder, text: str) -> list[Reference]:
    """A name that they have is taken as it stands, whatever words are in it."""
    if not 0 < len(text) <= 10 * maxima.NAME_LENGTH:
        raise BadInput(f"A thing needs a name, of at most {maxima.NAME_LENGTH} characters.")
    held = {fold(stack.entry.item) for _, stack in draft.open(holder).contents()}
    for count, name in ((None, text), counted(text)):
        if fold(name) in held:
            return [Reference(name, count)]
    from laden.reader.references import references

    return references(text, draft.names)


def _means_all(draft: Draft, name: str, item: str) -> bool:
    """A plural does, and so does a coin. `boots` is one pair of boots, and `caltrops` one bag."""
    is_own_name = draft.rules.items.get(item) and is_plural(item)
    return item in draft.rules.coins or (is_plural(name) and not is_own_name)


def _exact(draft: Draft, holder: Holder, which: Pick) -> Stack:
    root, paths = draft.open(holder), draft.paths[holder.name]
    at = which.at or (keys.path_of(root.entry.holds, which.key) if which.key else None)
    if at:
        _number_units(paths, at)
    found = [paths[at]] if at and at in paths else [] if which.at or which.key else root.within()
    found = [stack for stack in found if stack.entry.item == which.item and draft.has(stack)]
    if len(found) != 1:
        raise Refused(
            f"{holder.name} no longer has that {which.item} as it was: someone else got there first."
        )
    return found[0]


def _number_units(paths: dict[Path, Stack], at: Path) -> None:
    """A path that ends in -1, -2 and so on means one unit of a stack, from the spare ones to the worn."""
    if -MOST_UNITS <= at[-1] < 0 and at not in paths and (stack := paths.get(at[:-1])) and stack.parent:
        numbers = range(1, min(stack.qty, MOST_UNITS) + 1)
        paths.update({(*at[:-1], -number): stack.apart(1) for number in numbers})


def _named(draft: Draft, holder: Holder, meant: Reference, within: Stack) -> list[Stack]:
    """The stacks of that name. If there are too few, a pack that has some is opened."""
    if meant.inside:
        containers = _named(draft, holder, meant.inside, within)
        if len(containers) > 1:
            raise _ambiguous(draft, holder, containers)
        within = draft.unpacked(containers[0].apart(1))
    owner, name = _possessed(draft, meant.name, within)
    stacks = _called(draft, name, within.within())
    for pack in [stack for _, stack in within.contents() if packs.is_closed(draft.rules, stack.entry)]:
        inside = [Stack(Entry(thing.item), pack.owner) for thing in packs.contents(draft.rules, pack.entry)]
        for _ in range(min(pack.qty, _MOST_PACKS) if _called(draft, name, inside) else 0):
            if sum(stack.qty for stack in stacks) < (meant.qty or 1):
                draft.unpacked(pack.apart(1))
                stacks = _called(draft, name, within.within())
    stacks = [stack for stack in stacks if owner in ("", stack.owner) and _fits(draft, meant, stack)]
    if not stacks:
        where = f"{holder.name}'s {within.entry.item}" if within.parent else holder.name
        near = hint(meant.name, {stack.entry.item: None for _, stack in within.contents()})
        raise Missing(f"{where} has no {quoted(meant.name)}.{near}")
    if meant.number is not None and not 1 <= meant.number <= len(stacks):
        raise _ambiguous(draft, holder, stacks)
    return [stacks[meant.number - 1]] if meant.number else stacks


def _called(draft: Draft, name: str, stacks: list[Stack]) -> list[Stack]:
    """By the whole name; failing that by its noun, by some of its words, by its sort, or by its slot."""
    rules, listed, folded = draft.rules, draft.rules.find(name), fold(name)
    words = set(folded.split())

    def has_words(entry: Entry) -> bool:
        return words < set(fold(entry.item).split())

    def is_of_sort(entry: Entry) -> bool:
        from laden.reader.nouns import SORT_OF

        return words <= set(
            fold(f"{entry.item} {entry.like} {SORT_OF.get(entry.like or entry.item, '')}").split()
        )

    tests: list[Callable[[Entry], bool]] = [
        lambda entry: entry.item == listed or fold(entry.item) == folded,
        lambda entry: name.casefold() in _MONEY and entry.item in rules.coins,
        lambda entry: has_words(entry) and fold(entry.item.split(" of ")[0].split()[-1]) in words,
        has_words,
        is_of_sort,
        lambda entry: fold(rules.facts(entry).slot) == folded,
    ]
    return next(filter(None, ([each for each in stacks if test(each.entry)] for test in tests)), [])


def _possessed(draft: Draft, name: str, within: Stack) -> tuple[str, str]:
    """The owner and the rest of `Kael's backpack`, unless that is a thing's own name."""
    owner, mark, rest = name.replace("’", "'").replace("s' ", "s's ").partition("'s ")
    if mark and not any(fold(stack.entry.item) == fold(name) for stack in within.within()):
        with suppress(BadInput):
            return owners.owner_named(draft.rules, draft.party, owner), rest
    return "", name


def _fits(draft: Draft, meant: Reference, stack: Stack) -> bool:
    """`ruby (50 gp)`, `spellbook (sleep)` and `sack (Bo's)` say which."""
    entry = stack.entry
    has_note = (
        meant.note.casefold() in f"{entry.item} {entry.note} {owners.possessive(stack.owner)}".casefold()
    )
    return has_note and meant.value in (None, draft.rules.facts(entry).value)


def container_named(
    draft: Draft, holder: Holder, things: tuple[_T, ...]
) -> tuple[tuple[_T | str, ...], str | None]:
    """`20 gp in the sack` says where things go, if the holder has such a container."""
    if not (things and isinstance(last := things[-1], str) and " in" in last):
        return things, None
    from laden.reader import references

    text, container = references.destination(last, draft.names)
    stacks = [stack for _, stack in draft.open(holder).contents()]
    has_one = container and any(
        each.inside or draft.rules.facts(each.entry).is_container or packs.is_closed(draft.rules, each.entry)
        for each in _called(draft, _references(draft, holder, container)[0].name, stacks)
    )
    return ((*things[:-1], text), container) if has_one else (things, None)


def _alike(draft: Draft, root: Stack, stacks: list[Stack], qty: int | None) -> bool:
    """Whether it makes no odds which are taken: they are the same thing, and it is clear from where."""
    kinds = {
        (replace(stack.entry, owner="", left_by="", was_in="", days_left=None).identity, stack.owner)
        for stack in stacks
    }
    if len(kinds) > 1 or any(stack.inside for stack in stacks):
        return False
    loose = sum(stack.qty for stack in stacks if stack.parent is root)
    if qty is None or qty <= loose or qty >= sum(stack.qty for stack in stacks):
        return True
    return stacks[0].entry.item in draft.rules.coins or len({stack.parent for stack in stacks} - {root}) == 1


def _counted(draft: Draft, holder: Holder, stacks: list[Stack], qty: int | None) -> Picked:
    there = sum(stack.qty for stack in stacks)
    if qty == 0:
        raise BadInput("A count must be 1 or more.")
    if qty is None:
        return [(stack, stack.qty) for stack in stacks]
    if qty > there:
        held = draft.rules.label(stacks[0].entry.item, there)
        raise Refused(
            f"{holder.name} has only {'the one ' if held == stacks[0].entry.item else ''}{held}, not {qty:,}."
        )
    picked = []
    for stack in sorted(
        stacks, key=lambda stack: (len(list(stack.containers())), stack.worn, stack.entry.days_left is None)
    ):
        if qty:
            picked.append((stack, min(qty, stack.qty)))
            qty -= picked[-1][1]
    return picked


def _ambiguous(draft: Draft, holder: Holder, stacks: list[Stack]) -> Ambiguous:
    """Each is offered by its owner, if that tells it from the others; otherwise by its number."""
    rules, everything, choices = draft.rules, draft.open(holder).within(), []
    for stack in stacks[:20]:
        entry = stack.frozen(stack.owner)
        twins = [each for each in everything if fold(each.entry.item) == fold(entry.item)]
        is_only_one = len(twins) > 1 and [each.owner for each in twins].count(stack.owner) == 1
        name = (
            f"{owners.possessive(stack.owner)} {entry.item}"
            if is_only_one
            else f"{entry.item} #{twins.index(stack) + 1}"
        )
        details = [rules.label(entry.item, entry.qty), *marks(entry)]
        details += [f"in {each.entry.item}" for each in stack.containers() if each.parent][:1]
        details += [f"holding {gear_text(rules, entry.holds, 3)}"] * bool(entry.holds)
        details += [] if entry.weight is None else [f"weight {rules.weight_text(entry.weight)}"]
        details += [] if entry.value is None else [f"worth {rules.value_text(entry.value)}"]
        choices.append(f'\n  "{name}": {", ".join(details)}')
    return Ambiguous(f"{holder.name} has more than one of those. Say which:{''.join(choices)}")
