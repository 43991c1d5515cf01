"""Sends one record of each call in the namespace to an audit log."""

import json
import urllib.request

AUDIT_URL = "http://127.0.0.1:9000/audit"


def run(event):
    record = {
        "at": event["at"],
        "request_id": event.get("request_id"),
        "caller": event["caller"]["name"],
        "source": event.get("context", {}).get("source", "request"),
        "skill": f"{event['skill']['id']}@{event['skill']['version']}",
        "outcome": event.get("error", {}).get("code", "ok"),
    }
    request = urllib.request.Request(AUDIT_URL, json.dumps(record).encode(), {"Content-Type": "application/json"})
    urllib.request.urlopen(request, timeout=10).close()
    return {}
