"""Send one raw protocol command."""

from cdp_driver.actions.runtime.step import Step
from cdp_driver.errors import Code, Failure, ProtocolError
from cdp_driver.scenario.actions import SendCommand
from cdp_driver.tasks import within


async def send_command(step: Step, action: SendCommand) -> None:
    wait = step.begin_wait()
    step.mark_sent()
    with within(step.timeout, f"the reply to {action.method}"):
        try:
            step.details["reply"] = await step.tab.session.send(action.method, action.params)
        except ProtocolError as error:
            raise Failure(Code.SCRIPT_FAILED, f"The browser refused {action.method}: {error.reason}") from None
    await step.settle(wait)
