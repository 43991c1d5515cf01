def run(params):
    """Return the result. The params have already been checked against skill.yaml."""
    return {"words": len(params["text"].split())}
