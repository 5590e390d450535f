import pytest

from cdp_driver.actions.fill.readback import is_reformatted, is_same


@pytest.mark.parametrize(
    ("typed", "held"),
    [
        (" Ann ", "Ann"),
        ("ab-12", "AB-12"),
        ("Zoë", "ZOE"),
        ("Hello, World!", "hello-world"),
        ("Par", "Paris"),
        ("zoe@bücher.de", "zoe@xn--bcher-kva.de"),
        ("5551234567", "(555) 123-4567"),
        ("5551234567", "555.123.4567"),
        ("5551234567", "+15551234567"),
        ("555-123-4567", "5551234567"),
        ("0612345678", "06 12 34 56 78"),
        ("4111111111111111", "4111 1111 1111 1111"),
        ("FR76 3000 6000", "FR7630006000"),
        ("555", "(555) ___-____"),
        ("01022031", "01.02.2031"),
        ("1231", "12/31"),
        ("2031-03-09", "09/03/2031"),
        ("1234.5", "$1,234.50"),
        ("1234.5", "1 234,50 €"),
        ("1234567", "12,34,567"),
        ("1,500", "1500"),
        ("$1,200", "1200"),
        ("12.50", "12.5"),
        ("007", "7"),
        (".5", "0.5"),
        ("-5", "($5.00)"),
        ("15", "15 %"),
        ("", "__/__/____"),
        ("", "+1 (___) ___-____"),
    ],
)
def test_a_change_of_form_stands(typed, held):
    assert is_reformatted(typed, held, "")


@pytest.mark.parametrize(
    ("typed", "held"),
    [
        ("Ann Roy", ""),
        ("Ann Roy", "Ann"),
        ("Ann Roy", "yoR nnA"),
        ("Done!", "Done"),
        ("a1b2", "12"),
        ("ann@example.org", "annexample.org"),
        ("good 🙂 day", "good day"),
        ("55512345678", "(555) 123-4567"),
        ("1.5", "15"),
        ("1,5", "15"),
        ("-5", "5"),
        ("5", "50"),
        ("100", "1,000"),
        ("12", "$0.12"),
        ("1234", "12.34"),
        ("1234.56", "1,235"),
        ("5,000", "5"),
        ("12345678901234567891", "12345678901234567000"),
        ("2031-03-09", "20/31/0309"),
        ("", "kept"),
        ("???", "!"),
    ],
)
def test_a_loss_or_another_value_does_not(typed, held):
    assert not is_reformatted(typed, held, "")


def test_text_added_to_the_old_one_replaced_nothing():
    assert not is_reformatted("new", "old wordsnew", "old words")


def test_only_an_editor_may_change_the_spacing_unremarked():
    assert is_same("one\ntwo", "one\n\ntwo\n", editor=True)
    assert not is_same("one\ntwo", "one two", editor=False)
