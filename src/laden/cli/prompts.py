"""Putting a reading's questions: in turn to someone at a terminal, and all at once to a script."""

import sys
from collections.abc import Callable, Sequence
from typing import TypeVar

import click

from laden.cli.terminal import clean, say, wrapped
from laden.model.errors import BadInput, Query, Unclear, quoted

T = TypeVar("T")

answer_option = click.option(
    "--answer", "answers", multiple=True, metavar="KEY=ANSWER", help="Answer a question; repeat for more."
)
_PROMPTS = {
    "weight": "Weight of one, or a listed thing that it is like, or skip",
    "count": "How many, or skip",
    "price": "Price",
}


def answering(attempt: Callable[[dict[str, str]], T], given: Sequence[str]) -> T:
    """Try until nothing is unclear. Nobody is asked while the party file is locked."""
    answers = {}
    for each in given:
        key, equals, answer = each.rpartition("=")
        if not equals:
            raise BadInput(f"{quoted(each)} should be written KEY=ANSWER, with the key that was asked about.")
        answers[key] = answer
    while True:
        try:
            return attempt(answers)
        except Unclear as unclear:
            if not (unclear.queries and _someone_is_there()):
                raise
            answers |= {query.key: _ask(query) for query in unclear.queries}


def _someone_is_there() -> bool:
    as_json = click.get_current_context().meta.get("json")
    return sys.stdin.isatty() and sys.stderr.isatty() and not as_json


def _ask(query: Query) -> str:
    say(*wrapped(query.text, 0, 2, bold=True), err=True)
    answer: str = click.prompt(clean(f"  {_PROMPTS.get(query.kind) or ' / '.join(query.choices)}"), err=True)
    return answer
