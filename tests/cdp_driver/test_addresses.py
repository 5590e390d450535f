import pytest

from cdp_driver.addresses import for_journal, host_of, login_of, same_page


@pytest.mark.parametrize(
    ("url", "kept"),
    [
        ("https://ann:hunter2@app.test/a?token=1#access=2", "https://app.test/a"),
        ("https://ghp_token@app.test", "https://app.test"),
        ("http://ann:pa;ss@app.test/a", "http://app.test/a"),
        ("http://ann:pa#s/s?@app.test/a", "http://app.test/a"),
        ("http://ann:p@ss@app.test:81/a", "http://app.test:81/a"),
        ("ann:hunter2@app.test:81", "app.test:81"),
        ("http://app.test/a;jsessionid=1", "http://app.test/a"),
        ("http://app.test/reset/MQ/c5x2ab-3f9a1c0de4b7a2f6c8d9e0f1a2b3c4d5/", "http://app.test/reset/MQ/***/"),
        ("http://app.test/invite/12345678-1234-4234-8234-123456789012", "http://app.test/invite/***"),
        ("http://app.test/hooks/xQzTRbWmKpLVdNhJsYcGfAeU", "http://app.test/hooks/***"),
    ],
)
def test_the_journal_keeps_no_password_token_or_fragment(url, kept):
    assert for_journal(url) == kept


@pytest.mark.parametrize(
    "url",
    [
        "http://localhost:8000",
        "http://localhost:8000/@ann/orders/1042",
        "http://[::1]:8000/users/ann@example.com",
        "https://d1a2b3c4d5e6f7g8h9i0j1k2.cdn.test",
        "https://app.test/blog/2024/how-we-moved-to-postgres-16/getElementsByClassName",
        "file:///tmp/3f9a1c0de4b7a2f6c8d9e0f1a2b3c4d5/page.html",
    ],
)
def test_the_journal_keeps_a_plain_address_whole(url):
    assert for_journal(url) == url


def test_a_login_is_read_from_a_url():
    assert login_of("http://ann:p%40ss@app.test/") == ("ann", "p@ss")
    assert login_of("http://app.test:81/@ann") is None


def test_two_addresses_of_one_page():
    assert same_page("http://App.test:80/a/?x=1&y=2#top", "http://app.test/a?y=2&x=1")
    assert not same_page("http://app.test/#/orders", "http://app.test/#/login")


def test_a_host_is_written_as_the_browser_writes_it():
    urls = "https://BÜCHER.test:1/", "http://[::1]:8/", "file:///a", "null"
    assert [host_of(url) for url in urls] == ["xn--bcher-kva.test", "::1", None, None]


@pytest.mark.parametrize(
    ("host", "written"),
    [
        ("straße.example", "xn--strae-oqa.example"),
        ("strasse.example", "strasse.example"),
        ("βόλος.example", "xn--nxasmm1c.example"),
        ("my_app.Ｂücher。example", "my_app.xn--bcher-kva.example"),
        ("☃.example", "xn--n3h.example"),
        ("a\ufffdb.example", None),
    ],
)
def test_international_hosts_stay_apart(host, written):
    assert host_of(f"http://{host}/") == written
