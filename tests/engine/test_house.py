import tomllib
from dataclasses import fields, replace
from pathlib import Path
from random import Random

import pytest

from nertz_engine import CASUAL, NNA, Handicap, InputError, Rules, load_rules, write_rules

FIXTURE = Path(__file__).parent / "fixtures" / "format-1.toml"
CAFE = replace(
    NNA,
    name="Café rules",
    nertz_card=-1,
    call_bonus=25,
    columns=5,
    slide_behind="always",
    burn_alone=True,
    handicaps=(Handicap(1, nertz_pile=10, stream_turn=1),),
)


@pytest.fixture
def load(tmp_path):
    def from_text(text):
        path = tmp_path / "house.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_rules(path)

    return from_text


def test_built_in_rules_are_found_by_name():
    assert (load_rules("casual"), load_rules("NNA")) == (CASUAL, NNA)


def test_format_1_reads_the_same_however_it_was_saved(resaved):
    assert load_rules(resaved(FIXTURE)) == CAFE


@pytest.mark.parametrize("rules", [CASUAL, NNA, CAFE, replace(CASUAL, name='A "\u201cquoted\u201d"\nname')])
def test_printed_rules_read_back(load, rules):
    assert load(write_rules(rules)) == rules


def test_every_setting_is_printed():
    assert tomllib.loads(write_rules(CAFE)).keys() == {"format", "base", *(field.name for field in fields(Rules))}


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("target = 50", replace(CASUAL, name="house", target=50)),
        ('Call-Bonus = "+20"\nstacking = "No"', replace(CASUAL, name="house", call_bonus=20, stacking=False)),
        ('name = "Casual"\ntarget = 50', replace(CASUAL, name="house", target=50)),
        ('name = "nna"\ntarget = 50.0', replace(NNA, name="house", target=50)),
    ],
)
def test_changed_rules_never_carry_a_built_in_name(load, text, rules):
    assert load(text) == rules


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("targit = 50", "no setting 'targit': did you mean target?"),
        ('slide_behind = "allways"', "slide_behind cannot be 'allways': did you mean always?"),
        ('lake_dead_heat = "x"', "use one of table, both."),
        ("columns = 0", "from 1 to 8, so the nearest is 1."),
        ("nertz_card = 2", "the nearest is -2."),
        ("target = true", "target cannot be 'true': give a whole number"),
        ("target = 1.5", "give a whole number"),
        ("target = inf", "give a whole number"),
        ("stacking = 1", "use one of true, false."),
        ('base = "nnba"', "did you mean nna?"),
        ("format = 2", "reads format 1"),
        ("target = 5\nTarget = 6", "twice"),
        ("\n\ntarget 50", "line 3"),
        ("target = " + "[" * 5000, "one setting a line"),
        ("target = " + "9" * 5000, "one setting a line"),
        pytest.param("a." * 31_000 + "a = 1", "over 200 dots", id="one long key"),
        pytest.param("".join(f"{n}{'.a' * 999} = 1\n" for n in range(30)), "over 200 dots", id="many long keys"),
        ("[handicaps]\nnertz_pile = 10", "a seat's number"),
        ("[handicaps]\n0.nertz_pil = 10", "did you mean nertz_pile?"),
        ("", "no settings"),
        ("#" * 65_000, "limit of 64 kB"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not plain text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_named_in_one_line(load, text, message):
    with pytest.raises(InputError) as error:
        load(text)
    (line,) = str(error.value).splitlines()
    assert message in line
    assert "house.toml" in line


def test_mangled_rules_are_read_or_refused_clearly(load, mangled):
    rng, text, refusals = Random(1), FIXTURE.read_text(encoding="utf-8"), []
    for _ in range(500):
        try:
            rules = load(mangled(text, rng))
        except InputError as error:
            refusals.append(str(error))
        else:
            assert load(write_rules(rules)) == rules
    assert 0 < len(refusals) < 500
    assert all("house.toml" in message and message.isprintable() for message in refusals)


@pytest.mark.parametrize(("name", "message"), [("casul", "did you mean casual"), ("nowhere.toml", "check the path")])
def test_rules_that_do_not_exist(name, message):
    with pytest.raises(InputError, match=message):
        load_rules(name)
