PRAGMA page_size=4096;
-- PRAGMA encoding='UTF-8';
-- PRAGMA auto_vacuum=NONE;
-- PRAGMA max_page_count=4294967294;

BEGIN TRANSACTION;

-- Table  auto_dispatches
DROP TABLE IF EXISTS auto_dispatches;
CREATE TABLE auto_dispatches (
        task TEXT PRIMARY KEY REFERENCES tasks,
        project TEXT NOT NULL,
        at TEXT NOT NULL,
        checked TEXT  -- the task's `since` when its diff was last held against the protected paths
    ) STRICT;
INSERT INTO auto_dispatches VALUES('tsk_efcb6f28','prj_2dba2627','2026-12-31T08:28:41.575526+00:00',NULL);

-- Table  bases
DROP TABLE IF EXISTS bases;
CREATE TABLE bases (path TEXT PRIMARY KEY) STRICT;
INSERT INTO bases VALUES('/SANDBOX/code');

-- Table  checkouts
DROP TABLE IF EXISTS checkouts;
CREATE TABLE checkouts (
        id TEXT PRIMARY KEY,
        project TEXT NOT NULL REFERENCES projects,
        path TEXT NOT NULL,
        branch TEXT NOT NULL,
        start_commit TEXT NOT NULL,
        base_branch TEXT,
        port INTEGER NOT NULL
    ) STRICT;
INSERT INTO checkouts VALUES('chk_2c3be3dd','prj_2dba2627','/SANDBOX/profile/worktrees/repo/ses_c3b67ded','icode/ses_c3b67ded','1d22c4824a9a5ee80038b6fb0240f6742ab7f213','refs/heads/main',20000);
INSERT INTO checkouts VALUES('chk_af1a53ea','prj_2dba2627','/SANDBOX/profile/worktrees/repo/ses_5941b7bf','icode/ses_5941b7bf','1d22c4824a9a5ee80038b6fb0240f6742ab7f213','refs/heads/main',20010);
INSERT INTO checkouts VALUES('chk_92167b34','prj_2dba2627','/SANDBOX/profile/worktrees/repo/ses_de48e1cc','icode/add-a-greeting-ef53','cb6889950267311c65aaa215d3fe73241b3f77e9','refs/heads/main',20020);
INSERT INTO checkouts VALUES('chk_1cd4c570','prj_2dba2627','/SANDBOX/profile/worktrees/repo/ses_d4f6874a','icode/ses_d4f6874a','cb6889950267311c65aaa215d3fe73241b3f77e9','refs/heads/main',20030);

-- Table  conversations
DROP TABLE IF EXISTS conversations;
CREATE TABLE conversations (
        id TEXT PRIMARY KEY,
        active_at TEXT NOT NULL,
        record TEXT NOT NULL  -- JSON
    ) STRICT;
INSERT INTO conversations VALUES('cnv_32451c51','2026-12-31T08:28:41.231039+00:00','{"id": "cnv_32451c51", "title": "Fix the typo, and keep tasks small.", "active_at": "2026-12-31T08:28:41.231039+00:00", "thread": {"harness": "claude", "target": "local", "id": "a0ec35c2-f4fb-4fc4-b95b-f7186877e677"}}');
-- Triggers and indices on  conversations
CREATE INDEX conversations_by_age ON conversations (active_at);

-- Table  desks
DROP TABLE IF EXISTS desks;
CREATE TABLE desks (
        id TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
        record TEXT NOT NULL  -- JSON: the editor's tabs and drafts
    ) STRICT;
INSERT INTO desks VALUES('ses_c3b67ded','{"tabs": [{"path": "README.md", "encoding": "utf-8", "fleeting": false}], "recent": ["README.md"], "drafts": {"README.md": {"id": "043ac7d3b7f314ad", "state": "unsaved", "writer": "window", "origin": {"version": "ea1c32fe0d862e7516b1e3a7ecb04f9e7fcd10dce4cd2d2da090b9c200d92061", "digest": "ea1c32fe0d862e7516b1e3a7ecb04f9e7fcd10dce4cd2d2da090b9c200d92061", "encoding": "utf-8", "bom": false, "newline": "\n"}, "revision": 1, "digest": "b01eefbc8433f276736a25640c5efd3bf52b0cf9aa7861b6e888f90c253dd6e6", "problem": null}}, "undos": [], "rivals": {}}');

-- Table  draft_texts
DROP TABLE IF EXISTS draft_texts;
CREATE TABLE draft_texts (
        id TEXT PRIMARY KEY,
        session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
        text BLOB NOT NULL
    ) STRICT;
INSERT INTO draft_texts VALUES('043ac7d3b7f314ad','ses_c3b67ded',X'2320556E736176656420E29C930A');
-- Triggers and indices on  draft_texts
CREATE INDEX texts_by_session ON draft_texts (session);

-- Table  events
DROP TABLE IF EXISTS events;
CREATE TABLE events (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        at TEXT NOT NULL,
        kind TEXT NOT NULL,
        project TEXT,
        session TEXT,
        task TEXT,
        details TEXT NOT NULL  -- JSON
    ) STRICT;
