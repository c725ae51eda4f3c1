-- Times are microseconds since 1970. Each group of tables belongs to the package that it names.

-- core.db
CREATE TABLE leases (
    name    TEXT PRIMARY KEY,
    holder  TEXT NOT NULL,
    ends_at BIGINT NOT NULL
);

CREATE TABLE cursors (
    name     TEXT PRIMARY KEY,
    position BIGINT NOT NULL
);

-- core.mailstore: inputs
CREATE TABLE bodies (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    staged_at BIGINT,
    tail      BLOB
);
CREATE INDEX bodies_staged ON bodies (staged_at) WHERE staged_at IS NOT NULL;

CREATE TABLE body_chunks (
    body_id  BIGINT NOT NULL,
    position BIGINT NOT NULL,
    bytes    BLOB NOT NULL,
    PRIMARY KEY (body_id, position)
);

CREATE TABLE messages (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    mailbox     TEXT NOT NULL,
    hash        BLOB NOT NULL,
    size        BIGINT NOT NULL,
    received_at BIGINT NOT NULL,
    stored_at   BIGINT NOT NULL,
    level       TEXT NOT NULL,
    priority    INTEGER NOT NULL,
    rank        BIGINT NOT NULL,
    crlf_size   BIGINT NOT NULL,
    body_id     BIGINT NOT NULL,
    body_size   BIGINT NOT NULL,
    kept        TEXT NOT NULL DEFAULT 'whole',
    UNIQUE (hash, mailbox)
);
CREATE INDEX messages_by_mailbox ON messages (mailbox, id);

CREATE TABLE deliveries (
    message_id  BIGINT NOT NULL,
    recipient   TEXT NOT NULL,
    sender      TEXT,
    received_at BIGINT NOT NULL,
    past        BOOLEAN NOT NULL,
    protocol    TEXT NOT NULL,
    peer        TEXT,
    greeting    TEXT,
    tls         TEXT,
    PRIMARY KEY (message_id, recipient)
) WITHOUT ROWID;

CREATE TABLE message_folders (
    folder     TEXT NOT NULL,
    message_id BIGINT NOT NULL,
    PRIMARY KEY (folder, message_id)
) WITHOUT ROWID;
CREATE INDEX message_folders_by_message ON message_folders (message_id);

-- core.derive
CREATE TABLE engine (
    revision BIGINT NOT NULL,
    in_use   INTEGER NOT NULL
);
INSERT INTO engine VALUES (0, 0);

