"""`shot`, `rpa` and `cdp`: options in, an outcome out."""

from cdp_driver.config.options import Options
from cdp_driver.errors import Code, Failure
from cdp_driver.output.outcome import Outcome
from cdp_driver.run.call import Call
from cdp_driver.run.launch import started
from cdp_driver.run.plan import Needs, Plan


def shoot(call: Call, options: Options, source: str | None) -> Outcome:
    if options.alert_url is not None and not options.baseline:
        raise Failure(Code.BAD_USAGE, "--ntfy-url tells of a regression, so it needs --replay-verifier.")
    if options.record or options.checkpoint or options.save_baseline or options.baseline:
        from cdp_driver.commands.alert import alerting
        from cdp_driver.commands.replay import shoot_unattended

        return alerting(call, options.alert_url, lambda: shoot_unattended(call, options, source))
    return _carry_out(call, call.plan_scenario(options, source, Needs()))


def send_command(call: Call, options: Options, method: str, params: str) -> Outcome:
    from cdp_driver.scenario.build import build_command

    try:
        action = build_command(method, params)
    except ValueError as error:
        raise Failure(Code.BAD_USAGE, f"METHOD must be a name and PARAMS a JSON object: {error}.") from None
    # The one command is the whole call, so no cap may stop it.
    plan = call.plan(options._replace(capture=False), (action,), None, Needs(url=False, page_cap=False))
    outcome = _carry_out(call, plan)
    if outcome.failure:
        return outcome
    details = outcome.steps[0].details.copy()
    reply = details.pop("reply")
    return outcome._replace(reply=reply, steps=(outcome.steps[0]._replace(details=details),))


def _carry_out(call: Call, plan: Plan) -> Outcome:
    with started(call, plan) as source:
        from cdp_driver.run.drive import visit_page

        return visit_page(call, plan, source)
