"""The stated limits. Past one of these, Laden refuses at once."""

from laden.model.errors import BadInput

FILE_BYTES = 10_000_000
IMPORT_BYTES = 50_000_000
TEXT_LENGTH = 5_000_000
CARRIERS = 1_000
ENTRIES = 100_000
DEPTH = 32
FIGURE = 10**12
FORMULA_LENGTH = 1_000
NAME_LENGTH = 200
WORK_BYTES = 600_000_000
WORK_SECONDS = 20

TOO_DEEP = f"Containers may nest at most {DEPTH} deep."


def check_depth(depth: int) -> None:
    """Raises BadInput if a thing lies in more containers than a party may have."""
    if depth >= DEPTH:
        raise BadInput(TOO_DEEP)


def check_count(entries: int, carriers: int = 0) -> None:
    """Raises BadInput for more than a party may have."""
    if entries > ENTRIES or carriers > CARRIERS:
        raise BadInput(f"A party may have at most {CARRIERS:,} carriers and {ENTRIES:,} entries.")


def check_bytes(what: str, size: int, most: int) -> None:
    """Raises BadInput for a file that is larger than `most`."""
    if size > most:
        raise BadInput(f"{what} is larger than the limit of {most // 10**6} MB.")


def check_name(name: str, most: int = NAME_LENGTH) -> None:
    """Raises BadInput for a thing's name that is empty or too long."""
    if not 0 < len(name.strip()) <= most:
        raise BadInput(f"A thing needs a name, of at most {NAME_LENGTH} characters.")
