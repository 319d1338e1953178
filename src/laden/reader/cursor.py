"""A place in a sentence's tokens, with the phrases that have been made of those before it."""

from msgspec.structs import replace

from laden.reader import english, nouns
from laden.reader.english import Kind
from laden.reader.likeness import Names
from laden.reader.phrases import Phrase
from laden.reader.tokens import Token, at

NOUNS = (Kind.WORD, Kind.NAME)
DETERMINERS = (Kind.A, Kind.THE, Kind.SOME, Kind.NO, Kind.IT, Kind.THEY)
FARTHEST = 12
"""How many tokens ahead any rule looks."""


class Cursor:
    """`now` is the phrase that is being built. `index` is of the token after the one that is being taken."""

    def __init__(self, tokens: list[Token], names: Names) -> None:
        self.tokens, self.names, self.index = tokens, names, 0
        self.done: list[Phrase] = []
        self.now = Phrase()

    def peek(self, ahead: int = 0) -> Token:
        """The token so far after the next. Past either end of the sentence, it is `NOTHING`."""
        return at(self.tokens, self.index + ahead)

    @property
    def last_word(self) -> str:
        """The last word of the name so far; empty if it has none."""
        return self.now.words[-1].word if self.now.words else ""

    @property
    def has_noun(self) -> bool:
        """Whether the words so far are more than adjectives."""
        return bool(self.now.words) and not self.is_adjective(self.last_word)

    @property
    def has_aside_after(self) -> bool:
        """`[50 gp] jade idol` has its aside before."""
        words, asides = self.now.words, self.now.asides
        return bool(words and asides) and asides[-1].start > words[0].start

    def is_adjective(self, word: str) -> bool:
        """By the word list, or by an ending where the word names no thing."""
        has_ending = len(word) > 4 and word.endswith(english.ADJECTIVE_ENDINGS)
        return word in nouns.ADJECTIVES or (
            (has_ending or word in english.PARTICIPLES) and not self.is_thing(word)
        )

    def is_thing(self, word: str) -> bool:
        """Whether the word alone is, or is like, a listed thing."""
        return word not in nouns.ADJECTIVES and bool(self.names.match(word))

    def close(self) -> None:
        """Ends the phrase. One that says nothing is not kept, and leaves its links to the next."""
        now = self.now
        is_said = now.asides or now.figure or now.is_pronoun or now.det is Kind.NO or now.partitive
        if now.has_substance or is_said:
            self.done.append(now)
            self.now = Phrase()
        else:
            self.now = Phrase(now.links)

    def link(self, token: Token, kind: Kind | None = None) -> None:
        """Ends the phrase, and leads to the next by this token, perhaps as another `kind`."""
        self.close()
        self.now.links.append(replace(token, kind=kind) if kind else token)

    def cover(self, token: Token) -> None:
        """Makes the phrase reach to the end of this token."""
        self.now.start, self.now.end = token.start if self.now.start < 0 else self.now.start, token.end

    def add_word(self, token: Token) -> None:
        """One more word of the name."""
        self.now.words.append(token)
        self.cover(token)

    def begin(self, token: Token) -> None:
        """A new phrase starts with no link before it: it is the next in a list, or a verb's object."""
        now = self.now
        if not (now.has_substance or now.asides or now.is_pronoun):
            return
        is_whole = now.money or (now.det is not Kind.THE and now.words and self.names.match(now.name))
        has_verb = now.det is Kind.THE or now.is_pronoun or token.kind in DETERMINERS or self.ends_in_verb()
        if has_verb and not is_whole and len(now.words) > 1 and self.last_word.endswith(("s", "ed")):
            now.words.pop()
            now.end = now.words[-1].end
        self.link(token, Kind.DOES if has_verb and not is_whole else Kind.COMMA)

    def ends_in_verb(self) -> bool:
        """Whether the last word is likely a verb, as in `the ogre hoards`."""
        now = self.now
        looks_so = len(now.words) > 1 and self.last_word.endswith(("s", "ed"))
        return looks_so and not (now.count or self.names.match(now.name))

    def words_ahead(self, start: int) -> str:
        """The run of plain words that starts so far ahead."""
        return " ".join(self.peek(n).word for n in range(start, self.end_of_name(0)))

    def end_of_name(self, ahead: int) -> int:
        """How far ahead the first token is, from there on, that is no word of a name."""
        return next((n for n in range(ahead, FARTHEST) if self.peek(n).kind not in NOUNS), FARTHEST)
