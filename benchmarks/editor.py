"""From an edit of the conference hall, with 1,000 people, to the first refreshed answer."""

import json
import statistics
import time
from collections.abc import Callable
from typing import Any
from urllib.request import Request, urlopen

from ca_evac.editor.server import serving
from ca_evac.editor.session import Session


def first_answer_seconds(edits: int = 9) -> float:
    """The median over new pillars, each sent over HTTP as the page sends it.

    The clock runs from before the request until the state that holds an answer has been read.
    """
    with serving(Session()) as address:
        api = address.replace("?token=", "") + "/api/"

        def call(path: str, **body: Any) -> dict[str, Any]:
            data = json.dumps(body).encode() if body else None
            with urlopen(Request(api + path, data, {"Content-Type": "application/json"})) as reply:
                return json.load(reply)

        def until(state: dict[str, Any], ready: Callable[[dict[str, Any]], bool]) -> dict[str, Any]:
            while not ready(state["work"]):
                if not state["work"]["busy"]:
                    raise RuntimeError(f"the editor gave no answer: {state['work']}")
                state = call(f"state?after={state['version']}")
            return state

        state, seconds = call("example", name="conference"), []
        for k in range(edits):
            state = until(state, lambda work: not work["busy"])
            pillar = {"circle": [150 + 60 * k, 400, 10]}
            began = time.perf_counter()
            state = call("shape", revision=state["revision"], key="obstacles", shape=pillar)
            state = until(state, lambda work: "answer" in work)
            seconds.append(time.perf_counter() - began)
    return statistics.median(seconds)


if __name__ == "__main__":
    print(json.dumps({"first_answer_s": first_answer_seconds()}))
