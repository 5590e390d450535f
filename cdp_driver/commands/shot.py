"""`shot`, `rpa` and `cdp`: a checked plan in, a result on the call out."""

from functools import partial

from cdp_driver.config.options import Options
from cdp_driver.errors import Code, Failure
from cdp_driver.run.call import Call
from cdp_driver.run.launch import started
from cdp_driver.run.plan import Plan


def shoot(call: Call, options: Options, source: str | None) -> None:
    _carry_out(call, Plan.of(call, options, source))


def send_command(call: Call, options: Options, method: str, params: str) -> None:
    from cdp_driver.scenario.check import check_action
    from cdp_driver.scenario.parse import parse

    try:
        action = check_action({"type": "cdp", "methode": method, "params": parse(params.encode(), yaml=False)})
    except ValueError as error:
        raise Failure(Code.BAD_USAGE, f"METHOD must be a name and PARAMS a JSON object: {error}.") from None
    plan = Plan(call, options._replace(capture=False), {"actions": [action]}, needs_url=False)
    plan.settings = plan.settings._replace(max_pages=0)  # The one command is the whole call.
    _carry_out(call, plan)
    assert call.result
    call.result = {"resultat": call.result["etapes"][0].pop("resultat"), **call.result}


def _carry_out(call: Call, plan: Plan) -> None:
    with started(call, plan) as process:
        from cdp_driver.run.drive import drive, visit_page

        drive(call, plan, process, partial(visit_page, call, plan))
