import pytest

from cdp_driver.keyboard import key_of, parse_chord


@pytest.mark.parametrize(
    ("chord", "held", "key"),
    [
        ("Enter", [], "Enter"),
        ("esc", [], "Escape"),
        ("Down", [], "ArrowDown"),
        ("Space", [], " "),
        (" ", [], " "),
        ("A", [], "A"),
        ("é", [], "é"),
        ("+", [], "+"),
        ("Control++", ["Control"], "+"),
        ("Ctrl+A", ["Control"], "a"),
        ("Ctrl + a", ["Control"], "a"),
        ("Control+KeyA", ["Control"], "a"),
        ("Shift+Digit1", ["Shift"], "!"),
        ("Control+Shift+k", ["Control", "Shift"], "K"),
        ("Shift+Tab", ["Shift"], "Tab"),
        ("Shift", [], "Shift"),
    ],
)
def test_chords(chord, held, key):
    modifiers, pressed = parse_chord(chord)
    assert ([modifier.key for modifier in modifiers], pressed.key) == (held, key)


@pytest.mark.parametrize(
    ("chord", "words"),
    [
        ("Entre", 'did you mean "Enter"'),
        ("hello world", "use remplir"),
        ("Tab+a", "not one of the modifiers"),
        ("Control+", "names no key"),
        ("\n", "unknown key"),
    ],
)
def test_wrong_chords_name_the_cause(chord, words):
    with pytest.raises(ValueError, match=words):
        parse_chord(chord)


def test_characters_carry_the_codes_of_a_us_keyboard():
    assert key_of("a") == ("a", "KeyA", 65, "a", False)
    assert key_of("?") == ("?", "Slash", 191, "?", True)
    assert key_of("東") == ("東", "", 0, "東", False)
    assert [parse_chord(name)[1].number for name in ("F5", "Home", "ArrowUp", "Delete")] == [116, 36, 38, 46]
