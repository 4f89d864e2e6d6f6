"""Text from a wordnet or a user stays text, wherever it is shown."""

import re

# Controls other than the tab and the newline, and the marks that override the direction of writing.
_COMMANDS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FORMULA = re.compile(r"'*\s*[=+\-@]")  # text that a spreadsheet would run, unless an apostrophe stands before it


def visible(text: str) -> str:
    r"""For a terminal, which would obey an escape sequence. Such a character is written out, like \x1b."""
    return _COMMANDS.sub(lambda command: command[0].encode("unicode_escape").decode(), text)


def for_xml(text: str) -> str:
    """Without the characters that XML, and so an .xlsx file, can't hold in any form."""
    return _NOT_XML.sub("", text)


def for_csv(cell: object) -> object:
    """With an apostrophe before any text that a spreadsheet would run."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def from_csv(cell: str) -> str:
    return (cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell).strip()
