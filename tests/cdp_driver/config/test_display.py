import pytest

from cdp_driver.config.display import Display
from cdp_driver.errors import Code, Failure


def read(**document):
    return Display.read(document, Code.BAD_SCENARIO)


def test_a_display_is_written_as_it_is_read():
    keys = {"largeur": 400, "appareil": "telephone", "echelle": 1.5, "theme": "sombre", "fuseau": "Asia/Tokyo"}
    assert read(url="x", **keys).written() == keys
    assert [read(langue=tag).language for tag in ("de_de", "ZH-hant-tw", "es-419", "ar-u-nu-latn")] == [
        *("de-DE", "zh-Hant-TW", "es-419", "ar-u-nu-latn")
    ]


def test_the_stronger_display_wins_and_a_device_brings_its_size():
    saved = Display(width=1000, theme="sombre", language="fr")
    assert Display(theme="clair").over(saved) == Display(width=1000, theme="clair", language="fr")
    assert Display(device="telephone").over(saved).viewport == (390, 844)
    assert Display(width=360).over(Display(device="telephone")).viewport == (360, 844)
    assert Display().complete() == Display(1280, 720, "bureau", 1, "clair").complete()


@pytest.mark.parametrize(
    ("key", "value", "advice"),
    [
        *(("echelle", value, "from 0.25 to 4") for value in (0, 5, float("nan"), True, "2")),
        *(("langue", value, "pt-BR") for value in ("", "german", "de,en", "de\n", 7)),
        *(("fuseau", value, "Europe/Paris") for value in ("Mars/Olympus", "", "../etc/passwd", "Europe", "localtime")),
        ("fuseau", "tokyo", "Asia/Tokyo"),
        ("appareil", ["telephone"], "tablette"),
        ("theme", "dark", "sombre"),
        ("largeur", 390.5, "whole number"),
    ],
)
def test_a_bad_value_is_refused_with_what_would_do(key, value, advice):
    with pytest.raises(Failure, match=f"{key} must be .*{advice}") as refusal:
        read(**{key: value})
    assert refusal.value.code == "scenario_invalide"
