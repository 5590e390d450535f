"""Run a user's script in the page's own world, and bring its value back as JSON."""

import re
from typing import Any

import orjson

from cdp_driver.errors import Code, Failure, Gone, Json, ProtocolError
from cdp_driver.page import scripts
from cdp_driver.page.frame import Element, describe_exception
from cdp_driver.protocol.connection import Session

# As statements, these would be a block or a declaration.
NEEDS_BRACKETS = re.compile(r"\s*(\{\s*([\"'\w]+\s*[:,}]|\.\.\.|\})|(async\s+)?function\b).*\}\s*;?\s*", re.DOTALL)
DESCRIBED = ("null", "node", "error", "regexp")  # These are given as the protocol describes them, not as JSON.
DEEPEST = 100


async def evaluate(session: Session, script: str, element: Element | None = None) -> Any:
    """With an element, the script is a function of it, and runs in that element's frame."""
    place: Json = {}
    arguments: list[Json] = []
    if element:
        session = element.world.session
        place, arguments = await _in_page_world(element)

    async def run(method: str, params: Json, fault: str = "The script threw") -> Json:
        try:
            reply = await session.send(f"Runtime.{method}", params)
        except Gone:
            raise Failure(Code.SCRIPT_FAILED, "The page navigated before the script had given its value.") from None
        except ProtocolError as error:
            raise Failure(
                Code.SCRIPT_FAILED, f"The script's value cannot be returned as JSON: {error.reason}."
            ) from None
        if "exceptionDetails" in reply:
            raise Failure(Code.SCRIPT_FAILED, f"{fault}: {describe_exception(reply['exceptionDetails'])}")
        result: Json = reply["result"]
        return result

    def on(result: Json, function: str) -> Json:
        return {"objectId": result["objectId"], "functionDeclaration": function, "awaitPromise": True}

    expression = f"({script.rstrip().removesuffix(';')}\n)" if NEEDS_BRACKETS.fullmatch(script) else script
    result = await run("evaluate", {"expression": expression, "replMode": True, "userGesture": True} | place)
    if element and result["type"] != "function":
        raise Failure(Code.SCRIPT_FAILED, 'With a target, the script must be a function, such as "el => el.value".')
    if result["type"] == "function":
        call = on(result, "function (...given) { return this(...given) }")
        result = await run("callFunctionOn", call | {"userGesture": True, "arguments": arguments})
    elif result.get("subtype") == "promise":
        result = await run("awaitPromise", {"promiseObjectId": result["objectId"]})
    if result["type"] == "object" and result.get("subtype") not in DESCRIBED:
        result = await run("callFunctionOn", on(result, scripts.source("plain")), "The script's value is no JSON")
        try:
            return _bounded(orjson.loads(result.get("value", "null")), DEEPEST)
        except orjson.JSONDecodeError as error:
            raise Failure(Code.SCRIPT_FAILED, f"The script's value is no JSON: {error.msg}.") from None
    if result.get("unserializableValue") == "-0":
        return 0
    return result.get("value", result.get("unserializableValue", result.get("description")))


async def _in_page_world(element: Element) -> tuple[Json, list[Json]]:
    """The parameter that selects the page's own world in the element's frame, and the element as an argument there."""
    if not (page := element.frame.page_world):
        raise Failure(Code.SCRIPT_FAILED, "No script may run in the target's frame.")
    own = await element.world.object_id("dom.element", element.key)
    node = (await page.session.send("DOM.describeNode", {"objectId": own}, secrecy="private"))["node"]
    resolved = await page.resolve(node["backendNodeId"])
    return {"uniqueContextId": page.unique_id}, [{"objectId": resolved["object"]["objectId"]}]


def _bounded(value: Any, depth: int) -> Any:
    if isinstance(value, dict | list):
        if not depth:
            raise Failure(Code.SCRIPT_FAILED, f"The script's value is nested more than {DEEPEST} deep.")
        for item in value.values() if isinstance(value, dict) else value:
            _bounded(item, depth - 1)
    return value
