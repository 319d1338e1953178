"""Sending the page's forms without a browser."""

from starlette.testclient import TestClient

from laden.web.app import app_of
from laden.web.board import rows
from laden.web.links import Tokens
from laden.web.venues import Venues


def client(table, addresses=()):
    tokens = Tokens()
    headers = {"authorization": f"Bearer {tokens.master}"}
    return TestClient(create_app(table, tokens, addresses), "http://127.0.0.1", headers=headers)


def handle(table, who, item):
    holder = table.party.holder(who)
    return next(row.handle for row in rows(holder, table.show().line(holder)) if row.line.entry.item == item)


def create_app(table, tokens, addresses=()):
    return app_of(Venues((table, tokens), addresses))