CREATE TABLE inbox (
    id       INTEGER PRIMARY KEY,
    type     TEXT NOT NULL,
    ref      BIGINT NOT NULL,
    lane     INTEGER NOT NULL,
    rank     BIGINT NOT NULL,
    bytes    BIGINT NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX inbox_order ON inbox (lane, rank, id);

CREATE TABLE commands (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    type            TEXT NOT NULL,
    subject         TEXT NOT NULL,
    payload         TEXT NOT NULL,
    idempotency_key TEXT UNIQUE,
    received_at     BIGINT NOT NULL,
    applied         BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE INDEX commands_by_subject ON commands (subject, id);

CREATE TABLE inputs (
    kind  TEXT NOT NULL,
    name  TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (kind, name)
) WITHOUT ROWID;

CREATE TABLE reads (
    source TEXT NOT NULL,
    reader BIGINT NOT NULL,
    PRIMARY KEY (source, reader)
) WITHOUT ROWID;

CREATE TABLE walks (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    source   TEXT NOT NULL UNIQUE,
    origin   TEXT NOT NULL,
    position BIGINT NOT NULL DEFAULT 0,
    again    BOOLEAN NOT NULL DEFAULT FALSE
);

-- core.events: history
CREATE TABLE event_log (
    name        TEXT NOT NULL,
    last_number BIGINT NOT NULL,
    expired     BIGINT NOT NULL DEFAULT 0
);
INSERT INTO event_log (name, last_number) VALUES (lower(hex(randomblob(4))), 0);

CREATE TABLE events (
    number      INTEGER PRIMARY KEY,
    type        TEXT NOT NULL,
    happened_at BIGINT NOT NULL,
    subject     TEXT NOT NULL,
    cause       BIGINT,
    data        TEXT NOT NULL
);
CREATE INDEX events_by_cause ON events (cause) WHERE cause IS NOT NULL;

-- core.jobs
CREATE TABLE jobs (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    queue      TEXT NOT NULL,
    job_key    TEXT NOT NULL,
    payload    TEXT NOT NULL,
    state      TEXT NOT NULL,
    attempts   INTEGER NOT NULL DEFAULT 0,
    fence      BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    due_at     BIGINT NOT NULL,
    last_error TEXT,
    level      TEXT NOT NULL,
    rank       BIGINT NOT NULL,
    cause      BIGINT,
    UNIQUE (job_key, queue)
);
CREATE INDEX jobs_fresh ON jobs (queue, level, rank, id) WHERE state <> 'dead' AND attempts = 0;
CREATE INDEX jobs_tried ON jobs (queue, due_at, id) WHERE state <> 'dead' AND attempts > 0;
CREATE INDEX jobs_by_cause ON jobs (cause) WHERE cause IS NOT NULL;
CREATE INDEX jobs_dead ON jobs (queue) WHERE state = 'dead';

CREATE TABLE job_attempts (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    job          BIGINT NOT NULL,
    queue        TEXT NOT NULL,
    job_key      TEXT NOT NULL,
    number       INTEGER NOT NULL,
    attempted_at BIGINT NOT NULL,
    succeeded    BOOLEAN NOT NULL,
    answer       TEXT NOT NULL
);

CREATE TABLE paused_queues (
    queue  TEXT PRIMARY KEY,
    reason TEXT NOT NULL
);

-- core.search
CREATE VIRTUAL TABLE search USING fts5(subject, sender, recipient, body, tokenize = 'ascii', columnsize = 0);
INSERT INTO search (search, rank) VALUES ('secure-delete', 1);

CREATE TABLE search_pending (
    message_id INTEGER PRIMARY KEY,
    ticket     BIGINT NOT NULL
);

-- process.tally: facts
CREATE TABLE tallies (
    series   TEXT NOT NULL,
    day      BIGINT NOT NULL,
    name     TEXT NOT NULL,
    total    BIGINT NOT NULL,
    first_id BIGINT NOT NULL,
    last_id  BIGINT NOT NULL,
    PRIMARY KEY (series, day, name)
) WITHOUT ROWID;

-- process.pipeline: flags are inputs, and announced and revision are history
CREATE TABLE message_facts (
    message_id INTEGER PRIMARY KEY,
    kind       TEXT NOT NULL,
    audience   TEXT NOT NULL,
    sender     TEXT,
    link       BIGINT,
    announced  BOOLEAN NOT NULL,
    revision   BIGINT NOT NULL,
    bundle     TEXT NOT NULL
);
CREATE INDEX message_facts_by_kind ON message_facts (kind, message_id);
CREATE INDEX message_facts_by_kind_and_audience ON message_facts (kind, audience, message_id);
CREATE INDEX message_facts_by_audience ON message_facts (audience, message_id);
CREATE INDEX message_facts_by_sender ON message_facts (sender, message_id);
CREATE INDEX message_facts_by_link ON message_facts (link, message_id);

CREATE TABLE message_flags (
    message_id INTEGER PRIMARY KEY,
    seen       BOOLEAN NOT NULL,
    answered   BOOLEAN NOT NULL,
    flagged    BOOLEAN NOT NULL,
    deleted    BOOLEAN NOT NULL,
    draft      BOOLEAN NOT NULL,
    shelf      TEXT NOT NULL,
    banned     BOOLEAN NOT NULL
);

-- process.folder: facts, under UIDs that are history
CREATE TABLE uid_validity (
    value BIGINT NOT NULL
);
INSERT INTO uid_validity VALUES (unixepoch());

CREATE TABLE folders (
    mailbox    TEXT NOT NULL,
    folder     TEXT NOT NULL,
    next_uid   BIGINT NOT NULL,
    version    BIGINT NOT NULL,
    departures BIGINT NOT NULL,
    unseen     BIGINT NOT NULL,
    PRIMARY KEY (mailbox, folder)
) WITHOUT ROWID;

CREATE TABLE placements (
    mailbox    TEXT NOT NULL,
    folder     TEXT NOT NULL,
    uid        BIGINT NOT NULL,
    message_id BIGINT NOT NULL UNIQUE,
    seen       BOOLEAN NOT NULL,
    flagged_in BIGINT,
    PRIMARY KEY (mailbox, folder, uid)
) WITHOUT ROWID;
CREATE INDEX placements_flagged ON placements (mailbox, folder, flagged_in) WHERE flagged_in IS NOT NULL;

-- process.conversation: facts, under labels that are history
CREATE TABLE conversations (
    label     INTEGER PRIMARY KEY,
    public_id BIGINT NOT NULL,
    mailbox   TEXT NOT NULL,
    last_at   BIGINT NOT NULL,
    personal  BOOLEAN NOT NULL,
    summary   TEXT NOT NULL
);
CREATE INDEX conversations_by_time ON conversations (last_at, public_id);
CREATE INDEX conversations_by_mailbox ON conversations (mailbox, last_at, public_id);

CREATE TABLE conversation_aliases (
    label INTEGER PRIMARY KEY,
    root  BIGINT NOT NULL
);
CREATE INDEX conversation_aliases_by_root ON conversation_aliases (root);

CREATE TABLE conversation_members (
    message_id INTEGER PRIMARY KEY,
    label      BIGINT NOT NULL
);
CREATE INDEX conversation_members_by_label ON conversation_members (label, message_id);

CREATE TABLE conversation_links (
    link  INTEGER PRIMARY KEY,
    label BIGINT NOT NULL
);

-- process.rederive
CREATE TABLE rederivations (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    mailbox    TEXT NOT NULL,
    folder     TEXT NOT NULL,
    state      TEXT NOT NULL,
    started_at BIGINT NOT NULL,
    ended_at   BIGINT,
    last_id    BIGINT NOT NULL,
    position   BIGINT NOT NULL DEFAULT 0,
    segment    INTEGER NOT NULL DEFAULT 1,
    total      BIGINT,
    processed  BIGINT NOT NULL DEFAULT 0,
    unreadable BIGINT NOT NULL DEFAULT 0,
    missing    BIGINT NOT NULL DEFAULT 0,
    changed    BIGINT NOT NULL DEFAULT 0,
    disputed   BIGINT NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX rederivations_running ON rederivations (mailbox, folder) WHERE state = 'running';

-- process.bounce: bounces and scores are facts; resets and disablings are history
CREATE TABLE bounces (
    address       TEXT NOT NULL,
    source        TEXT NOT NULL,
    received_at   BIGINT NOT NULL,
    message_id    BIGINT,
    command_id    BIGINT,
    kind          TEXT NOT NULL,
    scoring       BOOLEAN NOT NULL,
    announced     BOOLEAN NOT NULL,
    evidence      TEXT NOT NULL,
    held          BOOLEAN NOT NULL,
    probe         BOOLEAN NOT NULL,
    context       TEXT,
    final_address TEXT,
    status        TEXT,
    smtp_code     INTEGER,
    reason        TEXT NOT NULL,
    diagnostic    TEXT,
    rule          TEXT,
    domain        TEXT NOT NULL,
    PRIMARY KEY (address, source)
) WITHOUT ROWID;
CREATE INDEX bounces_by_time ON bounces (received_at);
CREATE INDEX bounces_by_reason ON bounces (reason, received_at);
CREATE INDEX bounces_by_domain ON bounces (domain, received_at);
CREATE INDEX bounces_by_address ON bounces (address, received_at);
CREATE INDEX bounces_by_source ON bounces (source);
CREATE INDEX bounces_held ON bounces (message_id, address) WHERE held;

CREATE TABLE addresses (
    address         TEXT PRIMARY KEY,
    score           INTEGER NOT NULL,
    rose_at         BIGINT,
    reset_at        BIGINT,
    disabled_at     BIGINT,
    disabled_reason TEXT,
    disabled_note   TEXT,
    probes          INTEGER NOT NULL,
    probed_at       BIGINT,
    waiting_since   BIGINT,
    last_bounce     TEXT,
    revision        BIGINT NOT NULL
) WITHOUT ROWID;
CREATE INDEX addresses_disabled ON addresses (address) WHERE disabled_at IS NOT NULL;
CREATE INDEX addresses_waiting ON addresses (address) WHERE waiting_since IS NOT NULL;
CREATE INDEX addresses_probed ON addresses (probes, probed_at) WHERE disabled_reason = 'bounces';

CREATE TABLE address_decisions (
    address    TEXT NOT NULL,
    revision   BIGINT NOT NULL,
    decided_at BIGINT NOT NULL,
    type       TEXT NOT NULL,
    reason     TEXT,
    note       TEXT,
    PRIMARY KEY (address, revision)
) WITHOUT ROWID;

CREATE TABLE suppression_key (
    secret BLOB NOT NULL
);

CREATE TABLE suppressions (
    hash      BLOB PRIMARY KEY,
    erased_at BIGINT NOT NULL,
    revision  BIGINT NOT NULL
) WITHOUT ROWID;

CREATE TABLE breaker (
    tripped_at BIGINT
);
INSERT INTO breaker VALUES (NULL);

CREATE TABLE breaker_counts (
    counted_at BIGINT NOT NULL,
    admitted   INTEGER NOT NULL
);
CREATE INDEX breaker_counts_by_time ON breaker_counts (counted_at);

-- process.returnpath: inputs
CREATE TABLE signing_keys (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    secret     BLOB NOT NULL,
    created_at BIGINT NOT NULL,
    revoked_at BIGINT
);

CREATE TABLE return_paths (
    serial    BLOB PRIMARY KEY,
    recipient TEXT NOT NULL,
    context   TEXT,
    probe     BOOLEAN NOT NULL,
    issued_at BIGINT NOT NULL,
    used      BOOLEAN NOT NULL DEFAULT FALSE
) WITHOUT ROWID;

-- process.retention
CREATE TABLE retention_held (
    message_id INTEGER PRIMARY KEY
);

-- intake.source
CREATE TABLE sources (
    name       TEXT PRIMARY KEY,
    url        TEXT NOT NULL,
    account    TEXT NOT NULL,
    since      BIGINT,
    scanned_at BIGINT,
    position   TEXT,
    statistics TEXT
);

CREATE TABLE source_items (
    source      TEXT NOT NULL,
    item_key    TEXT NOT NULL,
    place       TEXT NOT NULL,
    state       TEXT NOT NULL,
    size        BIGINT NOT NULL,
    arrived_at  BIGINT NOT NULL,
    rank        BIGINT NOT NULL,
    attempts    INTEGER NOT NULL DEFAULT 0,
    error       TEXT,
    message_id  BIGINT,
    PRIMARY KEY (source, item_key)
) WITHOUT ROWID;
CREATE INDEX source_items_by_state ON source_items (source, state, rank, item_key);
CREATE INDEX source_items_failing ON source_items (source, attempts) WHERE attempts > 0;
CREATE INDEX source_items_by_message ON source_items (message_id) WHERE message_id IS NOT NULL;

-- core.oauth
CREATE TABLE refresh_tokens (
    account TEXT PRIMARY KEY,
    token   TEXT NOT NULL
);

-- access.token
CREATE TABLE tokens (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT NOT NULL,
    hash       BLOB NOT NULL UNIQUE,
    scopes     TEXT NOT NULL,
    mailboxes  TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    revoked_at BIGINT
);

CREATE TABLE sessions (
    hash    BLOB PRIMARY KEY,
    token   BLOB NOT NULL,
    link    BOOLEAN NOT NULL,
    ends_at BIGINT NOT NULL
);
