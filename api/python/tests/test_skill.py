"""The skill's side of the protocol, with no hub."""

import asyncio
import datetime
import enum
import json
import subprocess
import sys
import threading
from typing import Annotated, Any

import httpx
import pytest
from conftest import until
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from pydantic import BaseModel, Field, field_validator, model_validator

from skillshub import Refusal, TaskLimits, current_call, progress, skill


def make(function, **options):
    return skill(namespace="tests", version="1.0.0", **options)(function)


def post(app, body=None, method="POST", **arguments):
    async def send():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as http:
            return await http.request(method, "http://127.0.0.1/", json=body, **arguments)

    response = asyncio.run(send())
    return response.status_code, response.json()


def double(n: int) -> int:
    return 2 * n


def test_the_manifest_comes_from_the_function():
    def convert_money(
        source: Annotated[str, "A currency", Field(alias="from")],
        schema: int = Field(2, ge=0),
        json: bool = False,
    ) -> float:
        """Converts money.

        It does not trade.
        """

    app = make(convert_money, intents=["a", {"negative": "b"}], errors={"NO": "No."}, harmless=True)
    assert app.manifest["skill"] == {
        "namespace": "tests",
        "name": "convert_money",
        "version": "1.0.0",
        "description": "Converts money.\n\nIt does not trade.",
        "intents": [{"positive": "a"}, {"negative": "b"}],
        "errors": [{"code": "NO", "description": "No."}],
        "input_schema": {
            "type": "object",
            "additionalProperties": False,
            "required": ["from"],
            "properties": {
                "from": {"type": "string", "description": "A currency"},
                "schema": {"type": "integer", "default": 2, "minimum": 0},
                "json": {"type": "boolean", "default": False},
            },
        },
        "output_schema": {"type": "number"},
    }


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (lambda n: n, {}, "no type hint for n"),
        (lambda *n: n, {}, r"takes \*n"),
        (lambda: (yield), {}, "yields"),
        (double, {"tagz": []}, "tagz"),
        (double, {"tags": "one"}, "valid list"),
        (double, {"task": TaskLimits(running=0)}, "greater than 0"),
        (double, {"examples": [{"params": {"n": 1}, "smoke": True}]}, "harmless=True"),
        (double, {"signing_secret": ""}, "whsec_"),
        (double, {"signing_secret": "whsec_é"}, "whsec_"),
        (double, {"report_use": True}, "SKILLSHUB_TOKEN"),
    ],
)
def test_a_mistake_is_named_at_definition(function, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make(function, **options)


class Size(enum.Enum):
    SMALL = "small"


class Trip(BaseModel):
    day: datetime.date
    size: Size
    legs: tuple[int, int]

    @model_validator(mode="before")
    @classmethod
    def tidy(cls, data):
        return data

    @field_validator("day")
    @classmethod
    def not_ancient(cls, day):
        if day.year < 2000:
            raise ValueError("too long ago")
        return day


def test_params_arrive_as_objects():
    async def delay_trip(trip: Trip, by: Annotated[int, Field(alias="by-days")] = 1) -> Trip:
        return trip.model_copy(update={"day": trip.day + datetime.timedelta(by)})

    app, trip = make(delay_trip), {"day": "2030-01-31", "size": "small", "legs": [1, 2.0]}
    body = {"request_id": "r1", "context": {"trace_id": "t1"}, "params": {"trip": trip}}
    result = trip | {"day": "2030-02-01"}
    assert post(app, body) == (200, {"request_id": "r1", "trace_id": "t1", "status": "ok", "result": result})
    assert post(app, {"params": {"trip": trip, "by-days": 2}})[1]["result"]["day"] == "2030-02-02"
    assert post(app, {"params": {"trip": trip, "by-days": "2"}})[0] == 400
    assert "too long ago" in post(app, {"params": {"trip": trip | {"day": "1999-01-01"}}})[1]["message"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "/params/n: "),
        (b'{"params": {"n": "2"}}', "/params/n: "),
        (b'{"params": {"n": 1, "m": 1}}', "/params/m: "),
        (b'{"params": {"n": NaN}}', "not a finite number"),
        (b'{"params": []}', "/params: "),
        (b"[]", "not a call"),
        (b"\xff", "not a call"),
        pytest.param(b'{"params":' + b"[" * 100_000, "not a call", id="deep"),
        pytest.param(b'{"params": {"n": 1}}'.ljust((4 << 20) + 1), "4 MiB", id="large"),
    ],
)
def test_a_bad_request_is_invalid_param(content, message):
    status, reply = post(make(double), content=content)
    assert (status, reply["code"]) == (400, "INVALID_PARAM")
    assert message in reply["message"]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@make
