"""--hotes, between servers on loopback. Chromium itself resolves every name under localhost to this machine."""

import select
import socket
from contextlib import ExitStack
from fnmatch import fnmatchcase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cdp_driver.browser.fence import forbidden_patterns
from cdp_driver.config.hosts import AllowedHosts, allowed_hosts
from cdp_driver.errors import Failure
from tests.support.chromiums import on_both
from tests.support.command import do, js
from tests.support.site import HOST, OTHER_HOST, Response, Site

SCRIPT = "text/javascript"
# It ends when every way has succeeded or failed, so that nothing can arrive after the test has looked.
WAYS_OUT = """async () => {
  const tcp = '$HOST:$TCP', udp = '$HOST:$UDP', away = `http://${tcp}/`
  const add = (tag, keys) => new Promise(done =>
    document.body.append(Object.assign(document.createElement(tag), {onload: done, onerror: done}, keys)))
  const told = port => new Promise(done => { port.onmessage = done })
  for (const rel of ['preconnect', 'dns-prefetch', 'prefetch']) add('link', {rel, href: away})
  add('script', {type: 'speculationrules', text: JSON.stringify({prefetch: [{urls: [away]}]})})
  navigator.sendBeacon(away)
  const peer = new RTCPeerConnection({iceServers: [
    {urls: `stun:${udp}`}, {urls: [`turn:${udp}`, `turn:${tcp}?transport=tcp`], username: 'a', credential: 'b'}]})
  peer.createDataChannel('')
  const gathered = new Promise(done => { peer.onicecandidate = event => event.candidate || done() })
  await peer.setLocalDescription()
  await navigator.serviceWorker.register('/service.js')
  await Promise.allSettled([
    add('img', {src: away}), add('script', {src: away}), add('iframe', {src: away}), add('iframe', {src: '/moved'}),
    fetch(away, {method: 'POST', keepalive: true}), fetch(`https://${tcp}/`), fetch('/moved'),
    new Promise(done => { new WebSocket(`ws://${tcp}/`).onclose = done }),
    new Promise(done => { new EventSource(away).onerror = done }),
    new WebTransport(`https://${udp}/`).ready, gathered, navigator.serviceWorker.ready,
    told(new Worker('/worker.js')), told(new SharedWorker('/shared.js').port),
  ])
  return 'tried'
}"""


class Relay(Site):
    """A proxy that connects to nothing: it answers for every host, from its own routes."""

    def answer(self, request):
        if request.method != "CONNECT":
            request.target = "/" + request.target.split("/", 3)[-1]
        return super().answer(request)

    @property
    def hosts(self):
        return {request.headers["host"].rpartition(":")[0] for request in self.requests}


