"""Points every generated URL at the demo's own listener, so that the hub never
looks up or dials a name that a generator made."""

import os
import re

import schemathesis

LISTENER = os.environ["DEMO_LISTENER"]
SKILL = os.environ["DEMO_SKILL"]
URL_FIELD = re.compile(r"url$|^(endpoint|notify|origin)$", re.IGNORECASE)


def confine(value, field=""):
    if isinstance(value, dict):
        return {name: confine(item, str(name)) for name, item in value.items()}
    if isinstance(value, list):
        return [confine(item, field) for item in value]
    if isinstance(value, str) and value and (URL_FIELD.search(field) or "://" in value):
        return LISTENER if field == "origin" else SKILL
    # A body that is sent as it is may still be a manifest.
    data = getattr(value, "data", value)
    if isinstance(data, bytes) and b"://" in data:
        return b""
    return value


@schemathesis.serializer("application/zip", "application/gzip")
def as_archive(context, value):
    return value if isinstance(value, bytes) else str(getattr(value, "data", value)).encode(errors="replace")


@schemathesis.hook
def before_call(context, case, kwargs):
    # The document's example of a version becomes the demo's, so that it is found.
    if (case.path_parameters or {}).get("version") == "1.4.0":
        case.path_parameters["version"] = "1.0.0"
    case.query = confine(case.query)
    case.body = confine(case.body)
