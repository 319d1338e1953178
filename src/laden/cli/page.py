"""The command that serves the table page."""

import gc
import os
import threading
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from laden.cli.options import file_option, open_table
from laden.cli.terminal import say
from laden.model.errors import BadInput

if TYPE_CHECKING:
    from laden.web.server import Links


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="Default 8420; 0 picks a free one.")
@click.option("--share", is_flag=True, help="Let phones on the local network join.")
@click.option(
    "--url", default="", metavar="https://HOST", help="Play online, behind a proxy or tunnel there."
)
@click.option("--new-links", is_flag=True, help="Revoke the old links.")
@click.option("--no-open", is_flag=True, help="Do not open a browser.")
@file_option
def serve(port: int | None, share: bool, url: str, new_links: bool, no_open: bool, file: str) -> None:
    """Open the party as a live page, for everyone's phone.

    \b
      laden serve
      laden serve --share
      laden serve --url https://laden.example.org
    """
    import webbrowser

    from laden.web import server

    def ready(links: "Links") -> None:
        say(links.master, "That link is the game master's. Players use:", *links.players)
        if share or url:
            _draw_code(links.players[0])
        reach = "The Wi-Fi is trusted: this is plain HTTP." if share else "For phones, start with --share."
        say(
            f"Point the proxy at {links.local}." if url else reach,
            "Ctrl-C stops the page; every edit is saved already.",
        )
        if not no_open:
            threading.Thread(target=webbrowser.open, args=[links.master], daemon=True).start()

    if not os.path.isdir(folder := os.path.dirname(os.path.realpath(file))):
        raise BadInput(f"There is no folder {folder} for the party file.")
    gc.freeze()  # what is imported by now lives for good, and need not be searched for garbage
    gc.set_threshold(20_000)
    with suppress(KeyboardInterrupt):
        server.serve(open_table(file), port, share, ready, url, new_links)


def _draw_code(link: str) -> None:
    import segno

    with suppress(UnicodeError):  # a terminal without block characters; the page shows the code too
        segno.make(link).terminal(compact=True, border=2)
