import hashlib
import re
from collections.abc import Mapping
from functools import partial
from io import BytesIO
from pathlib import Path

import pytest
import trio
from click.testing import CliRunner
from pypdf import PdfWriter

import guides
from guides.book.__main__ import command
from guides.book.check import check
from guides.book.document import Document
from guides.book.errors import BookError
from guides.book.manifest import load_manifest
from guides.book.pdf import build
from guides.book.translation import stamp

MANIFEST = """
order = ["start.md", "more.md"]
guide = ["index.md"]
languages.en = {title = "Eyes & hands", contents = "Contents"}
languages.fr = {title = "Manuel", contents = "Sommaire", notice = "Traduit par un modèle."}
exclusions = [{path = "manual/architecture.md", reason = "English only"}, {path = "agent/*.md", reason = "The lock"}]
"""
CODE = "```sh\ndiwall guide\n```\n"
FILES = {
    "manifest.toml": MANIFEST,
    "agent/index.md": "# Guide\n",
    "manual/architecture.md": "# Architecture\n",
    "manual/a b.png": "",
    "manual/en/start.md": f"# Start\n\n[More](more.md), [inside](../architecture.md) ![](../a%20b.png)\n\n{CODE}",
    "manual/en/more.md": "# More\n\n## Steps\n\n### Deep\n\n## Steps\n\n[Again](#steps-1) [web](https://a.test/)\n",
    "manual/fr/start.md": f"# Début\n\n> Traduit par\n> un *modèle*.\n\n[Suite](more.md#létape-2)\n\n{CODE}",
    "manual/fr/more.md": "# Suite\n\nTraduit par un modèle.\n\n## L'étape `2`\n\n| a |\n| - |\n| b<br>c |\n",
}


def write(root: Path, name: str, text: str) -> None:
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    (root / name).write_text(text)


def edit(root: Path, name: str, old: str, new: str) -> None:
    write(root, name, (root / name).read_text().replace(old, new))


@pytest.fixture
def root(tmp_path: Path) -> Path:
    root = tmp_path / "guides"
    for name, text in FILES.items():
        write(root, name, text)
    for page in root.glob("manual/fr/*.md"):
        stamp(page)
    return root


def test_a_sound_tree_has_no_fault(root: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(root)
    assert check(root) == check(Path()) == []


def test_the_projects_manifest_has_four_languages() -> None:
    manifest = load_manifest(Path(guides.__file__).parent)
    assert [language.code for language in manifest.languages] == ["en", "de", "fr", "es"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("manual/en/new.md", "unlisted"),
        ("manual/it/start.md", "unlisted"),
        ("NOTES.TXT", "unlisted"),
        ("agent/fr/index.md", "translated guide:"),
        ("agent/index.fr.md", "translated guide:"),
        ("agent/index_FR.md", "translated guide:"),
        ("agent/anleitung.md", "translated guide?"),
    ],
)
def test_a_stray_document(root: Path, name: str, cause: str) -> None:
    write(root, name, "# Stray\n")
    [fault] = check(root)
    assert fault.startswith(f"{name}: {cause}")


def test_listing_a_translated_guide_does_not_admit_it(root: Path) -> None:
    write(root, "agent/index-fr.md", "# Guide\n")
    edit(root, "manifest.toml", '"index.md"', '"index.md", "index-fr.md"')
    [fault] = check(root)
    assert fault.startswith("agent/index-fr.md: translated guide")


@pytest.mark.parametrize("name", ["manual/en/start.md", "manual/fr/start.md", "agent/index.md"])
def test_a_missing_page(root: Path, name: str) -> None:
    (root / name).unlink()
    assert check(root) == [f"{name}: missing, though manifest.toml lists it"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("<!-- source", "<!-- origin", "first line does not record"),
        ("sha256:", "sha256:0", "stale"),
        ("> Traduit par\n> un *modèle*.", "<!-- Traduit par un modèle. -->", "lacks the notice"),
        ("diwall guide", "diwall manuel", "the code block at line 9, against line 5"),
        (CODE, "", "0 code blocks, against 1"),
        ("more.md#", "less.md#", "line 7: the link to less.md#létape-2 leads to no file"),
        ("#létape-2", "#steps", "leads to no heading"),
        ("[Suite]", "![](gone.png) [Suite]", "the image gone.png leads to no file"),
        ("[Suite]", "![](https://a.test/a.png) [Suite]", "must be a file"),
        ("[Suite]", "Lire <hostname>.json [Suite]", "<hostname> is taken for HTML"),
        ("# Début", "## Début", "needs one `# Title`"),
    ],
)
def test_a_faulty_translation(root: Path, old: str, new: str, cause: str) -> None:
    edit(root, "manual/fr/start.md", old, new)
    [fault] = check(root)
    assert fault.startswith("manual/fr/start.md: ")
    assert cause in fault


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (', reason = "The lock"', "", "the exclusion of agent/*.md needs a `reason`"),
        ('"more.md"', '"start.md"', "start.md twice"),
        ('"more.md"', '"../more.md"', "not a bare file name"),
        ("order =", "ordre =", "unknown key `ordre`"),
        ("order =", "order", "line 2"),
        ("languages.en", "languages.de", "[languages.en] is missing"),
        ("Traduit par un modèle.", "", "[languages.fr] needs a `notice`"),
    ],
)
def test_a_faulty_manifest(root: Path, old: str, new: str, cause: str) -> None:
    edit(root, "manifest.toml", old, new)
    [fault] = check(root)
    assert fault.startswith("manifest.toml: ")
    assert cause in fault


