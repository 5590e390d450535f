import pytest

from journal.terminal import cell


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ab", "ab    "),
        ("abcdef", "abcdef"),
        ("abcdefg", "abcde…"),
        ("a\n\tb", "a b   "),
        ("日本語", "日本語"),
        ("日本語です", "日本… "),
        ("e\u0301", "e\u0301     "),
        ("\x1b", "\\u001b"),
    ],
)
def test_a_cell_fills_its_columns_exactly(text: str, expected: str) -> None:
    assert cell(text, 6) == expected
