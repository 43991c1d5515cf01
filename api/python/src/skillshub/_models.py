"""The hub's replies."""

from datetime import datetime
from typing import Any, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

T = TypeVar("T")


class _Open(BaseModel):
    # A field that a newer hub adds is kept, as an attribute and in model_extra.
    model_config = ConfigDict(extra="allow")


class Fault(_Open):
    """One thing that is wrong with an input, or a warning about it."""

    pointer: str = ""
    code: str
    message: str


class ProblemDetails(_Open):
    """The body of a refusal, in the form of RFC 9457."""

    code: str
    detail: str
    errors: list[Fault] = []
    reason: str | None = None
    successor: str | None = None


class Health(_Open):
    """A skill's record over 30 days. A figure with nothing to go on is None."""

    calls: int
    refusals: int
    score: float
    success_rate: float | None = None
    p50_ms: int | None = None
    p95_ms: int | None = None
    last_used_at: datetime | None = None
    down: bool = False


class _Named(_Open):
    namespace: str
    name: str
    version: str

    @property
    def id(self) -> str:
        """The "namespace/name" that other calls take."""
        return f"{self.namespace}/{self.name}"


class _Described(_Named):
    title: str = ""
    description: str = ""
    kind: str
    state: str
    state_reason: str = ""
    successor: str | None = None
    endpoint: str = ""
    health: Health
    manifest: dict[str, Any] | None = None


class Listing(_Described):
    """A skill at its current version."""

    digest: str
    level: int
    kept_by: list[dict[str, str]] = []


class Hit(_Described):
    """A skill that a search found. The fields that may be None come only on request."""

    score: float
    copies: list[str] = []
    """Other hits with the same content, as "namespace/name". more_copies counts those left out."""
    more_copies: int = 0
    usage: str | None = None
    suggested_params: dict[str, Any] | None = None
    explanation: dict[str, Any] | None = None
    tool_name: str | None = None


class Why(_Open):
    """Where one skill stands in a search, or what removed it."""

    skill: str
    outcome: str
    message: str
    rank: int | None = None
    filters: list[str] = []
    instead: str | None = None
    score: float | None = None
    explanation: dict[str, Any] | None = None


class Discovery(_Open):
    """The reply to a search, best first. With a format, tools has a definition for each result."""

    mode: str
    results: list[Hit]
    tools: list[dict[str, Any]] = []
    why: Why | None = None


class TaskSummary(_Open):
    """A call that ran on after its reply, or was parked for approval."""

    task_id: str
    skill: str
    version: str
    status: str
    created_at: datetime


class UnmetSearch(_Open):
    """The searches with the same words that led to no successful call and no install."""

    query: str
    count: int
    callers: int
    last_at: datetime
    top_skill: str | None = None


class Smoke(_Open):
    """What the hub's test calls proved."""

    level: str
    calls: int
    self_check: Any = None


class Published(_Named):
    """The reply to a publish. created is false for a dry run, and for content already there."""

    digest: str
    current: bool
    created: bool
    smoke: Smoke
    warnings: list[Fault] = []


class SourceChange(_Open):
    """What a sync did with one tool. upstream is the source's own name for it."""

    upstream: str
    skill: str = ""
    action: str
    version: str = ""
    reason: str = ""


class SyncOutcome(_Open):
    """How a sync ended. counts has the number of tools for each action."""

    at: datetime
    ok: bool
    reason: str = ""
    message: str = ""
    counts: dict[str, int] = {}
    changes: list[SourceChange] = []


class Source(_Open):
    """An MCP server or an OpenAPI document whose tools the hub follows as skills."""

    namespace: str
    name: str
    type: str
    url: str = ""
    base_url: str = ""
    include: list[str] = []
    exclude: list[str] = []
    interval: str | None = None
    review: bool = False
    trust_annotations: bool = False
    timeout_ms: int | None = None
    overrides: dict[str, Any] = {}
    pinned: bool = False
    skills: int
    last_sync: SyncOutcome | None = None
    next_sync_at: datetime | None = None
    drift: list[dict[str, Any]] = []


class Page(_Open, Generic[T]):
    items: list[T]
    next_cursor: str | None = None


class Sync(_Open):
    """What a write did to a source's skills or, in a dry run, would do."""

    source: Source
    changes: list[SourceChange]


class ToolsetMember(_Open):
    """One skill of a toolset. If it is left out, problem says why. Instructions have no tool name."""

    skill: str
    kind: str
    version: str = ""
    problem: str = ""
    deprecated: bool = False
    tool_name: str = ""
    description: str = ""


