"""Uploads and downloads."""

from pathlib import Path

import pytest

from cdp_driver.page.downloads import Download
from tests.support.command import do, js
from tests.support.site import Response


def attachment(name, body="data", **headers):
    disposition = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(body, kind="application/octet-stream", headers=disposition | headers)


def upload(selector, *files):
    return do("televerser", selecteur=selector, fichiers=list(files))


def test_uploads_to_an_input_its_label_or_a_chooser(diwall, site):
    for name in "a.txt", "é b.txt":
        diwall.write(name, "text")
    url = site.page("""<input id=many type=file multiple hidden><label id=label>One<input type=file hidden></label>
        <button id=pick>Pick</button><script>
        const told = ({target}) => tell([...target.files].map((file) => file.name + file.size));
        addEventListener('change', told);
        pick.onclick = () => setTimeout(() =>
          Object.assign(document.createElement('input'), {type: 'file', onchange: told}).click(), 100)</script>""")
    steps = upload("#many", "a.txt", "é b.txt"), upload("#many"), upload("#label", "a.txt"), upload("#pick", "é b.txt")
    result = diwall.act(url, *steps, upload("#label", "a.txt", "é b.txt")).failed("valeur_refusee")
    assert site.told == [["a.txt4", "é b.txt4"], [], ["a.txt4"], ["é b.txt4"]]
    assert (result["index_action"], result["entree_envoyee"]) == (4, False)


def test_a_button_that_opens_no_chooser_takes_no_file(diwall, site):
    result = diwall.act(site.page("<button>Send</button>"), upload("button", str(diwall.write("a.txt", ""))))
    assert result.failed("valeur_refusee")["entree_envoyee"]


def test_every_way_to_start_a_download(diwall, site):
    site.serve("/file", attachment("../../.profile"))
    url = site.page("""<a id=link href=/file>1</a><a id=tab href=/file target=_blank>2</a>
        <a id=named href=/file download>3</a><iframe name=sink></iframe><a id=framed href=/file target=sink>4</a>
        <button id=blob>5</button><script>blob.onclick = async () => Object.assign(document.createElement('a'),
          {href: URL.createObjectURL(await (await fetch('/file')).blob()), download: 'made.txt'}).click()</script>""")
    clicks = [do("cliquer", selecteur=f"#{name}") for name in ("link", "tab", "named", "framed", "blob")]
    result = diwall.act(url, *clicks, do("naviguer", url="/file"), "--output-dir", "out").ok()
    assert (result.effects, result["url_finale"]) == ([["telechargement"]] * 6, url)
    paths = {Path(download["chemin"]) for download in result["telechargements"]}
    assert [path.read_text() for path in paths] == ["data"] * 6
    [folder] = {path.parent for path in paths}
    assert folder.is_relative_to(diwall.folder / "out")


def test_a_download_cut_short_fails(diwall, site):
    site.serve("/file", lambda _: attachment("big.zip", [b"x" * 5000], **{"Content-Length": "90000"}))
    result = diwall.act(site.page("<a href=/file>Get</a>"), do("cliquer", selecteur="a")).failed("navigation_echouee")
    assert "big.zip" in result["message"]
    assert "telechargements" not in result


def test_a_download_that_stalls_times_out(diwall, site):
    def body():
        yield b"x" * 5000
        site.closing.wait()

    site.serve("/file", lambda _: attachment("big.zip", body()))
    steps = js("1"), do("cliquer", selecteur="a", timeout_ms=2000)
    result = diwall.act(site.page("<a href=/file>Get</a>"), *steps).failed("delai_depasse")
    assert (result["entree_envoyee"], result["effets"]) == (True, ["telechargement"])


@pytest.mark.parametrize(
    ("suggested", "kept"),
    [
        ("../../etc/passwd", "_.._etc_passwd"),
        ("a\\b\n.txt", "a_b_.txt"),
        ("..", "download"),
        ("-rf", "rf"),
        ("é" * 300 + ".pdf", "é" * 100 + ".pdf"),
    ],
    ids=lambda name: ascii(name[:12]),
)
def test_a_hostile_name_stays_in_the_folder(tmp_path, suggested, kept):
    (tmp_path / "guid").write_text("data")
    download = Download({"guid": "guid", "suggestedFilename": suggested})
    download.state = "completed"
    download.keep(str(tmp_path), str(tmp_path / "kept"))
    assert [path.name for path in (tmp_path / "kept").iterdir()] == [kept]