def test_the_digest_ignores_bom_and_crlf(root: Path) -> None:
    english = root / "manual/en/start.md"
    digest = hashlib.sha256(english.read_bytes()).hexdigest()
    assert (root / "manual/fr/start.md").read_text().startswith(f"<!-- source: sha256:{digest} -->\n# Début")
    for page in root.glob("manual/*/start.md"):
        page.write_text(page.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert check(root) == []


def test_stamping_mends_a_stale_translation(root: Path) -> None:
    run = partial(CliRunner().invoke, command, catch_exceptions=False)
    edit(root, "manual/en/more.md", "Deep", "Deeper")
    stale = run(["check", str(root)])
    assert stale.exit_code == 1
    assert "manual/fr/more.md: stale" in stale.stderr
    run(["stamp", str(root / "manual/fr/more.md")])
    assert run(["check", str(root)]).exit_code == 0
    assert (root / "manual/fr/more.md").read_text().partition("\n")[2] == FILES["manual/fr/more.md"]
    assert "is an English page" in run(["stamp", str(root / "manual/en/more.md")]).stderr
    assert "no English source" in run(["stamp", str(root / "agent/index.md")]).stderr


def test_the_html(root: Path) -> None:
    manifest = load_manifest(root)
    english, french = (Document(root, language, manifest.order).html({"p1-h0": 7}) for language in manifest.languages)
    assert re.findall(r"<h1[^>]*>(.*)</h1>", english) == ["Contents", "Start", "More"]
    entries = re.findall(r'"name">(.*?)</span><span class="number">(\d*)', english)
    assert entries == [("Start", ""), ("More", "7"), ("Steps", ""), ("Steps", "")]
    for piece in (
        "<title>Eyes &amp; hands</title>",
        '<a href="#p1-h0">More</a>',
        '<a href="#p1-h3">Again</a>',
        '<h2 id="p1-h3">',
        '<a href="https://a.test/">',
        '<a data-file="architecture.md">inside</a>',
        f'<img src="{(root / "manual/a b.png").as_uri()}"',
    ):
        assert piece in english
    for piece in ('<html lang="fr">', '<a href="#p1-h1">Suite</a>', "<td>b<br>c</td>"):
        assert piece in french


class HeadingAPage:
    """A printer that gives each heading a page, after a title page."""

    def __init__(self) -> None:
        self.printed: list[str] = []

    async def __call__(self, html_file: Path, options: Mapping[str, object]) -> bytes:
        self.printed.append(html_file.read_text())
        writer, pdf = PdfWriter(), BytesIO()
        writer.add_blank_page(10, 10)
        for index, anchor in enumerate(re.findall(r' id="(.*?)"', self.printed[-1]), 1):
            writer.add_blank_page(10, 10)
            writer.add_named_destination(anchor, index)
        writer.write(pdf)
        return pdf.getvalue()


def test_the_contents_take_their_numbers_from_a_first_print(root: Path, tmp_path: Path) -> None:
    printer = HeadingAPage()
    paths = trio.run(build, root, tmp_path / "out", printer)
    assert [path.name for path in paths] == ["diwall-manual-en.pdf", "diwall-manual-fr.pdf"]
    assert sorted((tmp_path / "out").iterdir()) == paths
    assert re.findall(r'"number">(\d+)', printer.printed[1]) == ["2", "3", "4", "6"]


def test_the_build_lists_all_faults_and_prints_nothing(root: Path, tmp_path: Path) -> None:
    (root / "manual/architecture.md").unlink()
    (root / "manual/fr/start.md").write_bytes(b"# D\xe9but")
    printer = HeadingAPage()
    with pytest.raises(BookError) as refusal:
        trio.run(build, root, tmp_path / "out", printer)
    names = [fault.partition(":")[0] for fault in refusal.value.faults]
    assert (names, printer.printed) == (["manual/architecture.md", "manual/en/start.md", "manual/fr/start.md"], [])
