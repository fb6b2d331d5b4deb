"""The languages that the product speaks, and the interfaces that it speaks through."""

from enum import StrEnum


class Language(StrEnum):
    """In the order in which `texts/` lists each text."""

    ENGLISH = "en"
    INDONESIAN = "id"


class Interface(StrEnum):
    """It decides how a cure names an option: as a field, a keyword, a flag or a control."""

    API = "api"
    LIBRARY = "library"
    COMMAND = "command"
    PAGE = "page"
    # A bulletin or a workbook, whose reader can change no option and so gets no cure.
    PAPER = "paper"