def echo(n: Annotated[int, Field(ge=0)], extra: Any = None) -> list[Any]:
    return [n, extra]


@seed(1)
@settings(max_examples=200, deadline=None, database=None)
@given(st.fixed_dictionaries({}, optional={"n": st.integers(-3, 9) | JSON, "extra": JSON}) | JSON)
def test_any_params_run_unchanged_if_they_fit_and_are_refused_if_not(params):
    n = params.get("n") if isinstance(params, dict) and set(params) <= {"n", "extra"} else None
    status, reply = post(echo, {"params": params})
    if type(n) in (int, float) and n >= 0 and n == int(n):
        assert (status, reply["result"]) == (200, [n, params.get("extra")])
    else:
        assert (status, reply["code"]) == (400, "INVALID_PARAM")


@pytest.mark.parametrize(
    ("raised", "status", "code"),
    [
        (Refusal("NO", "why"), 422, "NO"),
        (Refusal("INVALID_PARAM", "why"), 400, "INVALID_PARAM"),
        (Refusal("UNDECLARED", "why"), 500, "UNDECLARED"),
        (KeyError("hunter2"), 500, "INTERNAL"),
        (asyncio.TimeoutError("hunter2"), 500, "INTERNAL"),
        (SystemExit("hunter2"), 500, "INTERNAL"),
    ],
)
def test_only_a_refusal_shows_its_text(raised, status, code, caplog):
    def fail():
        raise raised

    got, reply = post(make(fail, errors={"NO": "No."}))
    assert (got, reply["code"]) == (status, code)
    assert "hunter2" not in json.dumps(reply)
    assert "hunter2" in caplog.text if code == "INTERNAL" else reply["message"] == "why"


@pytest.mark.parametrize("result", [None, float("nan"), "x" * (4 << 20)], ids=["misfit", "nan", "large"])
def test_a_bad_result_is_internal(result):
    def give() -> float | str:
        return result

    assert post(make(give))[1]["code"] == "INTERNAL"


def test_the_deadline_ends_both_kinds_of_function():
    ended = threading.Semaphore(0)

    def block():
        current_call().ended.wait()
        ended.release()

    async def hang():
        try:
            await asyncio.Event().wait()
        finally:
            ended.release()

    for function in (block, hang):
        status, reply = post(make(function, timeout_ms=200))
        assert (status, reply["status"]) == (504, "timeout")
        assert ended.acquire(timeout=30)


def test_test_calls_never_act():
    acted = []

    def act(n: int):
        acted.append(current_call().mode)

    smoke, check = ({"params": {"n": 1}, "context": {"mode": mode}} for mode in ("smoke", "self_check"))
    for app in (make(act), make(act, task=True)):
        assert post(app, smoke)[1]["code"] == post(app, check)[1]["code"] == "NOT_RUN"
    assert post(make(act, harmless=True, self_check=lambda: "fine"), check)[1]["result"] == "fine"
    assert post(make(act), smoke, "GET")[0] == 405
    assert acted == []
    assert post(make(act, harmless=True, task=True), smoke)[0] == 200
    assert acted == ["smoke"]


def test_tasks_are_bounded(serve):
    go = threading.Event()

    def work(n: int) -> int:
        progress(7)
        go.wait(30)
        return 1 // n

    url = serve(make(work, task=TaskLimits(running=1, kept=1)))
    with httpx.Client(base_url=url) as http:
        first = http.post("/?route=a", json={"params": {"n": 1}}).json()["progress_url"]
        assert first.startswith("?route=a&task=")
        until(lambda: http.get(url + first).json()["progress"] == 1)
        assert http.post("/", json={"params": {"n": 1}}).json()["code"] == "SKILL_BUSY"
        go.set()
        until(lambda: http.get(url + first).json().get("result") == 1)
        second = http.post("/", json={"params": {"n": 0}}).json()["progress_url"]
        until(lambda: http.get(url + second).raise_for_status().json().get("code") == "INTERNAL")
        assert http.get(url + first).status_code == 404


def test_the_printed_manifest_is_the_same_in_every_process(tmp_path, monkeypatch):
    (tmp_path / "noisy.py").write_text(
        "from skillshub import skill\n"
        "print('loading')\n"
        "@skill(namespace='tests', version='1.0.0', tags=set('abcdef'))\n"
        "def pick_one(of: set[str] = set('abcdef')): pass\n"
    )
    printed = set()
    for hash_seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", hash_seed)
        printed.add(
            subprocess.check_output([sys.executable, "-m", "skillshub", "noisy:pick_one"], cwd=tmp_path)
        )
    assert [json.loads(text)["skill"]["name"] for text in printed] == ["pick_one"]
