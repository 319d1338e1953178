"""From a passage to its tokens: figures, known names, words by the part that they play, and asides."""

from msgspec.structs import replace

from laden.reader import english, nouns
from laden.reader.english import CLASSES, VERBS, Kind
from laden.reader.figures import with_figures
from laden.reader.likeness import Names
from laden.reader.tokens import Token, at, nested, pieces
from laden.rules.names import fold
from laden.rules.schema import Item

_SIGNS = {
    ",": Kind.COMMA,
    "/": Kind.COMMA,
    **dict.fromkeys(":=-–—→", Kind.COLON),
    **dict.fromkeys(".!?", Kind.STOP),
}
_OPENS_NAME = (Kind.A, Kind.THE, Kind.OF, Kind.TIMES, Kind.NUMBER)
_FOLLOWS_VERB = (Kind.A, Kind.THE, Kind.SOME, Kind.IT, Kind.THEY, Kind.NO)
_LONGEST_NAME = 10
_SETS = frozenset(
    "flint and steel, flint and tinder, block and tackle, mortar and pestle, bit and bridle, "
    "needle and thread, ball and chain, pen and ink, quill and ink, saddle and bridle".split(", ")
)
"""Each is one thing, in a game that lists it or not."""


def tokens(text: str, names: Names) -> list[Token]:
    """The tokens of one passage, in order. Those of an aside are inside its token."""
    named = _with_names(with_figures(pieces(text), names), text, names)
    return nested(_with_verbs(_with_stops(_classed(named), text), text, names))


def unit_of(item: Item, names: Names) -> Token | None:
    """How much one of a listed thing is: `50 ft`, or the `20` in a bag."""
    return next(iter(tokens(item.per, names)), None) if item.per else None


# Names


def _with_names(stream: list[Token], text: str, names: Names) -> list[Token]:
    """One token for each known name that has small words, figures or a comma in it."""
    done, index = [], 0
    while index < len(stream):
        token = stream[index]
        ends = _possible_ends(stream, index, text, names) if token.kind is not Kind.FILLER else []
        end = next((end for end in reversed(ends) if _is_name(stream, index, end, text, names)), 0)
        if not end and " ".join(each.word for each in stream[index : index + 3]) in _SETS:
            end = index + 3
        if end:
            stop = stream[end - 1].end
            token = Token(Kind.NAME, text[token.start : stop].casefold(), token.start, stop)
        done.append(token)
        index = end or index + 1
    return done


def _possible_ends(stream: list[Token], start: int, text: str, names: Names) -> list[int]:
    """A name goes on only for as long as its words are in some name."""
    ends = []
    for end, last in enumerate(stream[start : start + _LONGEST_NAME], start + 1):
        if last.word in ",(-/.":
            continue
        if last.word != ")" and not names.stems.issuperset(fold(text[last.start : last.end]).split()):
            break
        ends.append(end)
    return ends


def _is_name(stream: list[Token], start: int, end: int, text: str, names: Names) -> bool:
    opens_with_link = CLASSES.get(stream[start].word) in (Kind.OF, Kind.AND, Kind.HOLDING)
    if end - start < 2 or opens_with_link or all(map(_is_plain, stream[start:end])):
        return False
    name = text[stream[start].start : stream[end - 1].end]
    if name.count("(") != name.count(")") or not names.knows(name):
        return False
    if stream[start].kind is Kind.NUMBER and names.knows(text[stream[start + 1].start : stream[end - 1].end]):
        return names.holds(name, as_written=True)  # a count, although the book has `stakes (3) and mallet`
    # Word order does not count in a name, so take care that `oil, flask` and `pouch (belt)` are not one.
    outer, bracket, inner = name.removesuffix(")").partition(" (")
    container = names.match(outer) if bracket and names.knows(outer) and names.knows(inner) else None
    if container and container.item.is_container:
        return names.holds(name, as_written=True)
    before, comma, after = name.partition(", ")
    runs_on = _is_plain(at(stream, start - 1)) or _is_plain(at(stream, end))
    is_list = comma and (runs_on or (names.knows(before) and names.knows(after)))
    return names.holds(name, as_written=True) or not (is_list or ". " in name)


def _is_plain(token: Token) -> bool:
    return token.kind is Kind.WORD and token.word not in CLASSES


# Small words and signs


def _classed(stream: list[Token]) -> list[Token]:
    """Each small word, or wording of several, in its class."""
    done, index = [], 0
    while index < len(stream):
        token, run = stream[index], stream[index : index + english.LONGEST_WORDING]
        wording = ""
        if token.kind in (Kind.WORD, Kind.FILLER) and token.word in english.FIRST_WORDS:
            wordings = (" ".join(each.word for each in run[:n]) for n in range(len(run), 0, -1))
            wording = next(filter(CLASSES.__contains__, wordings), "")
        index += wording.count(" ") + 1
        if token.word in english.CONTRACTED:
            pronoun = token.word.partition("'")[0]
            done.append(Token(CLASSES[pronoun], pronoun, token.start, token.start + len(pronoun)))
            token = replace(token, kind=Kind.IS)
        elif wording == "a piece" and at(stream, index).word == "of":
            token, index = replace(token, kind=Kind.A), index - 1
        elif wording in english.ROUGHLY and at(stream, index).amount is not None:
            token = replace(token, kind=Kind.FILLER)
        elif wording:
            token = Token(CLASSES[wording], wording, token.start, stream[index - 1].end)
        elif token.word in _SIGNS:
            token = replace(token, kind=_SIGNS[token.word])
        done.append(token)
    return done


