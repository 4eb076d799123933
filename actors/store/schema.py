"""The schema, as migrations. Append to the list; never change an entry that was released."""

APPLICATION_ID = 0x69436F64  # "iCod"

MIGRATIONS = (
    """
    CREATE TABLE projects (
        id TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        path TEXT NOT NULL,
        target TEXT NOT NULL,
        pinned INTEGER NOT NULL,
        bypass_permissions INTEGER NOT NULL,
        removed INTEGER NOT NULL,
        slots INTEGER,
        recipe TEXT NOT NULL DEFAULT '{}',    -- JSON: the keys of the recipe that the person has set
        approved TEXT NOT NULL DEFAULT '{}',  -- JSON: the commands and scripts of .icode.toml that may run
        created_at TEXT NOT NULL,
        UNIQUE (target, path)
    ) STRICT;

    CREATE TABLE mcp_servers (
        project TEXT NOT NULL REFERENCES projects,
        name TEXT NOT NULL,
        server TEXT NOT NULL,  -- JSON
        PRIMARY KEY (project, name)
    ) STRICT;

    CREATE TABLE checkouts (
        id TEXT PRIMARY KEY,
        project TEXT NOT NULL REFERENCES projects,
        path TEXT NOT NULL,
        branch TEXT NOT NULL,
        start_commit TEXT NOT NULL,
        base_branch TEXT,
        port INTEGER NOT NULL
    ) STRICT;

    CREATE TABLE sessions (
        id TEXT PRIMARY KEY,
        project TEXT NOT NULL REFERENCES projects,
        checkout TEXT NOT NULL REFERENCES checkouts,
        title TEXT NOT NULL,
        harness TEXT NOT NULL,
        model TEXT,
        state TEXT NOT NULL,
        run TEXT NOT NULL,    -- JSON: the latest incarnation
        agent TEXT NOT NULL,  -- JSON: its activity, as of the journal position in `run`
        facts TEXT NOT NULL,  -- JSON: the rest of the record, which no query asks about
        since TEXT NOT NULL,
        active_at TEXT NOT NULL,
        created_at TEXT NOT NULL
    ) STRICT;
    CREATE INDEX sessions_by_project ON sessions (project, active_at);

    CREATE TABLE messages (
        id TEXT PRIMARY KEY,
        session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
        sender TEXT NOT NULL,
        text TEXT NOT NULL,
        status TEXT NOT NULL,
        reason TEXT NOT NULL,
        open INTEGER NOT NULL,  -- the session still waits to send it, or to hear of it
        sent_at TEXT,
        created_at TEXT NOT NULL
    ) STRICT;
    CREATE INDEX open_messages ON messages (session) WHERE open;

    -- `record` is the whole task. The other columns are derived from it for queries, except for `position`.
    CREATE TABLE tasks (
        id TEXT PRIMARY KEY,
        project TEXT NOT NULL REFERENCES projects,
        source TEXT,
        schedule TEXT,          -- the source, if that is one
        harness TEXT NOT NULL,
        shelf TEXT NOT NULL,
        rank INTEGER NOT NULL,  -- of its group
        position INTEGER,       -- in the queue
        holds_slot INTEGER NOT NULL,
        limited INTEGER NOT NULL,
        since TEXT NOT NULL,
        filed_at TEXT NOT NULL,
        need TEXT,              -- JSON
        need_rank INTEGER,
        words TEXT NOT NULL,    -- what a search looks in
        record TEXT NOT NULL    -- JSON
    ) STRICT;
    CREATE INDEX tasks_in_order ON tasks (shelf, rank, position, since, project);
    CREATE INDEX tasks_by_age ON tasks (shelf, since, project);
    CREATE INDEX tasks_counted ON tasks (shelf, rank, project);
    CREATE INDEX tasks_by_source ON tasks (source) WHERE source IS NOT NULL;
    CREATE INDEX queued_tasks ON tasks (position, project, harness, schedule) WHERE position IS NOT NULL;
    CREATE INDEX slot_holders ON tasks (project) WHERE holds_slot;
    CREATE INDEX tasks_in_need ON tasks (need_rank, since, project) WHERE need_rank IS NOT NULL;
    CREATE INDEX tasks_to_archive ON tasks (filed_at, project) WHERE shelf = 'history';

    CREATE TABLE queue (id INTEGER PRIMARY KEY CHECK (id = 1), paused INTEGER NOT NULL) STRICT;
    INSERT INTO queue VALUES (1, 0);

    CREATE TABLE limits (
        id TEXT PRIMARY KEY,  -- the harness
        record TEXT NOT NULL  -- JSON
    ) STRICT;

    CREATE TABLE schedules (
        id TEXT PRIMARY KEY,
        project TEXT NOT NULL REFERENCES projects,
        removed INTEGER NOT NULL,
        record TEXT NOT NULL  -- JSON
    ) STRICT;

    CREATE TABLE schedule_runs (
        schedule TEXT NOT NULL REFERENCES schedules,
        occurrence TEXT,       -- when it was due; NULL for a run by hand
        record TEXT NOT NULL,  -- JSON
        UNIQUE (schedule, occurrence)
    ) STRICT;
    CREATE INDEX runs_in_order ON schedule_runs (schedule);

    CREATE TABLE notifications (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        key TEXT NOT NULL UNIQUE,
        kind TEXT NOT NULL,
        project TEXT NOT NULL,
        session TEXT,
        task TEXT,
        title TEXT NOT NULL,
        text TEXT NOT NULL,
        address TEXT NOT NULL,
        at TEXT NOT NULL,
        read INTEGER NOT NULL DEFAULT 0
    ) STRICT;

    CREATE TABLE notifier (
        id INTEGER PRIMARY KEY CHECK (id = 1),
        watermark INTEGER NOT NULL,  -- the last event that it has read
        banners TEXT NOT NULL        -- JSON: when the desktop was told lately
    ) STRICT;
    INSERT INTO notifier VALUES (1, 0, '[]');

    CREATE TABLE events (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        at TEXT NOT NULL,
        kind TEXT NOT NULL,
        project TEXT,
        session TEXT,
        task TEXT,
        details TEXT NOT NULL  -- JSON
    ) STRICT;
    CREATE INDEX events_by_task ON events (task) WHERE task IS NOT NULL;
    """,
    """
    CREATE TABLE notes (
        id TEXT PRIMARY KEY,
        session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
        record TEXT NOT NULL  -- JSON
    ) STRICT;
    CREATE INDEX notes_by_session ON notes (session);

    CREATE TABLE note_batches (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
        text TEXT NOT NULL,
        at TEXT NOT NULL,
        handed_over INTEGER NOT NULL
    ) STRICT;
    CREATE INDEX batches_by_session ON note_batches (session);
    CREATE INDEX messages_by_session ON messages (session, created_at);

    CREATE TABLE viewed (
        session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
        version TEXT NOT NULL,  -- of one file's diff
        UNIQUE (session, version)
    ) STRICT;
    """,
    """
    CREATE TABLE desks (
        id TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
        record TEXT NOT NULL  -- JSON: the editor's tabs and drafts
    ) STRICT;

    CREATE TABLE draft_texts (
        id TEXT PRIMARY KEY,
        session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
        text BLOB NOT NULL
    ) STRICT;
    CREATE INDEX texts_by_session ON draft_texts (session);
    """,
    """
    CREATE TABLE conversations (
        id TEXT PRIMARY KEY,
        active_at TEXT NOT NULL,
        record TEXT NOT NULL  -- JSON
    ) STRICT;
    CREATE INDEX conversations_by_age ON conversations (active_at);

    CREATE TABLE mira_turns (
        id TEXT PRIMARY KEY,
        conversation TEXT NOT NULL REFERENCES conversations,
        running INTEGER NOT NULL,
        unread INTEGER NOT NULL,  -- by the person
        untold INTEGER NOT NULL,  -- Mira has not heard how it ended
        record TEXT NOT NULL      -- JSON
    ) STRICT;
    CREATE INDEX turns_in_order ON mira_turns (conversation);
    CREATE INDEX turns_to_mind ON mira_turns (running, unread, untold) WHERE running OR unread OR untold;

    CREATE TABLE preferences (id TEXT PRIMARY KEY, text TEXT NOT NULL) STRICT;

    CREATE TABLE auto_dispatches (
        task TEXT PRIMARY KEY REFERENCES tasks,
        project TEXT NOT NULL,
        at TEXT NOT NULL,
        checked TEXT  -- the task's `since` when its diff was last held against the protected paths
    ) STRICT;

    CREATE TABLE mira (
        id INTEGER PRIMARY KEY CHECK (id = 1),
        watermark INTEGER NOT NULL  -- the last notification that she has heard of
    ) STRICT;
    INSERT INTO mira VALUES (1, 0);
    """,
    """
    CREATE TABLE bases (path TEXT PRIMARY KEY) STRICT;

    -- `removed` is set for every project that is out of use. Of those, the `offered` are listed as unmanaged.
    ALTER TABLE projects ADD COLUMN offered INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE projects ADD COLUMN found_in TEXT REFERENCES bases;  -- until it is first opted in
    """,
    """
    ALTER TABLE tasks ADD COLUMN stage TEXT NOT NULL DEFAULT '';
    ALTER TABLE tasks ADD COLUMN awaits INTEGER NOT NULL DEFAULT 0;  -- the merge of other tasks
    UPDATE tasks SET stage = json_extract(record, '$.stage');
    UPDATE tasks SET record = json_set(record, '$.plan_state', 'settled')
        WHERE stage NOT IN ('backlog', 'planning') AND json_extract(record, '$.plan') IS NOT NULL;
    DROP INDEX queued_tasks;
    CREATE INDEX queued_tasks ON tasks (position, project, harness, schedule, awaits) WHERE position IS NOT NULL;

    CREATE TABLE task_links (  -- derived from the task's record
        kind TEXT NOT NULL,
        key TEXT NOT NULL,
        task TEXT NOT NULL REFERENCES tasks,
        UNIQUE (kind, key, task)
    ) STRICT;
    CREATE INDEX links_by_task ON task_links (task);

    CREATE TABLE landings (
        id TEXT PRIMARY KEY,
        under_way INTEGER NOT NULL,
        need TEXT,            -- JSON
        record TEXT NOT NULL  -- JSON
    ) STRICT;
    CREATE INDEX landings_under_way ON landings (under_way);
    """,
    """
    CREATE TABLE targets (
        id TEXT PRIMARY KEY,
        home TEXT,  -- of iCode's files there, once it has been connected
        slots INTEGER
    ) STRICT;

    CREATE TABLE profile (id INTEGER PRIMARY KEY CHECK (id = 1), token TEXT NOT NULL) STRICT;  -- no secret
    INSERT INTO profile VALUES (1, hex(randomblob(16)));
    """,
)