class Toolset(_Open):
    """The skills that one agent gets. url is their MCP endpoint."""

    namespace: str
    name: str
    description: str = ""
    skills: list[str]
    search: bool = False
    hidden: int = 0
    """How many items are left out of skills, because the token may not see them."""
    url: str
    updated_at: datetime
    members: list[ToolsetMember] = []
    tokens: int = 0
    """An estimate of what the members' definitions cost a model. A list has neither."""

    @property
    def id(self) -> str:
        """The "namespace/name" that other calls take."""
        return f"{self.namespace}/{self.name}"


class ToolPage(Page[dict[str, Any]]):
    items: list[dict[str, Any]] = Field(alias="tools")


class Token(_Open):
    """A new token. The hub gives its secret only this once."""

    id: str
    name: str
    token: str = Field(repr=False)
    scopes: list[str]
    namespaces: list[str] = []
    toolset: str | None = None
    expires_at: datetime | None = None


class Storage(_Open):
    """A namespace's use and quota. used_bytes counts manifests, packages' files and plugins' archives."""

    used_bytes: int
    quota_bytes: int


class StoredSecret(_Open):
    """Names a credential or, with no origin, a namespace's signing secret."""

    namespace: str
    origin: str = ""


class Rekey(_Open):
    """The outcome of re-encrypting the secrets. unchanged counts those already under the first key."""

    reencrypted: int
    unchanged: int
    unreadable: list[StoredSecret]
    """The secrets that none of the hub's keys decrypts. They are left as they were."""


class ModelVectors(_Open):
    """What was stored for one embedding model."""

    model: str
    vectors: int
    bytes: int
    in_use: bool
    """Whether a replica has run the model in the last hour. If so, its vectors are kept."""


class VectorPrune(_Open):
    """Every model that had vectors. Unless it is a dry run, those of the models not in use are deleted."""

    dry_run: bool
    models: list[ModelVectors]


class Receipt(_Open):
    """How many reported calls were new."""

    accepted: int
    duplicates: int


class Verdict(_Open):
    """What the hooks made of a step of an agent's loop. It is true only if they allow the step."""

    verdict: Literal["allow", "deny"]
    code: str = ""
    hook: str = ""
    message: str = ""
    params: Any = None
    context: dict[str, Any] = {}

    def __bool__(self) -> bool:
        return self.verdict == "allow"


class Tier(_Open):
    """Tier 1 is the skill that was asked for, and tier 2 its first fallback step."""

    skill: str
    version: str
    tier: int


class Attempt(Tier):
    """How one tier ended."""

    status: str
    code: str | None = None
    duration_ms: float


class CallerUsage(_Open):
    """One caller's calls to one version, in 30 days. The version is empty if it is not known."""

    caller: str
    caller_name: str
    version: str
    calls: int
    failures: int
    refusals: int
    last_used_at: datetime


class RecentError(_Open):
    """A skill's failures and refusals with one code."""

    code: str
    count: int
    last_message: str
    last_stderr: str = ""
    last_at: datetime


class Usage(_Open):
    """Who called a skill in the last 30 days, and what went wrong."""

    callers: list[CallerUsage]
    errors: list[RecentError]
    truncated: bool = False


class Affected(_Open):
    """What relies on a skill or a version. hidden counts, by list, what its owner may not see."""

    callers: list[CallerUsage] = []
    dependents: list[str] = []
    schedules: list[str] = []
    bindings: list[str] = []
    toolsets: list[str] = []
    hooks: list[str] = []
    hidden: dict[str, int] = {}
    truncated: bool = False


class Withdrawn(_Open):
    """The part of a reply to deprecating, yanking or retiring that says whom it concerns."""

    affected: Affected


class CallWarning(_Open):
    """Says that the version that was called is DEPRECATED, a ZOMBIE or YANKED."""

    code: str
    message: str
    successor: str | None = None


class Reply(_Open):
    """The gateway's answer to a call, which is also the state of a task."""

    status: Literal["ok", "error", "timeout", "in_progress"]
    request_id: str = ""
    trace_id: str = ""
    result: Any = None
    # An imported tool's MCP content blocks, such as images, and the HTTP status of its server's refusal.
    content: list[dict[str, Any]] = []
    upstream_status: int | None = None
    code: str = ""
    message: str = ""
    errors: list[Fault] = []
    task_id: str = ""
    progress: float | None = None
    served_by: Tier | None = None
    attempts: list[Attempt] = []
    prompt: str | None = None
    successor: str | None = None
    warnings: list[CallWarning] = []
    replayed: bool = False