def _with_stops(stream: list[Token], text: str) -> list[Token]:
    """Without the points of `10 ft. pole` and `p. 200`; and with the one in `"Mine." The`."""
    done: list[Token] = []
    for index, token in enumerate(stream):
        following = text[at(stream, index + 1).start] if index + 1 < len(stream) else "A"
        has_late_price = following == "(" and at(stream, index + 2).kind is Kind.MONEY
        if token.kind is not Kind.STOP or (_ends_sentence(done, following) and not has_late_price):
            done.append(token)
        if token.kind is Kind.NAME and token.word.endswith(('."', '!"', '?"')) and following.isupper():
            done.append(Token(Kind.STOP, ".", token.end, token.end))
    return done


def _ends_sentence(done: list[Token], following: str) -> bool:
    last, before = at(done, len(done) - 1), at(done, len(done) - 2)
    if following.islower() or following in ",;:)" or (following.isdigit() and last.word in english.SHORTENED):
        return False
    if last.word in english.TITLES:
        return False
    opens_phrase = before.kind in (Kind.NONE, Kind.COMMA, Kind.A, Kind.AND, Kind.COLON)
    return not (last.kind in (Kind.MEASURE, Kind.WEIGHT) and opens_phrase)


# Verbs


def _with_verbs(stream: list[Token], text: str, names: Names) -> list[Token]:
    """A word is a verb or part of a name by what stands around it. An adverb outside a name is a filler."""
    done: list[Token] = []
    before = at(done, 0)
    for index, token in enumerate(stream):
        after, kind = at(stream, index + 1), token.kind
        if kind in (*VERBS, Kind.HOLDING) and _is_in_name(token, before, after, names):
            kind = Kind.WORD
        elif kind is Kind.WHICH and token.word == "that" and before.kind in (Kind.DOES, Kind.HAS):
            kind = Kind.CLAUSE
        elif kind is Kind.WORD and _is_adverb(token.word):
            kind = Kind.WORD if before.kind in _OPENS_NAME or fold(token.word) in names.stems else Kind.FILLER
        elif kind is Kind.WORD and text[token.start].islower():
            kind = _verb_kind(token, before, after) or kind
        done.append(token if kind is token.kind else replace(token, kind=kind))
        if token.word == "(" or not (kind is Kind.FILLER or _is_adverb(token.word)):
            before = done[-1]
    return done


def _is_adverb(word: str) -> bool:
    return word.endswith("ly") and len(word) > 4 and word not in english.NOT_ADVERBS


def _is_in_name(token: Token, before: Token, after: Token, names: Names) -> bool:
    """`hide armour`, `scroll of hold person`, `a fully charged wand`; but `one holds`, `this is`."""
    if " " in token.word:
        return False
    if before.kind is Kind.WORD and after.word[:1] == "+" and token.word in nouns.STUFFS:
        return True  # `ogre hide +1`
    if before.kind in _OPENS_NAME:
        is_pronoun = before.kind is Kind.NUMBER or before.word in english.PRONOUNS_TOO
        return not is_pronoun or token.word == "hide"
    if token.word in english.GONE or after.word not in ("", ",", "("):
        return False
    is_last = after.kind is Kind.NONE and token.kind is not Kind.IS
    return is_last or token.word == "remains" or fold(token.word) in names.stems


def _verb_kind(token: Token, before: Token, after: Token) -> Kind | None:
    word = token.word
    if before.kind is Kind.IS and english.is_participle(word):  # `are stored`, but not `are carved idols`
        return None if after.kind in (Kind.WORD, Kind.NAME, Kind.COMMA) else Kind.IS
    if before.word in ("has", "have", "had") and english.is_participle(word):
        return None if after.kind in (Kind.WORD, Kind.NAME, Kind.COMMA) else Kind.HAS
    if before.word in english.SUBJECTS or before.word in english.AUXILIARIES:
        return Kind.DOES
    if before.kind is Kind.WHICH and before.word != "such as" and word.endswith(("s", "ed")):
        return Kind.DOES
    if before.word == "to" and (after.kind in _FOLLOWS_VERB or word in english.ACTIONS):
        return Kind.DOES
    follows_subject = before.kind in (Kind.WORD, Kind.NAME, Kind.AND) or before.word in (")", ",", "one")
    if follows_subject and after.kind is not Kind.OF and after.word not in ("", "(", "."):
        is_plural_subject = before.word.endswith("s") and not before.word.endswith(("'s", "ss", "ous"))
        is_action = word in english.THIRD_PERSONS or (is_plural_subject and word in english.ACTIONS)
        return Kind.DOES if is_action else None
    return None
