class Refusal(Exception):
    """Raise Refusal(code, message) to answer with an error. The runner knows it by its name."""


def run(params):
    """Return the result. The params have already been checked against skill.yaml."""
    words = params["text"].split()
    if not words:
        raise Refusal("EMPTY_TEXT", "The text has no words.")
    return {"words": len(words)}
