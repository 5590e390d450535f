"""Steps that set off nothing (their duree_ms), and a ten-step form (whole process)."""

import json
from functools import partial
from urllib.parse import parse_qsl

from tests.bench import pages, peers
from tests.bench.harness import ratios, require, require_image
from tests.support.command import do, js

RUNS = 9
REPEATS = 5
INERT = """<button id="button" onclick="clicks++">Count</button> <input id="field" aria-label="Field">
<script>let clicks = 0</script>"""
TEXTS = {
    "first": "Ada",
    "last": "Martin",
    "email": "ada@example.org",
    "phone": "0298000000",
    "street": "12 rue de Siam",
    "city": "Brest",
}
FORM = f"""<form method="post" action="/sent">
{"".join(f'<label>{name} <input id="{name}" name="{name}"></label>' for name in TEXTS)}
<label>country <select id="country" name="country"><option>Spain<option>France<option>Germany</select></label>
<label><input id="terms" name="terms" type="checkbox"> terms</label><button id="send">Send</button></form>"""
TEN_STEPS = [
    *(do("remplir", selecteur=f"#{name}", valeur=text) for name, text in TEXTS.items()),
    do("remplir", selecteur="#country", valeur="France"),
    do("remplir", selecteur="#terms", valeur=True),
    do("cliquer", selecteur="#send"),
    do("attendre_selecteur_present", selecteur="#thanks"),
]


def measure(bench):
    single_steps(bench)
    form(bench)


def single_steps(bench):
    url, texts = bench.serve("/inert", pages.page("Inert", INERT)), [f"Some text {n}" for n in range(REPEATS)]
    clicked, filled = js("clicks", attendu=REPEATS), js("field.value", attendu=texts[-1])
    scenarios = {
        "click by selector": [*[do("cliquer", selecteur="#button")] * REPEATS, clicked],
        "click by number": [do("numeroter"), *[do("cliquer_som", id=1)] * REPEATS, clicked],
        "fill by selector": [*(do("remplir", selecteur="#field", valeur=text) for text in texts), filled],
        "fill by number": [do("numeroter"), *(do("remplir_som", id=2, valeur=text) for text in texts), filled],
    }
    calls = bench.interleave({name: partial(durations, bench, url, actions) for name, actions in scenarios.items()})
    for name, runs in calls.items():
        bench.report(f"{name}, the first of a call", [run[0] for run in runs], "ms", at_most=60)
        bench.report(f"{name}, later ones", [ms for run in runs for ms in run[1:]], "ms", at_most=60)


def durations(bench, url, actions):
    steps = bench.diwall("shot", "--url", url, "--no-capture", *actions).result["etapes"]
    return [step["duree_ms"] for step in steps if step["type"].startswith(("cliquer", "remplir"))]


def form(bench):
    url = bench.serve("/form", pages.page("Sign up", FORM))
    bench.serve("/sent", pages.page("Sent", '<p id="thanks">Thank you.</p>'))

    def checked(run, image):
        arrived = [dict(parse_qsl(request.body.decode())) for request in bench.site.seen("/sent")]
        bench.site.requests.clear()
        require(arrived == [TEXTS | {"country": "France", "terms": "on"}], f"the form arrived as {arrived}")
        require_image(image)
        return run.ms

    def diwall():
        run = bench.diwall("shot", "--url", url, *TEN_STEPS)
        return checked(run, run.result["capture"])

    def playwright():
        image = bench.new_folder() / "shot.png"
        return checked(bench.run(*peers.playwright("form"), bench.browser, url, image, json.dumps(TEXTS)), image)

    times = bench.interleave({"diwall": diwall, "Playwright": playwright})
    for name, figures in times.items():
        bench.report(f"ten steps and a capture, {name}", figures, "ms")
    bench.report("diwall / Playwright", ratios(times["diwall"], times["Playwright"]), "x", at_most=0.5)
