-- +goose Up

ALTER TABLE namespaces ADD COLUMN description text NOT NULL DEFAULT '', ADD COLUMN contact text NOT NULL DEFAULT '';

-- Both are null for what was deprecated or yanked before they were kept.
ALTER TABLE skills ADD COLUMN deprecated_at timestamptz;
ALTER TABLE versions ADD COLUMN yanked_at timestamptz;

-- Health's tallies know no version, and are kept for longer than an owner may look back.
CREATE TABLE caller_tallies (
    skill_id     bigint NOT NULL REFERENCES skills,
    day          timestamptz NOT NULL,
    caller       text COLLATE "C" NOT NULL,
    -- Empty if it is not known.
    version      text COLLATE "C" NOT NULL,
    caller_name  text COLLATE "C" NOT NULL,
    calls        bigint NOT NULL,
    failures     bigint NOT NULL,
    refusals     bigint NOT NULL,
    last_used_at timestamptz NOT NULL,
    PRIMARY KEY (skill_id, caller, version, day)
);
CREATE INDEX caller_tallies_by_age ON caller_tallies (day);

-- Without this, a skill retired just after the upgrade would seem to have no callers.
INSERT INTO caller_tallies
SELECT t.skill_id, t.day, who.id, '', coalesce(max(k.name), who.id), sum(t.successes + t.refusals + t.failures),
       sum(t.failures), sum(t.refusals), coalesce(max(t.last_call_at), t.day)
FROM tallies t
LEFT JOIN tokens k ON k.id = t.caller
CROSS JOIN LATERAL (SELECT CASE WHEN t.caller LIKE 'address:%' THEN 'anonymous' ELSE t.caller END AS id) who
WHERE t.day > now() - interval '30 days' AND (k.id IS NOT NULL OR t.caller LIKE 'oidc:%' OR t.caller LIKE 'address:%')
GROUP BY t.skill_id, t.day, who.id;

CREATE TABLE error_tallies (
    skill_id     bigint NOT NULL REFERENCES skills,
    day          timestamptz NOT NULL,
    code         text NOT NULL,
    count        bigint NOT NULL,
    last_message text NOT NULL,
    last_stderr  text NOT NULL,
    last_at      timestamptz NOT NULL,
    PRIMARY KEY (skill_id, day, code)
);
CREATE INDEX error_tallies_by_age ON error_tallies (day);