INSERT INTO events VALUES(1,'2026-12-31T08:28:28.787569+00:00','project.added','prj_2dba2627',NULL,NULL,'{"path": "/SANDBOX/repo"}');
INSERT INTO events VALUES(2,'2026-12-31T08:28:29.166394+00:00','base.added',NULL,NULL,NULL,'{"path": "/SANDBOX/code"}');
INSERT INTO events VALUES(3,'2026-12-31T08:28:29.372394+00:00','project.approved','prj_2dba2627',NULL,NULL,'{"commands": {"check": "true"}, "scripts": []}');
INSERT INTO events VALUES(4,'2026-12-31T08:28:29.388446+00:00','project.changed','prj_2dba2627',NULL,NULL,'{"slots": 3}');
INSERT INTO events VALUES(5,'2026-12-31T08:28:29.392160+00:00','project.changed','prj_2dba2627',NULL,NULL,'{"copy": [".env"]}');
INSERT INTO events VALUES(6,'2026-12-31T08:28:29.393652+00:00','project.changed','prj_2dba2627',NULL,NULL,'{"pinned": true}');
INSERT INTO events VALUES(7,'2026-12-31T08:28:29.540814+00:00','project.mcp_added','prj_2dba2627',NULL,NULL,'{"name": "docs"}');
INSERT INTO events VALUES(8,'2026-12-31T08:28:29.873910+00:00','session.created','prj_2dba2627','ses_c3b67ded',NULL,'{"harness": "claude", "branch": "icode/ses_c3b67ded"}');
INSERT INTO events VALUES(9,'2026-12-31T08:28:29.893349+00:00','session.started','prj_2dba2627','ses_c3b67ded',NULL,'{"incarnation": 1}');
INSERT INTO events VALUES(10,'2026-12-31T08:28:29.973383+00:00','session.activity','prj_2dba2627','ses_c3b67ded',NULL,'{"activity": "idle", "detail": ""}');
INSERT INTO events VALUES(11,'2026-12-31T08:28:29.983572+00:00','session.activity','prj_2dba2627','ses_c3b67ded',NULL,'{"activity": "working", "detail": ""}');
INSERT INTO events VALUES(12,'2026-12-31T08:28:30.049355+00:00','session.activity','prj_2dba2627','ses_c3b67ded',NULL,'{"activity": "done", "detail": "Finished: write greeting.txt Gr\u00fc\u00dfe"}');
INSERT INTO events VALUES(13,'2026-12-31T08:28:30.525398+00:00','message.sent','prj_2dba2627','ses_c3b67ded',NULL,'{"message": "msg_7508404c"}');
INSERT INTO events VALUES(14,'2026-12-31T08:28:30.528106+00:00','session.activity','prj_2dba2627','ses_c3b67ded',NULL,'{"activity": "working", "detail": ""}');
INSERT INTO events VALUES(15,'2026-12-31T08:28:30.562301+00:00','message.delivered','prj_2dba2627','ses_c3b67ded',NULL,'{"message": "msg_7508404c"}');
INSERT INTO events VALUES(16,'2026-12-31T08:28:30.591923+00:00','session.activity','prj_2dba2627','ses_c3b67ded',NULL,'{"activity": "done", "detail": "Finished: I have reviewed your changes. Please address this note.\n\n1. greeting.txt:1\n> Gr\u00fc\u00dfe\nSay it in English"}');
INSERT INTO events VALUES(17,'2026-12-31T08:28:31.058827+00:00','session.usage','prj_2dba2627','ses_c3b67ded',NULL,'{"harness": "claude", "input_tokens": 200, "output_tokens": 20, "cost": 0.02}');
INSERT INTO events VALUES(18,'2026-12-31T08:28:32.357045+00:00','session.asleep','prj_2dba2627','ses_c3b67ded',NULL,'{}');
INSERT INTO events VALUES(19,'2026-12-31T08:28:32.407483+00:00','task.created','prj_2dba2627',NULL,'tsk_744c53f3','{"origin": "person"}');
INSERT INTO events VALUES(20,'2026-12-31T08:28:32.407483+00:00','attempt.queued','prj_2dba2627',NULL,'tsk_744c53f3','{"attempt": "att_a0278970", "cause": "start", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(21,'2026-12-31T08:28:32.481526+00:00','attempt.dispatching','prj_2dba2627',NULL,'tsk_744c53f3','{"attempt": "att_a0278970", "cause": "start", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(22,'2026-12-31T08:28:33.052304+00:00','session.created','prj_2dba2627','ses_5941b7bf','tsk_744c53f3','{"harness": "claude", "branch": "icode/ses_5941b7bf"}');
INSERT INTO events VALUES(23,'2026-12-31T08:28:33.068107+00:00','session.started','prj_2dba2627','ses_5941b7bf','tsk_744c53f3','{"incarnation": 1}');
INSERT INTO events VALUES(24,'2026-12-31T08:28:33.084199+00:00','attempt.running','prj_2dba2627',NULL,'tsk_744c53f3','{"attempt": "att_a0278970", "cause": "start", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(25,'2026-12-31T08:28:33.163888+00:00','session.activity','prj_2dba2627','ses_5941b7bf','tsk_744c53f3','{"activity": "idle", "detail": ""}');
INSERT INTO events VALUES(26,'2026-12-31T08:28:33.172176+00:00','session.activity','prj_2dba2627','ses_5941b7bf','tsk_744c53f3','{"activity": "working", "detail": ""}');
INSERT INTO events VALUES(27,'2026-12-31T08:28:33.266081+00:00','session.activity','prj_2dba2627','ses_5941b7bf','tsk_744c53f3','{"activity": "done", "detail": "Finished: write a.txt one"}');
INSERT INTO events VALUES(28,'2026-12-31T08:28:33.290911+00:00','attempt.completed','prj_2dba2627',NULL,'tsk_744c53f3','{"attempt": "att_a0278970", "cause": "start", "waits_for": null, "detail": "Finished: write a.txt one"}');
INSERT INTO events VALUES(29,'2026-12-31T08:28:33.290911+00:00','task.review','prj_2dba2627',NULL,'tsk_744c53f3','{"summary": "Finished: write a.txt one"}');
INSERT INTO events VALUES(30,'2026-12-31T08:28:33.490439+00:00','check.passed','prj_2dba2627',NULL,'tsk_744c53f3','{"tree": "03c05cb5c3d8c6ae0ac643f0e5d49f2443be66e3", "detail": ""}');
INSERT INTO events VALUES(31,'2026-12-31T08:28:34.007833+00:00','task.accepted','prj_2dba2627',NULL,'tsk_744c53f3','{"tree": "03c05cb5c3d8c6ae0ac643f0e5d49f2443be66e3", "reason": ""}');
INSERT INTO events VALUES(32,'2026-12-31T08:28:34.029876+00:00','session.asleep','prj_2dba2627','ses_5941b7bf','tsk_744c53f3','{}');
INSERT INTO events VALUES(33,'2026-12-31T08:28:34.279769+00:00','session.usage','prj_2dba2627','ses_5941b7bf','tsk_744c53f3','{"harness": "claude", "input_tokens": 100, "output_tokens": 10, "cost": 0.01}');
INSERT INTO events VALUES(34,'2026-12-31T08:28:34.540055+00:00','session.created','prj_2dba2627','ses_5ad37608',NULL,'{"harness": "shell", "branch": "icode/landing-5ad37608"}');
INSERT INTO events VALUES(35,'2026-12-31T08:28:34.540055+00:00','session.exited','prj_2dba2627','ses_5ad37608',NULL,'{"exit_code": null, "stopped": false}');
INSERT INTO events VALUES(36,'2026-12-31T08:28:35.127679+00:00','task.merged','prj_2dba2627',NULL,'tsk_744c53f3','{"detail": "main"}');
INSERT INTO events VALUES(37,'2026-12-31T08:28:35.135119+00:00','landing.landed','prj_2dba2627',NULL,NULL,'{"landing": "lnd_21c6173b", "landed": ["tsk_744c53f3"], "returned": 0, "detail": ""}');
INSERT INTO events VALUES(38,'2026-12-31T08:28:35.691813+00:00','task.archived','prj_2dba2627',NULL,'tsk_744c53f3','{}');
INSERT INTO events VALUES(39,'2026-12-31T08:28:35.772757+00:00','task.created','prj_2dba2627',NULL,'tsk_ef53eb0c','{"origin": "person"}');
INSERT INTO events VALUES(40,'2026-12-31T08:28:35.772757+00:00','attempt.queued','prj_2dba2627',NULL,'tsk_ef53eb0c','{"attempt": "att_0e5320e7", "cause": "start", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(41,'2026-12-31T08:28:35.787261+00:00','attempt.dispatching','prj_2dba2627',NULL,'tsk_ef53eb0c','{"attempt": "att_0e5320e7", "cause": "start", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(42,'2026-12-31T08:28:35.977214+00:00','session.created','prj_2dba2627','ses_de48e1cc','tsk_ef53eb0c','{"harness": "claude", "branch": "icode/add-a-greeting-ef53"}');
INSERT INTO events VALUES(43,'2026-12-31T08:28:35.986517+00:00','session.started','prj_2dba2627','ses_de48e1cc','tsk_ef53eb0c','{"incarnation": 1}');
INSERT INTO events VALUES(44,'2026-12-31T08:28:36.000972+00:00','attempt.running','prj_2dba2627',NULL,'tsk_ef53eb0c','{"attempt": "att_0e5320e7", "cause": "start", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(45,'2026-12-31T08:28:36.050105+00:00','session.activity','prj_2dba2627','ses_de48e1cc','tsk_ef53eb0c','{"activity": "idle", "detail": ""}');
INSERT INTO events VALUES(46,'2026-12-31T08:28:36.054331+00:00','session.activity','prj_2dba2627','ses_de48e1cc','tsk_ef53eb0c','{"activity": "working", "detail": ""}');
INSERT INTO events VALUES(47,'2026-12-31T08:28:36.123718+00:00','task.planned','prj_2dba2627',NULL,'tsk_ef53eb0c','{}');
INSERT INTO events VALUES(48,'2026-12-31T08:28:36.168462+00:00','session.activity','prj_2dba2627','ses_de48e1cc','tsk_ef53eb0c','{"activity": "done", "detail": "Finished: tool set_plan {\"plan\": \"Steps\\u003b write b.txt two\\u003b end\"}; plan it\n\nThis is the planning stage of the task \"Add a greeting\". Change no file.\nThe checkout of repo is /SANDBOX/profile/worktrees/repo/ses_de48e1cc, on the branch icode/add-a-greeting-ef53 from main.\n\nRead the code that the task touches. Ask the person where the goal is unclear or a choice is theirs.\nThen save the plan with iCode''s set_plan tool, and end your turn. Another agent implements it, and will know nothing\nbut the task and the plan. So name the files, the steps in order, the tests that will show that it works, and what is\nout of scope. iCode''s get_plan tool gives any earlier plan."}');
INSERT INTO events VALUES(49,'2026-12-31T08:28:36.187098+00:00','attempt.completed','prj_2dba2627',NULL,'tsk_ef53eb0c','{"attempt": "att_0e5320e7", "cause": "start", "waits_for": null, "detail": "Finished: tool set_plan {\"plan\": \"Steps\\u003b write b.txt two\\u003b end\"}; plan it\n\nThis is the planning stage of the task \"Add a greeting\". Change no file.\nThe checkout of repo is /SANDBOX/profile/worktrees/repo/ses_de48e1cc, on the branch icode/add-a-greeting-ef53 from main.\n\nRead the code that the task touches. Ask the person where the goal is unclear or a choice is theirs.\nThen save the plan with iCode''s set_plan tool, and end your turn. Another agent implements it, and will know nothing\nbut the task and the plan. So name the files, the steps in order, the tests that will show that it works, and what is\nout of scope. iCode''s get_plan tool gives any earlier plan."}');
INSERT INTO events VALUES(50,'2026-12-31T08:28:36.187098+00:00','attempt.queued','prj_2dba2627',NULL,'tsk_ef53eb0c','{"attempt": "att_a16ed713", "cause": "plan", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(51,'2026-12-31T08:28:36.214066+00:00','attempt.dispatching','prj_2dba2627',NULL,'tsk_ef53eb0c','{"attempt": "att_a16ed713", "cause": "plan", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(52,'2026-12-31T08:28:36.298744+00:00','session.exited','prj_2dba2627','ses_de48e1cc','tsk_ef53eb0c','{"exit_code": 129, "stopped": true}');
INSERT INTO events VALUES(53,'2026-12-31T08:28:36.360744+00:00','session.started','prj_2dba2627','ses_de48e1cc','tsk_ef53eb0c','{"incarnation": 2}');
INSERT INTO events VALUES(54,'2026-12-31T08:28:36.372864+00:00','attempt.running','prj_2dba2627',NULL,'tsk_ef53eb0c','{"attempt": "att_a16ed713", "cause": "plan", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(55,'2026-12-31T08:28:36.453968+00:00','session.activity','prj_2dba2627','ses_de48e1cc','tsk_ef53eb0c','{"activity": "idle", "detail": ""}');
INSERT INTO events VALUES(56,'2026-12-31T08:28:36.456251+00:00','session.activity','prj_2dba2627','ses_de48e1cc','tsk_ef53eb0c','{"activity": "working", "detail": ""}');
INSERT INTO events VALUES(57,'2026-12-31T08:28:36.627971+00:00','session.activity','prj_2dba2627','ses_de48e1cc','tsk_ef53eb0c','{"activity": "done", "detail": "Finished: tool set_plan {\"plan\": \"Steps\\u003b write b.txt two\\u003b end\"}; plan it\n\nThis is the implementing stage of the task \"Add a greeting\". Follow this plan:\n\nSteps; write b.txt two; end\n\nThe checkout of repo is /SANDBOX/profile/worktrees/repo/ses_de48e1cc, on the branch icode/add-a-greeting-ef53 from main.\n\nTest your work and commit it. Do not push, and open no pull request: iCode does that. When your turn ends, iCode runs\nthe project''s check and has a reviewer compare your diff with the plan, and what they find comes back to you. Where you\ndepart from the plan in a detail, say why in the commit message. If the plan is wrong, or you cannot go on without the\nperson, call set_status with blocked and your question."}');
INSERT INTO events VALUES(58,'2026-12-31T08:28:36.636340+00:00','attempt.completed','prj_2dba2627',NULL,'tsk_ef53eb0c','{"attempt": "att_a16ed713", "cause": "plan", "waits_for": null, "detail": "Finished: tool set_plan {\"plan\": \"Steps\\u003b write b.txt two\\u003b end\"}; plan it\n\nThis is the implementing stage of the task \"Add a greeting\". Follow this plan:\n\nSteps; write b.txt two; end\n\nThe checkout of repo is /SANDBOX/profile/worktrees/repo/ses_de48e1cc, on the branch icode/add-a-greeting-ef53 from main.\n\nTest your work and commit it. Do not push, and open no pull request: iCode does that. When your turn ends, iCode runs\nthe project''s check and has a reviewer compare your diff with the plan, and what they find comes back to you. Where you\ndepart from the plan in a detail, say why in the commit message. If the plan is wrong, or you cannot go on without the\nperson, call set_status with blocked and your question."}');
INSERT INTO events VALUES(59,'2026-12-31T08:28:36.636340+00:00','gate.running','prj_2dba2627',NULL,'tsk_ef53eb0c','{"gate": "review", "detail": ""}');
INSERT INTO events VALUES(60,'2026-12-31T08:28:37.201809+00:00','session.usage','prj_2dba2627','ses_de48e1cc','tsk_ef53eb0c','{"harness": "claude", "input_tokens": 100, "output_tokens": 10, "cost": 0.01}');
INSERT INTO events VALUES(61,'2026-12-31T08:28:37.360633+00:00','check.passed','prj_2dba2627',NULL,'tsk_ef53eb0c','{"tree": "1d373e8836d3e256399700a38182a3f147d6ffc4", "detail": ""}');
INSERT INTO events VALUES(62,'2026-12-31T08:28:37.961632+00:00','session.usage','prj_2dba2627','ses_de48e1cc','tsk_ef53eb0c','{"harness": "claude", "input_tokens": 100, "output_tokens": 10, "cost": 0.01}');
INSERT INTO events VALUES(63,'2026-12-31T08:28:38.016298+00:00','gate.passed','prj_2dba2627',NULL,'tsk_ef53eb0c','{"gate": "review", "detail": "Fine."}');
INSERT INTO events VALUES(64,'2026-12-31T08:28:38.016298+00:00','task.review','prj_2dba2627',NULL,'tsk_ef53eb0c','{"summary": "Finished: tool set_plan {\"plan\": \"Steps\\u003b write b.txt two\\u003b end\"}; plan it\n\nThis is the implementing stage of the task \"Add a greeting\". Follow this plan:\n\nSteps; write b.txt two; end\n\nThe checkout of repo is /SANDBOX/profile/worktrees/repo/ses_de48e1cc, on the branch icode/add-a-greeting-ef53 from main.\n\nTest your work and commit it. Do not push, and open no pull request: iCode does that. When your turn ends, iCode runs\nthe project''s check and has a reviewer compare your diff with the plan, and what they find comes back to you. Where you\ndepart from the plan in a detail, say why in the commit message. If the plan is wrong, or you cannot go on without the\nperson, call set_status with blocked and your question."}');
INSERT INTO events VALUES(65,'2026-12-31T08:28:38.169622+00:00','task.created','prj_2dba2627',NULL,'tsk_59eee351','{"origin": "person"}');
INSERT INTO events VALUES(66,'2026-12-31T08:28:38.169622+00:00','attempt.queued','prj_2dba2627',NULL,'tsk_59eee351','{"attempt": "att_d9ffc04f", "cause": "start", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(67,'2026-12-31T08:28:38.216510+00:00','attempt.dispatching','prj_2dba2627',NULL,'tsk_59eee351','{"attempt": "att_d9ffc04f", "cause": "start", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(68,'2026-12-31T08:28:38.219285+00:00','session.exited','prj_2dba2627','ses_de48e1cc','tsk_ef53eb0c','{"exit_code": 129, "stopped": true}');
INSERT INTO events VALUES(69,'2026-12-31T08:28:39.376011+00:00','session.started','prj_2dba2627','ses_de48e1cc','tsk_ef53eb0c','{"incarnation": 3}');
INSERT INTO events VALUES(70,'2026-12-31T08:28:39.431057+00:00','session.usage','prj_2dba2627','ses_de48e1cc','tsk_ef53eb0c','{"harness": "claude", "input_tokens": 100, "output_tokens": 10, "cost": 0.01}');
INSERT INTO events VALUES(71,'2026-12-31T08:28:39.583783+00:00','session.created','prj_2dba2627','ses_d4f6874a','tsk_59eee351','{"harness": "claude", "branch": "icode/ses_d4f6874a"}');
INSERT INTO events VALUES(72,'2026-12-31T08:28:39.587756+00:00','session.activity','prj_2dba2627','ses_de48e1cc','tsk_ef53eb0c','{"activity": "idle", "detail": ""}');
INSERT INTO events VALUES(73,'2026-12-31T08:28:39.616478+00:00','session.started','prj_2dba2627','ses_d4f6874a','tsk_59eee351','{"incarnation": 1}');
INSERT INTO events VALUES(74,'2026-12-31T08:28:39.650645+00:00','attempt.running','prj_2dba2627',NULL,'tsk_59eee351','{"attempt": "att_d9ffc04f", "cause": "start", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(75,'2026-12-31T08:28:39.761153+00:00','session.activity','prj_2dba2627','ses_d4f6874a','tsk_59eee351','{"activity": "idle", "detail": ""}');
INSERT INTO events VALUES(76,'2026-12-31T08:28:39.773328+00:00','session.activity','prj_2dba2627','ses_d4f6874a','tsk_59eee351','{"activity": "working", "detail": ""}');
INSERT INTO events VALUES(77,'2026-12-31T08:28:39.851611+00:00','session.activity','prj_2dba2627','ses_d4f6874a','tsk_59eee351','{"activity": "limited", "detail": "Usage limit reached"}');
INSERT INTO events VALUES(78,'2026-12-31T08:28:39.881404+00:00','queue.limited','prj_2dba2627',NULL,NULL,'{"harness": "claude", "resets_at": null}');
INSERT INTO events VALUES(79,'2026-12-31T08:28:39.878983+00:00','attempt.waiting','prj_2dba2627',NULL,'tsk_59eee351','{"attempt": "att_d9ffc04f", "cause": "start", "waits_for": "limited", "detail": "Usage limit reached"}');
INSERT INTO events VALUES(80,'2026-12-31T08:28:40.591693+00:00','session.exited','prj_2dba2627','ses_d4f6874a','tsk_59eee351','{"exit_code": 129, "stopped": true}');
INSERT INTO events VALUES(81,'2026-12-31T08:28:40.609227+00:00','attempt.cancelled','prj_2dba2627',NULL,'tsk_59eee351','{"attempt": "att_d9ffc04f", "cause": "start", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(82,'2026-12-31T08:28:40.609227+00:00','task.cancelled','prj_2dba2627',NULL,'tsk_59eee351','{}');
INSERT INTO events VALUES(83,'2026-12-31T08:28:40.868811+00:00','session.usage','prj_2dba2627','ses_d4f6874a','tsk_59eee351','{"harness": "claude", "input_tokens": 100, "output_tokens": 10, "cost": 0.01}');
INSERT INTO events VALUES(84,'2026-12-31T08:28:40.999206+00:00','task.archived','prj_2dba2627',NULL,'tsk_59eee351','{}');
INSERT INTO events VALUES(85,'2026-12-31T08:28:41.196048+00:00','queue.paused',NULL,NULL,NULL,'{}');
INSERT INTO events VALUES(86,'2026-12-31T08:28:41.213066+00:00','task.created','prj_2dba2627',NULL,'tsk_f0fa764f','{"origin": "person"}');
INSERT INTO events VALUES(87,'2026-12-31T08:28:41.575526+00:00','task.created','prj_2dba2627',NULL,'tsk_efcb6f28','{"origin": "mira"}');
INSERT INTO events VALUES(88,'2026-12-31T08:28:41.575526+00:00','attempt.queued','prj_2dba2627',NULL,'tsk_efcb6f28','{"attempt": "att_abf8b560", "cause": "start", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(89,'2026-12-31T08:28:41.596208+00:00','mira.action',NULL,NULL,'tsk_efcb6f28','{"turn": "trn_ccf2cd44", "action": "create_task", "status": "done", "asked": "Create a task in repo", "detail": "\u201cFix a typo\u201d is queued. It started by itself, as it is small and names nothing protected: 1 of 3 today in its project, and 1 of 10 in all."}');
INSERT INTO events VALUES(90,'2026-12-31T08:28:41.597898+00:00','mira.action',NULL,NULL,NULL,'{"turn": "trn_ccf2cd44", "action": "remember", "status": "done", "asked": "Remember a preference", "detail": "Remembered: Keep tasks small"}');
INSERT INTO events VALUES(91,'2026-12-31T08:28:41.952752+00:00','schedule.created','prj_2dba2627',NULL,NULL,'{"schedule": "sch_98a02814"}');
INSERT INTO events VALUES(92,'2026-12-31T08:28:42.261064+00:00','task.created','prj_2dba2627',NULL,'tsk_bb4cb165','{"origin": "schedule"}');
INSERT INTO events VALUES(93,'2026-12-31T08:28:42.261064+00:00','attempt.queued','prj_2dba2627',NULL,'tsk_bb4cb165','{"attempt": "att_4287d34e", "cause": "start", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(94,'2026-12-31T08:28:42.269397+00:00','schedule.queued','prj_2dba2627',NULL,'tsk_bb4cb165','{"schedule": "sch_98a02814", "title": "Update the pins", "trigger": "person", "detail": ""}');
INSERT INTO events VALUES(95,'2026-12-31T08:28:42.504051+00:00','schedule.paused','prj_2dba2627',NULL,NULL,'{"schedule": "sch_98a02814"}');
INSERT INTO events VALUES(96,'2026-12-31T08:28:42.815525+00:00','session.exited','prj_2dba2627','ses_de48e1cc','tsk_ef53eb0c','{"exit_code": 129, "stopped": true}');
-- Triggers and indices on  events
CREATE INDEX events_by_task ON events (task) WHERE task IS NOT NULL;

-- Table  landings
DROP TABLE IF EXISTS landings;
CREATE TABLE landings (
        id TEXT PRIMARY KEY,
        under_way INTEGER NOT NULL,
        need TEXT,            -- JSON
        record TEXT NOT NULL  -- JSON
    ) STRICT;
INSERT INTO landings VALUES('lnd_21c6173b',0,NULL,'{"id": "lnd_21c6173b", "method": "squash", "cars": [{"id": "tsk_744c53f3", "session": "ses_5941b7bf", "task": "tsk_744c53f3", "project": "prj_2dba2627", "title": "write a.txt one", "branch": "icode/ses_5941b7bf", "onto": "main", "uncommitted": 1, "commit": "cb6889950267311c65aaa215d3fe73241b3f77e9", "returned": "", "conflicts": false, "retry": false, "earlier": null}], "created_at": "2026-12-31T08:28:34.136971+00:00", "state": "landed", "detail": "", "scratch": null, "moves": [{"project": "prj_2dba2627", "branch": "main", "before": "1d22c4824a9a5ee80038b6fb0240f6742ab7f213", "after": "cb6889950267311c65aaa215d3fe73241b3f77e9", "checked": true}], "landed": ["tsk_744c53f3"], "returned": []}');
-- Triggers and indices on  landings
CREATE INDEX landings_under_way ON landings (under_way);

-- Table  limits
DROP TABLE IF EXISTS limits;
CREATE TABLE limits (
        id TEXT PRIMARY KEY,  -- the harness
        record TEXT NOT NULL  -- JSON
    ) STRICT;
INSERT INTO limits VALUES('claude','{"harness": "claude", "project": "prj_2dba2627", "task": "tsk_59eee351", "message": "Usage limit reached", "since": "2026-12-31T08:28:39.878983+00:00", "resets_at": null, "resuming_at": null}');

-- Table  mcp_servers
DROP TABLE IF EXISTS mcp_servers;
CREATE TABLE mcp_servers (
        project TEXT NOT NULL REFERENCES projects,
        name TEXT NOT NULL,
        server TEXT NOT NULL,  -- JSON
        PRIMARY KEY (project, name)
    ) STRICT;
INSERT INTO mcp_servers VALUES('prj_2dba2627','docs','{"command": [], "url": "http://localhost:1/mcp", "env": {}, "headers": {"X-Team": "shop"}}');

-- Table  messages
DROP TABLE IF EXISTS messages;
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
INSERT INTO messages VALUES('msg_7508404c','ses_c3b67ded','person','I have reviewed your changes. Please address this note.

1. greeting.txt:1
> Grüße
Say it in English','delivered','',0,'2026-12-31T08:28:30.525398+00:00','2026-12-31T08:28:30.519966+00:00');
-- Triggers and indices on  messages
CREATE INDEX messages_by_session ON messages (session, created_at);
CREATE INDEX open_messages ON messages (session) WHERE open;

-- Table  mira
DROP TABLE IF EXISTS mira;
CREATE TABLE mira (
        id INTEGER PRIMARY KEY CHECK (id = 1),
        watermark INTEGER NOT NULL  -- the last notification that she has heard of
    ) STRICT;
INSERT INTO mira VALUES(1,5);

-- Table  mira_turns
DROP TABLE IF EXISTS mira_turns;
CREATE TABLE mira_turns (
        id TEXT PRIMARY KEY,
        conversation TEXT NOT NULL REFERENCES conversations,
        running INTEGER NOT NULL,
        unread INTEGER NOT NULL,  -- by the person
        untold INTEGER NOT NULL,  -- Mira has not heard how it ended
        record TEXT NOT NULL      -- JSON
    ) STRICT;
INSERT INTO mira_turns VALUES('trn_ccf2cd44','cnv_32451c51',0,1,1,'{"id": "trn_ccf2cd44", "conversation": "cnv_32451c51", "text": "Fix the typo, and keep tasks small.", "at": "2026-12-31T08:28:41.231039+00:00", "status": "answered", "reply": "On it.", "actions": [{"type": "create_task", "summary": "Create a task in repo", "status": "done", "result": "\u201cFix a typo\u201d is queued. It started by itself, as it is small and names nothing protected: 1 of 3 today in its project, and 1 of 10 in all.", "address": "/tasks/tsk_efcb6f28", "task": "tsk_efcb6f28", "writes": true}, {"type": "remember", "summary": "Remember a preference", "status": "done", "result": "Remembered: Keep tasks small", "address": "/settings", "task": null, "writes": true}], "error": null, "needs": [], "seam": null, "harness": "claude"}');
-- Triggers and indices on  mira_turns
CREATE INDEX turns_in_order ON mira_turns (conversation);
CREATE INDEX turns_to_mind ON mira_turns (running, unread, untold) WHERE running OR unread OR untold;

-- Table  note_batches
DROP TABLE IF EXISTS note_batches;
CREATE TABLE note_batches (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
        text TEXT NOT NULL,
        at TEXT NOT NULL,
        handed_over INTEGER NOT NULL
    ) STRICT;
INSERT INTO note_batches VALUES(1,'ses_c3b67ded','I have reviewed your changes. Please address this note.

1. greeting.txt:1
> Grüße
Say it in English','2026-12-31T08:28:30.519494+00:00',1);
-- Triggers and indices on  note_batches
CREATE INDEX batches_by_session ON note_batches (session);

-- Table  notes
DROP TABLE IF EXISTS notes;
CREATE TABLE notes (
        id TEXT PRIMARY KEY,
        session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
        record TEXT NOT NULL  -- JSON
    ) STRICT;
INSERT INTO notes VALUES('note_df22db7f','ses_c3b67ded','{"id": "note_df22db7f", "session": "ses_c3b67ded", "anchor": {"path": "greeting.txt", "side": "after", "first": 1, "quote": "Gr\u00fc\u00dfe", "lines": ["fbd37071"], "above": [], "below": [], "rival": -1, "twins": 1, "twin": 0}, "text": "Say it in English", "created_at": "2026-12-31T08:28:30.355865+00:00", "batch": 1, "removed": false}');
INSERT INTO notes VALUES('note_aeb738fa','ses_c3b67ded','{"id": "note_aeb738fa", "session": "ses_c3b67ded", "anchor": {"path": "greeting.txt", "side": "after", "first": 1, "quote": "Gr\u00fc\u00dfe", "lines": ["fbd37071"], "above": [], "below": [], "rival": -1, "twins": 1, "twin": 0}, "text": "Still a draft", "created_at": "2026-12-31T08:28:31.190140+00:00", "batch": null, "removed": false}');
-- Triggers and indices on  notes
CREATE INDEX notes_by_session ON notes (session);

-- Table  notifications
DROP TABLE IF EXISTS notifications;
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
INSERT INTO notifications VALUES(1,'event 12','done','prj_2dba2627','ses_c3b67ded',NULL,'write greeting.txt Grüße','Finished: write greeting.txt Grüße','/sessions/ses_c3b67ded','2026-12-31T08:28:30.049355+00:00',1);
INSERT INTO notifications VALUES(2,'event 16','done','prj_2dba2627','ses_c3b67ded',NULL,'write greeting.txt Grüße','Finished: I have reviewed your changes. Please address this note. 1. greeting.txt:1 > Grüße Say it in English','/sessions/ses_c3b67ded','2026-12-31T08:28:30.591923+00:00',0);
INSERT INTO notifications VALUES(3,'event 29','review','prj_2dba2627',NULL,'tsk_744c53f3','write a.txt one','Finished: write a.txt one','/tasks/tsk_744c53f3','2026-12-31T08:28:33.290911+00:00',1);
INSERT INTO notifications VALUES(4,'event 64','review','prj_2dba2627',NULL,'tsk_ef53eb0c','Add a greeting','Finished: tool set_plan {"plan": "Steps\u003b write b.txt two\u003b end"}; plan it This is the implementing stage of the task "Add a greeting". Follow this plan: Steps; write b.txt two; end The checkout of repo is /SANDBOX/profile/worktrees/repo/ses_de48e1cc, on the branch icode/add…','/tasks/tsk_ef53eb0c','2026-12-31T08:28:38.016298+00:00',0);
INSERT INTO notifications VALUES(5,'limited claude 2026-12-31T08:28:39.878983+00:00','limited','prj_2dba2627',NULL,NULL,'Claude Code has reached a limit','Usage limit reached','/tasks','2026-12-31T08:28:39.878983+00:00',0);

-- Table  notifier
DROP TABLE IF EXISTS notifier;
CREATE TABLE notifier (
        id INTEGER PRIMARY KEY CHECK (id = 1),
        watermark INTEGER NOT NULL,  -- the last event that it has read
        banners TEXT NOT NULL        -- JSON: when the desktop was told lately
    ) STRICT;
INSERT INTO notifier VALUES(1,84,'["2026-12-31T08:28:31.742751+00:00", "2026-12-31T08:28:40.012184+00:00", "2026-12-31T08:28:41.026059+00:00"]');

-- Table  preferences
DROP TABLE IF EXISTS preferences;
CREATE TABLE preferences (id TEXT PRIMARY KEY, text TEXT NOT NULL) STRICT;
INSERT INTO preferences VALUES('prf_eaa7fa17','Keep tasks small');

-- Table  profile
DROP TABLE IF EXISTS profile;
CREATE TABLE profile (id INTEGER PRIMARY KEY CHECK (id = 1), token TEXT NOT NULL) STRICT;
INSERT INTO profile VALUES(1,'F7B7B0F9E19C501E57F2B97D6399349A');

-- Table  projects
DROP TABLE IF EXISTS projects;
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
        created_at TEXT NOT NULL, offered INTEGER NOT NULL DEFAULT 0, found_in TEXT REFERENCES bases,
        UNIQUE (target, path)
    ) STRICT;
INSERT INTO projects VALUES('prj_2dba2627','repo','/SANDBOX/repo','local',1,0,0,3,'{"copy": [".env"]}','{"commands": {"check": "true"}, "scripts": []}','2026-12-31T08:28:28.786447+00:00',0,NULL);
INSERT INTO projects VALUES('prj_23bc5d0d','unmanaged','/SANDBOX/code/unmanaged','local',0,0,1,NULL,'{}','{}','2026-12-31T08:28:29.166540+00:00',1,'/SANDBOX/code');

-- Table  queue
DROP TABLE IF EXISTS queue;
CREATE TABLE queue (id INTEGER PRIMARY KEY CHECK (id = 1), paused INTEGER NOT NULL) STRICT;
INSERT INTO queue VALUES(1,1);

-- Table  schedule_runs
DROP TABLE IF EXISTS schedule_runs;
CREATE TABLE schedule_runs (
        schedule TEXT NOT NULL REFERENCES schedules,
        occurrence TEXT,       -- when it was due; NULL for a run by hand
        record TEXT NOT NULL,  -- JSON
        UNIQUE (schedule, occurrence)
    ) STRICT;
INSERT INTO schedule_runs VALUES('sch_98a02814',NULL,'{"due": "2026-12-31T08:28:42.262595+00:00", "at": "2026-12-31T08:28:42.262595+00:00", "trigger": "person", "result": "queued", "task": "tsk_bb4cb165", "note": ""}');
-- Triggers and indices on  schedule_runs
CREATE INDEX runs_in_order ON schedule_runs (schedule);

-- Table  schedules
DROP TABLE IF EXISTS schedules;
CREATE TABLE schedules (
        id TEXT PRIMARY KEY,
        project TEXT NOT NULL REFERENCES projects,
        removed INTEGER NOT NULL,
        record TEXT NOT NULL  -- JSON
    ) STRICT;
INSERT INTO schedules VALUES('sch_98a02814','prj_2dba2627',0,'{"id": "sch_98a02814", "task": {"project": "prj_2dba2627", "instruction": "Update the pins", "title": "Update the pins", "harness": "claude", "model": null, "base": null, "workflow": "quick", "backlog": false, "rivals": [], "after": [], "also": [], "branch": null, "publish": true, "issue": null, "pull": null, "quick_start": false}, "timing": {"cadence": {"repeat": "weekly", "at": "09:00", "day": "monday", "hours": null}, "zone": "UTC", "start": "2026-12-31T08:28:41+00:00"}, "overlap": "queue", "since": "2026-12-31T08:28:41.929776+00:00", "created_at": "2026-12-31T08:28:41.929776+00:00", "paused": true, "removed": false}');

-- Table  sessions
DROP TABLE IF EXISTS sessions;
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
INSERT INTO sessions VALUES('ses_c3b67ded','prj_2dba2627','chk_2c3be3dd','write greeting.txt Grüße','claude',NULL,'asleep','{"incarnation": 1, "prompt": "write greeting.txt Gr\u00fc\u00dfe", "launch": 0, "launches": 3, "hooked": true, "warm_up": 0.0, "token_hash": "6f8fff0a850b65f8fa1e6782698d87b4025504d0a1f2d202091f6b17f5891b46", "bypass_permissions": false, "pid": null, "started_at": 32695438560485.26, "position": 14, "touched": true, "stalled": null, "draft": {"length": 0, "edited": false, "submitted": false, "escaped": false}, "told_blindly": false, "resumes": false, "home": {"CLAUDE_CONFIG_DIR": null}, "stopped": true, "sleeping": true, "interrupted": false, "exit_code": 129, "notice": null}','{"phase": "done", "dialogs": {}, "question": null, "tool": null, "used_tool": false, "outcome": "Finished: I have reviewed your changes. Please address this note.\n\n1. greeting.txt:1\n> Gr\u00fc\u00dfe\nSay it in English", "limited": false, "resets_at": null, "refused": false, "unread": true, "conversation": "7c431f66-8983-475a-ab01-e3a2d8199d78", "spoken": true, "background": 0, "turn": "fc44c705-b05d-4564-b314-c7adc32417b4", "turn_ended": true, "past_turns": ["1aa57719-bf58-4d02-b78d-554e9c25d0ec"], "sends_status": true, "latest_hook": 19685.9642692439}','{"side": null, "turn": {"number": 3, "began": 3, "ending": {"turn": 3, "outcome": "done", "text": "Finished: I have reviewed your changes. Please address this note.\n\n1. greeting.txt:1\n> Gr\u00fc\u00dfe\nSay it in English", "at": "2026-12-31T08:28:30.591923+00:00", "resets_at": null, "followed": false}, "prompt": "", "under_way": false, "prompts": 0, "aside": false, "due": null, "due_prompt": "", "saved": 3, "problem": null, "cut_off": false, "half_rewound": ""}, "remarks": [], "setup_failure": "", "setup_skipped": false, "removing": false, "discarded": false, "kept_until": null, "job": null, "meter": {"counted": {"7c431f66-8983-475a-ab01-e3a2d8199d78": {"input_tokens": 200, "output_tokens": 20, "cost": 0.02}}, "owed": {}}, "restoring": false}','2026-12-31T08:28:32.357045+00:00','2026-12-31T08:28:29.893222+00:00','2026-12-31T08:28:29.768366+00:00');
INSERT INTO sessions VALUES('ses_5941b7bf','prj_2dba2627','chk_af1a53ea','write a.txt one','claude',NULL,'asleep','{"incarnation": 1, "prompt": "write a.txt one", "launch": 0, "launches": 3, "hooked": true, "warm_up": 0.0, "token_hash": "e1aba2e294024e9654b0664261d08a2a1a2696df5b0e12277b206d823ccc199a", "bypass_permissions": false, "pid": null, "started_at": 32695438560488.43, "position": 9, "touched": false, "stalled": null, "draft": {"length": 0, "edited": false, "submitted": false, "escaped": false}, "told_blindly": false, "resumes": false, "home": {"CLAUDE_CONFIG_DIR": null}, "stopped": true, "sleeping": true, "interrupted": false, "exit_code": 129, "notice": null}','{"phase": "done", "dialogs": {}, "question": null, "tool": null, "used_tool": true, "outcome": "Finished: write a.txt one", "limited": false, "resets_at": null, "refused": false, "unread": false, "conversation": "27cd6dd9-1edb-4e2f-8676-d686dc8abbd7", "spoken": true, "background": 0, "turn": "7f215fad-6f2a-415d-b0f7-e262e3f96f14", "turn_ended": true, "past_turns": [], "sends_status": true, "latest_hook": 19688.642204826592}','{"side": null, "turn": {"number": 2, "began": 2, "ending": {"turn": 2, "outcome": "done", "text": "Finished: write a.txt one", "at": "2026-12-31T08:28:33.266081+00:00", "resets_at": null, "followed": false}, "prompt": "", "under_way": false, "prompts": 0, "aside": false, "due": null, "due_prompt": "", "saved": 2, "problem": null, "cut_off": false, "half_rewound": ""}, "remarks": [], "setup_failure": "", "setup_skipped": false, "removing": false, "discarded": false, "kept_until": null, "job": {"role": "agent", "task": "tsk_744c53f3", "ticket": "att_a0278970/0", "shelved": true, "unlanded": false, "briefing": "", "reminder": "", "read_only": false, "also": []}, "meter": {"counted": {"27cd6dd9-1edb-4e2f-8676-d686dc8abbd7": {"input_tokens": 100, "output_tokens": 10, "cost": 0.01}}, "owed": {}}, "restoring": false}','2026-12-31T08:28:34.029876+00:00','2026-12-31T08:28:33.067879+00:00','2026-12-31T08:28:32.535730+00:00');
INSERT INTO sessions VALUES('trm_9b4805ce','prj_2dba2627','chk_af1a53ea','Check','shell',NULL,'exited','{"incarnation": 1, "prompt": null, "launch": 0, "launches": 1, "hooked": false, "warm_up": 0.0, "token_hash": "f955d926b43c6d0e27d6e405301ba546c6964b80358852c8eb1e1f44e510bc9e", "bypass_permissions": false, "pid": null, "started_at": 32695438560488.8, "position": 1, "touched": false, "stalled": null, "draft": {"length": 0, "edited": false, "submitted": false, "escaped": false}, "told_blindly": false, "resumes": false, "home": {}, "stopped": false, "sleeping": false, "interrupted": false, "exit_code": 0, "notice": null}','{"phase": "unknown", "dialogs": {}, "question": null, "tool": null, "used_tool": false, "outcome": "", "limited": false, "resets_at": null, "refused": false, "unread": false, "conversation": null, "spoken": false, "background": 0, "turn": null, "turn_ended": false, "past_turns": [], "sends_status": false, "latest_hook": null}','{"side": {"parent": "ses_5941b7bf", "kind": "check", "lines": ["true"]}, "turn": {"number": 0, "began": 0, "ending": null, "prompt": "", "under_way": false, "prompts": null, "aside": false, "due": null, "due_prompt": "", "saved": 0, "problem": null, "cut_off": false, "half_rewound": ""}, "remarks": [], "setup_failure": "", "setup_skipped": false, "removing": false, "discarded": false, "kept_until": null, "job": null, "meter": {"counted": {}, "owed": {}}, "restoring": false}','2026-12-31T08:28:33.436165+00:00','2026-12-31T08:28:33.433316+00:00','2026-12-31T08:28:33.408453+00:00');
INSERT INTO sessions VALUES('ses_de48e1cc','prj_2dba2627','chk_92167b34','Add a greeting','claude',NULL,'exited','{"incarnation": 3, "prompt": null, "launch": 0, "launches": 3, "hooked": true, "warm_up": 0.0, "token_hash": "68dfda2b7409afa5d9726abd650340c56f03188617ad6abecd3a62bc6315e3e7", "bypass_permissions": false, "pid": null, "started_at": 32695438560494.73, "position": 3, "touched": false, "stalled": null, "draft": {"length": 0, "edited": false, "submitted": false, "escaped": false}, "told_blindly": false, "resumes": false, "home": {"CLAUDE_CONFIG_DIR": null}, "stopped": true, "sleeping": false, "interrupted": true, "exit_code": 129, "notice": null}','{"phase": "unknown", "dialogs": {}, "question": null, "tool": null, "used_tool": false, "outcome": "", "limited": false, "resets_at": null, "refused": false, "unread": false, "conversation": "a712458a-7994-42c4-9c55-62a7d388b2e4", "spoken": false, "background": 0, "turn": null, "turn_ended": false, "past_turns": [], "sends_status": true, "latest_hook": 19694.96880725954}','{"side": null, "turn": {"number": 5, "began": 5, "ending": {"turn": 5, "outcome": "done", "text": "Finished: tool set_plan {\"plan\": \"Steps\\u003b write b.txt two\\u003b end\"}; plan it\n\nThis is the implementing stage of the task \"Add a greeting\". Follow this plan:\n\nSteps; write b.txt two; end\n\nThe checkout of repo is /SANDBOX/profile/worktrees/repo/ses_de48e1cc, on the branch icode/add-a-greeting-ef53 from main.\n\nTest your work and commit it. Do not push, and open no pull request: iCode does that. When your turn ends, iCode runs\nthe project''s check and has a reviewer compare your diff with the plan, and what they find comes back to you. Where you\ndepart from the plan in a detail, say why in the commit message. If the plan is wrong, or you cannot go on without the\nperson, call set_status with blocked and your question.", "at": "2026-12-31T08:28:36.627971+00:00", "resets_at": null, "followed": false}, "prompt": "", "under_way": false, "prompts": 0, "aside": false, "due": null, "due_prompt": "", "saved": 3, "problem": null, "cut_off": false, "half_rewound": ""}, "remarks": [], "setup_failure": "", "setup_skipped": false, "removing": false, "discarded": false, "kept_until": null, "job": {"role": "agent", "task": "tsk_ef53eb0c", "ticket": "att_a16ed713/0", "shelved": false, "unlanded": false, "briefing": "This is the review stage of the task \"Add a greeting\". It is implemented, and the person is now reviewing it.\nThe checkout of repo is /SANDBOX/profile/worktrees/repo/ses_de48e1cc, on the branch icode/add-a-greeting-ef53 from main.\n\nAnswer their questions about the change, and make the changes that they ask for, and no others. Commit what you change.\nDo not push or merge. iCode''s get_plan tool gives the plan, and get_context the task.\n\nThe reviewer approved the work, and said:\n\nFine.", "reminder": "This task is in review: change only what you are asked to, commit it, and do not push or merge.", "read_only": false, "also": []}, "meter": {"counted": {"4449a0ce-674d-44a0-be06-b779b0f7d971": {"input_tokens": 100, "output_tokens": 10, "cost": 0.01}, "97e814ba-654d-4d78-b6b3-90628c6b6483": {"input_tokens": 100, "output_tokens": 10, "cost": 0.01}}, "owed": {}}, "restoring": false}','2026-12-31T08:28:42.815525+00:00','2026-12-31T08:28:39.374871+00:00','2026-12-31T08:28:35.843827+00:00');
INSERT INTO sessions VALUES('trm_317ca510','prj_2dba2627','chk_92167b34','Check','shell',NULL,'exited','{"incarnation": 1, "prompt": null, "launch": 0, "launches": 1, "hooked": false, "warm_up": 0.0, "token_hash": "cb7f4311868087aaaa67f35a761bda69fad8bfb9b7ccc85bd39bf6b25c2e389f", "bypass_permissions": false, "pid": null, "started_at": 32695438560492.55, "position": 1, "touched": false, "stalled": null, "draft": {"length": 0, "edited": false, "submitted": false, "escaped": false}, "told_blindly": false, "resumes": false, "home": {}, "stopped": false, "sleeping": false, "interrupted": false, "exit_code": 0, "notice": null}','{"phase": "unknown", "dialogs": {}, "question": null, "tool": null, "used_tool": false, "outcome": "", "limited": false, "resets_at": null, "refused": false, "unread": false, "conversation": null, "spoken": false, "background": 0, "turn": null, "turn_ended": false, "past_turns": [], "sends_status": false, "latest_hook": null}','{"side": {"parent": "ses_de48e1cc", "kind": "check", "lines": ["true"]}, "turn": {"number": 0, "began": 0, "ending": null, "prompt": "", "under_way": false, "prompts": null, "aside": false, "due": null, "due_prompt": "", "saved": 0, "problem": null, "cut_off": false, "half_rewound": ""}, "remarks": [], "setup_failure": "", "setup_skipped": false, "removing": false, "discarded": false, "kept_until": null, "job": null, "meter": {"counted": {}, "owed": {}}, "restoring": false}','2026-12-31T08:28:37.190346+00:00','2026-12-31T08:28:37.184889+00:00','2026-12-31T08:28:37.056180+00:00');
INSERT INTO sessions VALUES('ses_d4f6874a','prj_2dba2627','chk_1cd4c570','limit 0','claude',NULL,'exited','{"incarnation": 1, "prompt": "limit 0", "launch": 0, "launches": 3, "hooked": true, "warm_up": 0.0, "token_hash": "3c0392057f172607370cd70a55b85fce101345eed7d43c9ea7d4993bfcbd6843", "bypass_permissions": false, "pid": null, "started_at": 32695438560494.97, "position": 7, "touched": false, "stalled": null, "draft": {"length": 0, "edited": false, "submitted": false, "escaped": false}, "told_blindly": false, "resumes": false, "home": {"CLAUDE_CONFIG_DIR": null}, "stopped": true, "sleeping": false, "interrupted": false, "exit_code": 129, "notice": null}','{"phase": "unknown", "dialogs": {}, "question": null, "tool": null, "used_tool": false, "outcome": "Usage limit reached", "limited": true, "resets_at": null, "refused": false, "unread": false, "conversation": "0b7e123d-1712-4276-ae18-382ff056e94c", "spoken": true, "background": 0, "turn": "b6e207c4-f89e-4d4e-8703-bf7360feb383", "turn_ended": true, "past_turns": [], "sends_status": true, "latest_hook": 19695.23266391274}','{"side": null, "turn": {"number": 2, "began": 2, "ending": {"turn": 2, "outcome": "limited", "text": "Usage limit reached", "at": "2026-12-31T08:28:39.851611+00:00", "resets_at": null, "followed": false}, "prompt": "", "under_way": false, "prompts": 0, "aside": false, "due": null, "due_prompt": "", "saved": 2, "problem": null, "cut_off": false, "half_rewound": ""}, "remarks": [], "setup_failure": "", "setup_skipped": false, "removing": false, "discarded": false, "kept_until": null, "job": {"role": "agent", "task": "tsk_59eee351", "ticket": "att_d9ffc04f/0", "shelved": true, "unlanded": false, "briefing": "", "reminder": "", "read_only": false, "also": []}, "meter": {"counted": {"0b7e123d-1712-4276-ae18-382ff056e94c": {"input_tokens": 100, "output_tokens": 10, "cost": 0.01}}, "owed": {}}, "restoring": false}','2026-12-31T08:28:40.591693+00:00','2026-12-31T08:28:39.616312+00:00','2026-12-31T08:28:38.290467+00:00');
-- Triggers and indices on  sessions
CREATE INDEX sessions_by_project ON sessions (project, active_at);

-- Table  targets
DROP TABLE IF EXISTS targets;
CREATE TABLE targets (
        id TEXT PRIMARY KEY,
        home TEXT,  -- of iCode's files there, once it has been connected
        slots INTEGER
    ) STRICT;
INSERT INTO targets VALUES('local',NULL,5);

-- Table  task_links
DROP TABLE IF EXISTS task_links;
CREATE TABLE task_links (  -- derived from the task's record
        kind TEXT NOT NULL,
        key TEXT NOT NULL,
        task TEXT NOT NULL REFERENCES tasks,
        UNIQUE (kind, key, task)
    ) STRICT;
INSERT INTO task_links VALUES('watch','ses_de48e1cc','tsk_ef53eb0c');
INSERT INTO task_links VALUES('after','tsk_ef53eb0c','tsk_f0fa764f');
-- Triggers and indices on  task_links
CREATE INDEX links_by_task ON task_links (task);

-- Table  tasks
DROP TABLE IF EXISTS tasks;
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
    , stage TEXT NOT NULL DEFAULT '', awaits INTEGER NOT NULL DEFAULT 0) STRICT;
INSERT INTO tasks VALUES('tsk_744c53f3','prj_2dba2627',NULL,NULL,'claude','archived',6,NULL,0,0,'2026-12-31T08:28:35.127679+00:00','2026-12-31T08:28:35.127679+00:00',NULL,NULL,'tsk_744c53f3
write a.txt one
write a.txt one
finished: write a.txt one','{"id": "tsk_744c53f3", "project": "prj_2dba2627", "title": "write a.txt one", "instruction": "write a.txt one", "origin": "person", "source": null, "harness": "claude", "model": null, "base": null, "workflow": "quick", "since": "2026-12-31T08:28:35.127679+00:00", "filed_at": "2026-12-31T08:28:35.127679+00:00", "created_at": "2026-12-31T08:28:32.407483+00:00", "stage": "done", "outcome": "merged", "proposed": false, "archived": true, "attempts": [{"id": "att_a0278970", "cause": "start", "harness": "claude", "model": null, "prompt": "", "created_at": "2026-12-31T08:28:32.407483+00:00", "status": "completed", "session": "ses_5941b7bf", "resumed": 0, "waits_for": null, "note": "", "resets_at": null, "met_limit": false, "block": null, "stopping": false, "failed_setup": false, "summary": "Finished: write a.txt one", "turn": 2, "started_at": "2026-12-31T08:28:32.481526+00:00", "ended_at": "2026-12-31T08:28:33.290911+00:00", "sender": "person", "lane": 0, "companions": [], "back_to": null}], "checkouts": ["ses_5941b7bf"], "plan": null, "doing": "", "delete_request": null, "judgment": {"verdict": "accepted", "tree": "03c05cb5c3d8c6ae0ac643f0e5d49f2443be66e3", "reason": "", "at": "2026-12-31T08:28:34.007833+00:00", "stale": false}, "unlanded": false, "dispatch": null, "recommendation": null, "entrants": [], "after": [], "awaits": [], "follows": null, "also": [], "branch": null, "publish": true, "plan_state": "open", "evidence": [{"id": "evd_0d737eed", "session": "ses_5941b7bf", "at": "2026-12-31T08:28:33.489973+00:00", "state": "passed", "tree": "03c05cb5c3d8c6ae0ac643f0e5d49f2443be66e3", "terminal": "trm_9b4805ce", "detail": "", "stale": false}], "gate": null, "before_rebase": {}, "resumes_in": null, "verdict": null, "reworks": {}, "pulls": [], "remote": null, "issue": null, "reviewing": null, "newer_head": null, "requested": false, "draft": null, "landing": null, "returned": "", "bases": {"prj_2dba2627": "main"}, "merged": {"prj_2dba2627": "main"}}','done',0);
INSERT INTO tasks VALUES('tsk_ef53eb0c','prj_2dba2627',NULL,NULL,'claude','open',0,NULL,0,0,'2026-12-31T08:28:38.016298+00:00','2026-12-31T08:28:35.772757+00:00','{"kind": "review", "project": "prj_2dba2627", "session": "ses_de48e1cc", "task": "tsk_ef53eb0c", "title": "Add a greeting", "summary": "Finished: tool set_plan {\"plan\": \"Steps\\u003b write b.txt two\\u003b end\"}; plan it\n\nThis is the implementing stage of the task \"Add a greeting\". Follow this plan:\n\nSteps; write b.txt two; end\n\nThe checkout of repo is /SANDBOX/profile/worktrees/repo/ses_de48e1cc, on the branch icode/add-a-greeting-ef53 from main.\n\nTest your work and commit it. Do not push, and open no pull request: iCode does that. When your turn ends, iCode runs\nthe project''s check and has a reviewer compare your diff with the plan, and what they find comes back to you. Where you\ndepart from the plan in a detail, say why in the commit message. If the plan is wrong, or you cannot go on without the\nperson, call set_status with blocked and your question.", "since": "2026-12-31T08:28:38.016298+00:00", "harness": null, "check": "passed"}',3,'tsk_ef53eb0c
add a greeting
tool set_plan {"plan": "steps\u003b write b.txt two\u003b end"}; plan it
finished: tool set_plan {"plan": "steps\u003b write b.txt two\u003b end"}; plan it

this is the implementing stage of the task "add a greeting". follow this plan:

steps; write b.txt two; end

the checkout of repo is /SANDBOX/profile/worktrees/repo/ses_de48e1cc, on the branch icode/add-a-greeting-ef53 from main.

test your work and commit it. do not push, and open no pull request: icode does that. when your turn ends, icode runs
the project''s check and has a reviewer compare your diff with the plan, and what they find comes back to you. where you
depart from the plan in a detail, say why in the commit message. if the plan is wrong, or you cannot go on without the
person, call set_status with blocked and your question.','{"id": "tsk_ef53eb0c", "project": "prj_2dba2627", "title": "Add a greeting", "instruction": "tool set_plan {\"plan\": \"Steps\\u003b write b.txt two\\u003b end\"}; plan it", "origin": "person", "source": null, "harness": "claude", "model": null, "base": null, "workflow": "planned", "since": "2026-12-31T08:28:38.016298+00:00", "filed_at": "2026-12-31T08:28:35.772757+00:00", "created_at": "2026-12-31T08:28:35.772757+00:00", "stage": "review", "outcome": null, "proposed": false, "archived": false, "attempts": [{"id": "att_0e5320e7", "cause": "start", "harness": "claude", "model": null, "prompt": "", "created_at": "2026-12-31T08:28:35.772757+00:00", "status": "completed", "session": "ses_de48e1cc", "resumed": 0, "waits_for": null, "note": "", "resets_at": null, "met_limit": false, "block": null, "stopping": false, "failed_setup": false, "summary": "Finished: tool set_plan {\"plan\": \"Steps\\u003b write b.txt two\\u003b end\"}; plan it\n\nThis is the planning stage of the task \"Add a greeting\". Change no file.\nThe checkout of repo is /SANDBOX/profile/worktrees/repo/ses_de48e1cc, on the branch icode/add-a-greeting-ef53 from main.\n\nRead the code that the task touches. Ask the person where the goal is unclear or a choice is theirs.\nThen save the plan with iCode''s set_plan tool, and end your turn. Another agent implements it, and will know nothing\nbut the task and the plan. So name the files, the steps in order, the tests that will show that it works, and what is\nout of scope. iCode''s get_plan tool gives any earlier plan.", "turn": 2, "started_at": "2026-12-31T08:28:35.787261+00:00", "ended_at": "2026-12-31T08:28:36.187098+00:00", "sender": "person", "lane": 0, "companions": [], "back_to": null}, {"id": "att_a16ed713", "cause": "plan", "harness": "claude", "model": null, "prompt": "", "created_at": "2026-12-31T08:28:36.187098+00:00", "status": "completed", "session": "ses_de48e1cc", "resumed": 0, "waits_for": null, "note": "", "resets_at": null, "met_limit": false, "block": null, "stopping": false, "failed_setup": false, "summary": "Finished: tool set_plan {\"plan\": \"Steps\\u003b write b.txt two\\u003b end\"}; plan it\n\nThis is the implementing stage of the task \"Add a greeting\". Follow this plan:\n\nSteps; write b.txt two; end\n\nThe checkout of repo is /SANDBOX/profile/worktrees/repo/ses_de48e1cc, on the branch icode/add-a-greeting-ef53 from main.\n\nTest your work and commit it. Do not push, and open no pull request: iCode does that. When your turn ends, iCode runs\nthe project''s check and has a reviewer compare your diff with the plan, and what they find comes back to you. Where you\ndepart from the plan in a detail, say why in the commit message. If the plan is wrong, or you cannot go on without the\nperson, call set_status with blocked and your question.", "turn": 5, "started_at": "2026-12-31T08:28:36.214066+00:00", "ended_at": "2026-12-31T08:28:36.636340+00:00", "sender": "person", "lane": 0, "companions": [], "back_to": null}], "checkouts": ["ses_de48e1cc"], "plan": "Steps; write b.txt two; end", "doing": "", "delete_request": null, "judgment": null, "unlanded": false, "dispatch": null, "recommendation": null, "entrants": [], "after": [], "awaits": [], "follows": null, "also": [], "branch": null, "publish": false, "plan_state": "settled", "evidence": [{"id": "evd_46a07b61", "session": "ses_de48e1cc", "at": "2026-12-31T08:28:37.359470+00:00", "state": "passed", "tree": "1d373e8836d3e256399700a38182a3f147d6ffc4", "terminal": "trm_317ca510", "detail": "", "stale": false}], "gate": {"id": "gat_289e23ed", "kind": "review", "at": "2026-12-31T08:28:38.016298+00:00", "status": "passed", "step": "review", "detail": "Fine.", "conflicted": false}, "before_rebase": {}, "resumes_in": null, "verdict": {"approved": true, "summary": "Fine.", "findings": [], "commits": {"prj_2dba2627": "a603d278bd4950403de739fda58e18d5050e639b"}}, "reworks": {"gate": 0}, "pulls": [], "remote": null, "issue": null, "reviewing": null, "newer_head": null, "requested": false, "draft": null, "landing": null, "returned": "", "bases": {}, "merged": {}}','review',0);
INSERT INTO tasks VALUES('tsk_59eee351','prj_2dba2627',NULL,NULL,'claude','archived',6,NULL,0,0,'2026-12-31T08:28:40.609227+00:00','2026-12-31T08:28:40.609227+00:00',NULL,NULL,'tsk_59eee351
limit 0
limit 0
','{"id": "tsk_59eee351", "project": "prj_2dba2627", "title": "limit 0", "instruction": "limit 0", "origin": "person", "source": null, "harness": "claude", "model": null, "base": null, "workflow": "quick", "since": "2026-12-31T08:28:40.609227+00:00", "filed_at": "2026-12-31T08:28:40.609227+00:00", "created_at": "2026-12-31T08:28:38.169622+00:00", "stage": "done", "outcome": "cancelled", "proposed": false, "archived": true, "attempts": [{"id": "att_d9ffc04f", "cause": "start", "harness": "claude", "model": null, "prompt": "", "created_at": "2026-12-31T08:28:38.169622+00:00", "status": "cancelled", "session": "ses_d4f6874a", "resumed": 0, "waits_for": null, "note": "", "resets_at": null, "met_limit": true, "block": null, "stopping": false, "failed_setup": false, "summary": "", "turn": 2, "started_at": "2026-12-31T08:28:38.216510+00:00", "ended_at": "2026-12-31T08:28:40.609227+00:00", "sender": "person", "lane": 0, "companions": [], "back_to": null}], "checkouts": ["ses_d4f6874a"], "plan": null, "doing": "", "delete_request": null, "judgment": null, "unlanded": false, "dispatch": null, "recommendation": null, "entrants": [], "after": [], "awaits": [], "follows": null, "also": [], "branch": null, "publish": true, "plan_state": "open", "evidence": [], "gate": null, "before_rebase": {}, "resumes_in": null, "verdict": null, "reworks": {}, "pulls": [], "remote": null, "issue": null, "reviewing": null, "newer_head": null, "requested": false, "draft": null, "landing": null, "returned": "", "bases": {}, "merged": {}}','done',0);
INSERT INTO tasks VALUES('tsk_f0fa764f','prj_2dba2627',NULL,NULL,'claude','open',5,NULL,0,0,'2026-12-31T08:28:41.213066+00:00','2026-12-31T08:28:41.213066+00:00',NULL,NULL,'tsk_f0fa764f
write the manual
write the manual
','{"id": "tsk_f0fa764f", "project": "prj_2dba2627", "title": "Write the manual", "instruction": "Write the manual", "origin": "person", "source": null, "harness": "claude", "model": null, "base": null, "workflow": "quick", "since": "2026-12-31T08:28:41.213066+00:00", "filed_at": "2026-12-31T08:28:41.213066+00:00", "created_at": "2026-12-31T08:28:41.213066+00:00", "stage": "backlog", "outcome": null, "proposed": false, "archived": false, "attempts": [], "checkouts": [], "plan": null, "doing": "", "delete_request": null, "judgment": null, "unlanded": false, "dispatch": null, "recommendation": null, "entrants": [], "after": ["tsk_ef53eb0c"], "awaits": [{"id": "tsk_ef53eb0c", "title": "Add a greeting", "stuck": ""}], "follows": null, "also": [], "branch": null, "publish": true, "plan_state": "open", "evidence": [], "gate": null, "before_rebase": {}, "resumes_in": null, "verdict": null, "reworks": {}, "pulls": [], "remote": null, "issue": null, "reviewing": null, "newer_head": null, "requested": false, "draft": null, "landing": null, "returned": "", "bases": {}, "merged": {}}','backlog',1);
INSERT INTO tasks VALUES('tsk_efcb6f28','prj_2dba2627','trn_ccf2cd44',NULL,'claude','open',3,0,0,0,'2026-12-31T08:28:41.575526+00:00','2026-12-31T08:28:41.575526+00:00',NULL,NULL,'tsk_efcb6f28
fix a typo
fix a typo
','{"id": "tsk_efcb6f28", "project": "prj_2dba2627", "title": "Fix a typo", "instruction": "Fix a typo", "origin": "mira", "source": "trn_ccf2cd44", "harness": "claude", "model": null, "base": null, "workflow": "quick", "since": "2026-12-31T08:28:41.575526+00:00", "filed_at": "2026-12-31T08:28:41.575526+00:00", "created_at": "2026-12-31T08:28:41.575526+00:00", "stage": "implementing", "outcome": null, "proposed": false, "archived": false, "attempts": [{"id": "att_abf8b560", "cause": "start", "harness": "claude", "model": null, "prompt": "", "created_at": "2026-12-31T08:28:41.575526+00:00", "status": "queued", "session": null, "resumed": 0, "waits_for": null, "note": "", "resets_at": null, "met_limit": false, "block": null, "stopping": false, "failed_setup": false, "summary": "", "turn": 0, "started_at": null, "ended_at": null, "sender": "person", "lane": 0, "companions": [], "back_to": null}], "checkouts": [], "plan": null, "doing": "", "delete_request": null, "judgment": null, "unlanded": false, "dispatch": {"automatic": true, "reason": "It started by itself, as it is small and names nothing protected: 1 of 3 today in its project, and 1 of 10 in all.", "flag": ""}, "recommendation": null, "entrants": [], "after": [], "awaits": [], "follows": null, "also": [], "branch": null, "publish": true, "plan_state": "open", "evidence": [], "gate": null, "before_rebase": {}, "resumes_in": null, "verdict": null, "reworks": {}, "pulls": [], "remote": null, "issue": null, "reviewing": null, "newer_head": null, "requested": false, "draft": null, "landing": null, "returned": "", "bases": {}, "merged": {}}','implementing',0);
INSERT INTO tasks VALUES('tsk_bb4cb165','prj_2dba2627','sch_98a02814','sch_98a02814','claude','open',3,1048576,0,0,'2026-12-31T08:28:42.261064+00:00','2026-12-31T08:28:42.261064+00:00',NULL,NULL,'tsk_bb4cb165
update the pins
update the pins
','{"id": "tsk_bb4cb165", "project": "prj_2dba2627", "title": "Update the pins", "instruction": "Update the pins", "origin": "schedule", "source": "sch_98a02814", "harness": "claude", "model": null, "base": null, "workflow": "quick", "since": "2026-12-31T08:28:42.261064+00:00", "filed_at": "2026-12-31T08:28:42.261064+00:00", "created_at": "2026-12-31T08:28:42.261064+00:00", "stage": "implementing", "outcome": null, "proposed": false, "archived": false, "attempts": [{"id": "att_4287d34e", "cause": "start", "harness": "claude", "model": null, "prompt": "", "created_at": "2026-12-31T08:28:42.261064+00:00", "status": "queued", "session": null, "resumed": 0, "waits_for": null, "note": "", "resets_at": null, "met_limit": false, "block": null, "stopping": false, "failed_setup": false, "summary": "", "turn": 0, "started_at": null, "ended_at": null, "sender": "person", "lane": 0, "companions": [], "back_to": null}], "checkouts": [], "plan": null, "doing": "", "delete_request": null, "judgment": null, "unlanded": false, "dispatch": null, "recommendation": null, "entrants": [], "after": [], "awaits": [], "follows": null, "also": [], "branch": null, "publish": true, "plan_state": "open", "evidence": [], "gate": null, "before_rebase": {}, "resumes_in": null, "verdict": null, "reworks": {}, "pulls": [], "remote": null, "issue": null, "reviewing": null, "newer_head": null, "requested": false, "draft": null, "landing": null, "returned": "", "bases": {}, "merged": {}}','implementing',0);
-- Triggers and indices on  tasks
CREATE INDEX queued_tasks ON tasks (position, project, harness, schedule, awaits) WHERE position IS NOT NULL;
CREATE INDEX slot_holders ON tasks (project) WHERE holds_slot;
CREATE INDEX tasks_by_age ON tasks (shelf, since, project);
CREATE INDEX tasks_by_source ON tasks (source) WHERE source IS NOT NULL;
CREATE INDEX tasks_counted ON tasks (shelf, rank, project);
CREATE INDEX tasks_in_need ON tasks (need_rank, since, project) WHERE need_rank IS NOT NULL;
CREATE INDEX tasks_in_order ON tasks (shelf, rank, position, since, project);
CREATE INDEX tasks_to_archive ON tasks (filed_at, project) WHERE shelf = 'history';

-- Table  viewed
DROP TABLE IF EXISTS viewed;
CREATE TABLE viewed (
        session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
        version TEXT NOT NULL,  -- of one file's diff
        UNIQUE (session, version)
    ) STRICT;
INSERT INTO viewed VALUES('ses_c3b67ded','21cb87c5aa702614');

-- For primary key autoincrements the next id to use is stored in
-- sqlite_sequence
DELETE FROM main.sqlite_sequence WHERE name='events';
INSERT INTO main.sqlite_sequence VALUES ('events', 96);
DELETE FROM main.sqlite_sequence WHERE name='note_batches';
INSERT INTO main.sqlite_sequence VALUES ('note_batches', 1);
DELETE FROM main.sqlite_sequence WHERE name='notifications';
INSERT INTO main.sqlite_sequence VALUES ('notifications', 5);

-- Database header
pragma user_version=7;
pragma application_id=1766027108;

COMMIT TRANSACTION;
