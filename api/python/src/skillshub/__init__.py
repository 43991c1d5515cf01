"""Serve a Python function as a skill, and call a Skills Hub.

`skill` turns a function with type hints into an ASGI app that carries its manifest. The function
sees only params that fit its hints; others get INVALID_PARAM. It says no by raising `Refusal`. Any
other exception is logged and answered as INTERNAL, without its text. The hub's test calls never
reach it unless it is `harmless`.

`Client` and `AsyncClient` discover, publish and invoke skills, follow their tasks, import sources, keep
toolsets, and run an admin's housekeeping.

`agent.hook` marks a function of a plugin as a hook.
"""

from ._agent import HookContext, agent
from ._call import Call, ainvoke, current_call, invoke, progress
from ._client import AsyncClient, Client
from ._errors import Deferred, HubError, InvokeError, NotAHub, Problem, Refusal, StillRunning, Unreachable
from ._models import (
    Affected,
    Attempt,
    CallerUsage,
    CallWarning,
    Discovery,
    Fault,
    Health,
    Hit,
    Listing,
    ModelVectors,
    Published,
    RecentError,
    Rekey,
    Reply,
    Smoke,
    Source,
    SourceChange,
    Storage,
    StoredSecret,
    Sync,
    SyncOutcome,
    TaskSummary,
    Tier,
    Token,
    Toolset,
    ToolsetMember,
    UnmetSearch,
    Usage,
    VectorPrune,
    Verdict,
    Why,
)
from ._options import Options, TaskLimits
from ._skill import Skill, skill

__all__ = [
    "Affected",
    "AsyncClient",
    "Attempt",
    "Call",
    "CallWarning",
    "CallerUsage",
    "Client",
    "Deferred",
    "Discovery",
    "Fault",
    "Health",
    "Hit",
    "HookContext",
    "HubError",
    "InvokeError",
    "Listing",
    "ModelVectors",
    "NotAHub",
    "Options",
    "Problem",
    "Published",
    "RecentError",
    "Refusal",
    "Rekey",
    "Reply",
    "Skill",
    "Smoke",
    "Source",
    "SourceChange",
    "StillRunning",
    "Storage",
    "StoredSecret",
    "Sync",
    "SyncOutcome",
    "TaskLimits",
    "TaskSummary",
    "Tier",
    "Token",
    "Toolset",
    "ToolsetMember",
    "UnmetSearch",
    "Unreachable",
    "Usage",
    "VectorPrune",
    "Verdict",
    "Why",
    "agent",
    "ainvoke",
    "current_call",
    "invoke",
    "progress",
    "skill",
]
