"""Every code has its words in both languages, for every interface."""

import ast
import pickle
import re
from pathlib import Path
from string import Formatter

import orjson
import pytest

from dasarian.core.catalogue import catalogue
from dasarian.core.errors import InputError
from dasarian.core.jsontext import to_json
from dasarian.core.language import Interface, Language
from dasarian.core.messages import Message, restored, stored
from dasarian.core.wording import Wording

ROOT = Path(__file__).parents[2]
ENGLISH, INDONESIAN = map(catalogue, Language)
# A value that suits each format. Numbers suit the rest.
SAMPLES = {"day": "2026-01-11", "period": "2026-01-11", "percents": [0.02, 0.09], "chance": 0.3, "percent": 0.3}
SAMPLES |= dict.fromkeys(("list", "and", "or", "then", "sentences", "lines"), ("a", "b"))
SAMPLES |= dict.fromkeys(("one", "many", "name", "variable"), "month")


def blanks(text):
    """Each placeholder's name, with a value that suits it."""
    found = {}
    for _, name, spec, _ in Formatter().parse(text):
        if name and (name := name.partition("=")[2] if name.startswith("@") else name):
            if spec or name not in found:
                found[name] = SAMPLES.get(spec.partition(".")[0], 3)
            found |= dict.fromkeys(re.findall(r"\{(\w+)\}", spec), "month")
    return found


def needed(code):
    return {
        name for part, text in ENGLISH.items() if part == code or part.startswith(f"{code}.") for name in blanks(text)
    }


@pytest.mark.parametrize("interface", Interface)
def test_every_text_can_be_said_in_both_languages_with_the_same_values(interface):
    for code, english in ENGLISH.items():
        assert blanks(english).keys() == blanks(INDONESIAN[code]).keys(), code
        assert bool(english) == bool(INDONESIAN[code]), code
        for language, text in zip(Language, (english, INDONESIAN[code]), strict=True):
            assert not re.search(r"\{[@\w]+[:}]", Wording(language, interface)(code, **blanks(text))), code


def test_sentences_are_translated():
    same = [code for code, text in ENGLISH.items() if text == INDONESIAN[code]]
    assert [
        code for code in same if len(re.findall(r"[a-z]{3,}", re.sub(r"\{.*?\}|`.*?`", "", ENGLISH[code]))) > 3
    ] == []


def test_only_the_command_lines_own_cures_name_a_flag():
    assert [
        code
        for code, text in ENGLISH.items()
        if re.search(r"(?<![\w-])--[a-z]", text) and not re.search("cure_command|needs.models", code)
    ] == []


def messages_in_the_source():
    for file in (each for package in ("dasarian", "training", "service") for each in (ROOT / package).rglob("*.py")):
        for call in (node for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, ast.Call)):
            name = getattr(call.func, "id", "")
            ours = name == "Message" or re.fullmatch(
                r"(Dasarian|Input|CannotFit|NotFound|TooLarge|Artifact)Error", name
            )
            if ours and call.args and isinstance(call.args[0], ast.Constant):
                yield f"{file.name}:{call.lineno}", call.args[0].value, {each.arg for each in call.keywords}


def test_every_message_in_the_source_has_a_code_and_gives_the_values_that_its_words_need():
    found = list(messages_in_the_source())
    assert len(found) > 50
    assert [(place, code) for place, code, _ in found if code not in ENGLISH] == []
    assert [(place, code) for place, code, given in found if None not in given and needed(code) - given] == []


def test_a_cure_fits_the_interface():
    message = Message("history.other_site", site="Kediri", model="east", own="Kediri 2")
    said = {interface: Wording(Language.ENGLISH, interface).say(message) for interface in Interface}
    assert said[Interface.COMMAND].endswith("add --site 'Kediri 2'.")
    assert said[Interface.LIBRARY].endswith("add `site='Kediri 2'`.")
    assert said[Interface.API].endswith('add `"site": "Kediri 2"`.')
    assert said[Interface.PAPER] == "The files are of 'Kediri', and east is of 'Kediri 2'."


def test_a_message_keeps_its_code_through_a_pickle_and_a_manifest():
    message = Message("source.left_out", site="a", reason=Message("totals.few_years", fewest=5, count=1200))
    for copy in (pickle.loads(pickle.dumps(message)), restored(orjson.loads(orjson.dumps(stored(message))))):
        assert orjson.loads(to_json([copy], Wording(Language.INDONESIAN))) == [
            "a: Normal memerlukan rentang ini lengkap 5 kali, sedangkan datanya hanya 1200 kali."
        ]
    assert restored({"code": "gone.away", "values": {}, "text": "Its own words."}) == "Its own words."


def test_an_error_crosses_processes_whole():
    error = pickle.loads(pickle.dumps(InputError("periods.not_a_date", "start", text="soon").about("a rain")))
    assert str(error) == "start: a rain: 'soon' is not a date. Write it as 2026-01-01."
