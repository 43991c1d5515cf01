from datetime import date, timedelta


def run(params):
    last = date.fromisoformat(params["week_ending"])
    done = [item for item in params["items"] if item.get("done")]
    still_open = [item for item in params["items"] if not item.get("done")]

    lines = [f"# {last - timedelta(days=6)} to {last}"]
    for heading, items in ("Done", done), ("Open", still_open):
        if items:
            lines += ["", f"## {heading}", *map(describe, items)]
    return {"report": "\n".join(lines), "done": len(done), "open": len(still_open)}


def describe(item):
    owner = f" ({item['owner']})" if item.get("owner") else ""
    return f"- {item['title']}{owner}"