@pytest.fixture
def bare_ports():
    """A TCP and a UDP socket that answer nothing, so that even a connection with no request shows."""
    with ExitStack() as stack:
        tcp = stack.enter_context(socket.create_server((HOST, 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind((HOST, 0))
        yield tcp, udp


@on_both
@pytest.mark.parametrize("proxied", [False, True], ids=["direct", "proxied"])
def test_no_way_leads_to_another_host(diwall, bare_ports, chromium, proxied):
    diwall.env["DIWALL_BROWSER"] = chromium
    tcp, udp = (str(one.getsockname()[1]) for one in bare_ports)
    with Relay() as server:
        away = f"fetch('http://{{}}.localhost:{tcp}/').catch(() => {{{{}}}})"
        server.serve("/moved", Response(status=302, headers={"Location": f"http://moved.localhost:{tcp}/"}))
        for name, code in {
            "worker": "{}.then(() => postMessage(0))",
            "shared": "onconnect = event => {}.then(() => event.ports[0].postMessage(0))",
            "service": "oninstall = event => event.waitUntil({})",
        }.items():
            server.serve(f"/{name}.js", Response(code.format(away.format(name)), kind=SCRIPT))
        url = server.page("<body>Home", host="app.localhost")
        script = WAYS_OUT.replace("$HOST", HOST).replace("$TCP", tcp).replace("$UDP", udp)
        words = ("--proxy", server.url()) if proxied else ()
        result = diwall.act(url, "--hotes", "app.localhost", "--timeout", 30_000, *words, js(script)).ok()
    assert (result.values, server.hosts) == (["tried"], {"app.localhost"})
    assert select.select(bare_ports, [], [], 0)[0] == []
    names = {f"{name}.localhost" for name in ("moved", "worker", "shared", "service")}
    assert set(result["boussole"]["hotes_refuses"]) == {HOST, *names}


@on_both
def test_a_proxy_is_asked_for_no_host_that_only_resembles_an_allowed_one(diwall, site, chromium):
    diwall.env["DIWALL_BROWSER"] = chromium
    allowed = ["app.localhost", "a.cdn.localhost", "b.a.cdn.localhost", HOST]
    refused = ["localhost", "pp.localhost", "xapp.localhost", "x.app.localhost", "app.localhost.", "cdn.localhost"]
    refused += ["x-cdn.localhost", "app.localhost.localhost", "[::1]"]
    with Relay() as proxy:
        proxy.page("Home")
        urls = [site.url("/x", host) for host in allowed + refused] + [proxy.url("/itself", OTHER_HOST)]
        script = js(f"Promise.allSettled({urls}.map(url => fetch(url, {{mode: 'no-cors'}}))).then(() => 0)")
        words = "--hotes", f"APP.localhost, *.cdn.localhost,{HOST}", "--proxy", proxy.url(host=OTHER_HOST)
        result = diwall.act(site.url(host="app.localhost"), *words, script).ok()
    assert (proxy.hosts, site.requests) == (set(allowed), [])
    assert set(result["boussole"]["hotes_refuses"]) == {host.strip("[]") for host in refused}


def test_a_proxy_of_the_system_is_no_way_out(diwall, site):
    diwall.env["DIWALL_BROWSER"] = on_both.args[1][1]
    with Relay() as proxy:
        diwall.env |= {"http_proxy": proxy.url(), "no_proxy": "<-loopback>"}
        diwall.act(site.page("Away", host="away.localhost"), "--hotes", HOST).failed("hote_non_autorise")
    assert proxy.requests == site.requests == []


def test_each_kind_of_navigation_names_the_fence(diwall, site):
    away = site.page("Away", "/away", OTHER_HOST)
    moved = site.serve("/moved", Response(status=302, headers={"Location": away}))
    url = site.page(f'<a id="new" target="_blank" href="{away}">a</a><form action="/moved"><button>Go</button></form>')
    for start, *steps in ([moved], [url, do("cliquer", selecteur="#new")], [url, do("cliquer", selecteur="button")]):
        result = diwall.act(start, "--hotes", HOST, *steps).failed("hote_non_autorise")
        assert (away in result["message"], result["boussole"]["hotes_refuses"]) == (True, [OTHER_HOST])
    assert site.seen("/away") == []


def test_the_setting_holds_on_a_kept_page_and_the_option_only_narrows_it(diwall, site):
    hosts = ["*.localhost"]
    diwall.env["DIWALL_CONF"] = str(diwall.write("conf.json", {"navigation": {"hotes_autorises": hosts}}))
    url, kept = site.page("Home", host="app.localhost"), ("--garder-page", "p")
    diwall.act(site.url(), "--hotes", HOST).failed("hote_non_autorise")
    assert "--cdp-url" in diwall.act(url, "--cdp-url", site.url()).failed("usage_invalide", 2)["message"]
    assert site.requests == []
    try:
        diwall.act(url, "--hotes", "app.localhost", *kept).ok()
        diwall.act(None, "--hotes", "*.localhost", *kept).failed("usage_invalide", 2)
        diwall.act(site.url("/away", "other.localhost"), *kept).failed("hote_non_autorise")
    finally:
        diwall.run("pages", "--fermer", "p")
    assert site.seen("/away") == []


@pytest.mark.parametrize("written", ["", " , ", "*", "a.*", "http://a.example", "a.example:80", "a b", "a;b", "1.2.3"])
def test_what_is_no_list_of_hosts_is_refused(written):
    with pytest.raises(Failure, match="--hotes"):
        allowed_hosts(written, None)


def test_hosts_are_written_as_the_browser_writes_them():
    hosts = allowed_hosts("*.Bücher.example, [0:0::1],", None)
    assert hosts.patterns == ("*.xn--bcher-kva.example", "::1")


NAMES = st.from_regex(r"[ab]{1,2}(\.[ab]{1,2}){0,2}", fullmatch=True)


@given(st.lists(st.tuples(st.sampled_from(["", "*."]), NAMES).map("".join), max_size=4), NAMES)
def test_a_host_goes_round_the_proxy_exactly_if_it_is_not_allowed(patterns, host):
    hosts = AllowedHosts.parse(patterns, "")
    assert any(fnmatchcase(host, pattern) for pattern in forbidden_patterns(hosts)) != hosts.covers(host)
