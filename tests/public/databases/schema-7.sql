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
INSERT INTO auto_dispatches VALUES('tsk_c5e92a7c','prj_7299ac39','2026-12-31T03:11:10.514464+00:00',NULL);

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
INSERT INTO checkouts VALUES('chk_1f28c55c','prj_7299ac39','/SANDBOX/profile/worktrees/repo/ses_3569f7b5','icode/ses_3569f7b5','434f1ce0271dae4b21bc5783898697c057fa4296','refs/heads/main',20000);
INSERT INTO checkouts VALUES('chk_9e7d91dd','prj_7299ac39','/SANDBOX/profile/worktrees/repo/ses_fc67c615','icode/ses_fc67c615','434f1ce0271dae4b21bc5783898697c057fa4296','refs/heads/main',20010);
INSERT INTO checkouts VALUES('chk_17b9e44f','prj_7299ac39','/SANDBOX/profile/worktrees/repo/ses_2900556d','icode/add-a-greeting-82c6','f087470c9b2df2c53fab0b8702cc17fc7146ff84','refs/heads/main',20020);
INSERT INTO checkouts VALUES('chk_f7e5a61c','prj_7299ac39','/SANDBOX/profile/worktrees/repo/ses_22eaf6fe','icode/ses_22eaf6fe','f087470c9b2df2c53fab0b8702cc17fc7146ff84','refs/heads/main',20030);

-- Table  conversations
DROP TABLE IF EXISTS conversations;
CREATE TABLE conversations (
        id TEXT PRIMARY KEY,
        active_at TEXT NOT NULL,
        record TEXT NOT NULL  -- JSON
    ) STRICT;
INSERT INTO conversations VALUES('cnv_5baa6be8','2026-12-31T03:11:10.315965+00:00','{"id": "cnv_5baa6be8", "title": "Fix the typo, and keep tasks small.", "active_at": "2026-12-31T03:11:10.315965+00:00", "thread": {"harness": "claude", "target": "local", "id": "6ce277e1-9479-4be4-a763-a6af6f2d4072"}}');
-- Triggers and indices on  conversations
CREATE INDEX conversations_by_age ON conversations (active_at);

-- Table  desks
DROP TABLE IF EXISTS desks;
CREATE TABLE desks (
        id TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
        record TEXT NOT NULL  -- JSON: the editor's tabs and drafts
    ) STRICT;
INSERT INTO desks VALUES('ses_3569f7b5','{"tabs": [{"path": "README.md", "encoding": "utf-8", "fleeting": false}], "recent": ["README.md"], "drafts": {"README.md": {"id": "5090cc6021a1e2ef", "state": "unsaved", "writer": "window", "origin": {"version": "ea1c32fe0d862e7516b1e3a7ecb04f9e7fcd10dce4cd2d2da090b9c200d92061", "digest": "ea1c32fe0d862e7516b1e3a7ecb04f9e7fcd10dce4cd2d2da090b9c200d92061", "encoding": "utf-8", "bom": false, "newline": "\n"}, "revision": 1, "digest": "b01eefbc8433f276736a25640c5efd3bf52b0cf9aa7861b6e888f90c253dd6e6", "problem": null}}, "undos": [], "rivals": {}}');

-- Table  draft_texts
DROP TABLE IF EXISTS draft_texts;
CREATE TABLE draft_texts (
        id TEXT PRIMARY KEY,
        session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
        text BLOB NOT NULL
    ) STRICT;
INSERT INTO draft_texts VALUES('5090cc6021a1e2ef','ses_3569f7b5',X'2320556E736176656420E29C930A');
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
INSERT INTO events VALUES(1,'2026-12-31T03:10:57.507741+00:00','project.added','prj_7299ac39',NULL,NULL,'{"path": "/SANDBOX/repo"}');
INSERT INTO events VALUES(2,'2026-12-31T03:10:57.832555+00:00','base.added',NULL,NULL,NULL,'{"path": "/SANDBOX/code"}');
INSERT INTO events VALUES(3,'2026-12-31T03:10:58.167698+00:00','project.approved','prj_7299ac39',NULL,NULL,'{"commands": {"check": "true"}, "scripts": []}');
INSERT INTO events VALUES(4,'2026-12-31T03:10:58.221501+00:00','project.changed','prj_7299ac39',NULL,NULL,'{"slots": 3}');
INSERT INTO events VALUES(5,'2026-12-31T03:10:58.227382+00:00','project.changed','prj_7299ac39',NULL,NULL,'{"copy": [".env"]}');
INSERT INTO events VALUES(6,'2026-12-31T03:10:58.228695+00:00','project.changed','prj_7299ac39',NULL,NULL,'{"pinned": true}');
INSERT INTO events VALUES(7,'2026-12-31T03:10:58.480759+00:00','project.mcp_added','prj_7299ac39',NULL,NULL,'{"name": "docs"}');
INSERT INTO events VALUES(8,'2026-12-31T03:10:58.848659+00:00','session.created','prj_7299ac39','ses_3569f7b5',NULL,'{"harness": "claude", "branch": "icode/ses_3569f7b5"}');
INSERT INTO events VALUES(9,'2026-12-31T03:10:58.887486+00:00','session.started','prj_7299ac39','ses_3569f7b5',NULL,'{"incarnation": 1}');
INSERT INTO events VALUES(10,'2026-12-31T03:10:58.977243+00:00','session.activity','prj_7299ac39','ses_3569f7b5',NULL,'{"activity": "idle", "detail": ""}');
INSERT INTO events VALUES(11,'2026-12-31T03:10:58.977266+00:00','session.activity','prj_7299ac39','ses_3569f7b5',NULL,'{"activity": "working", "detail": ""}');
INSERT INTO events VALUES(12,'2026-12-31T03:10:59.014555+00:00','session.activity','prj_7299ac39','ses_3569f7b5',NULL,'{"activity": "done", "detail": "Finished: write greeting.txt Gr\u00fc\u00dfe"}');
INSERT INTO events VALUES(13,'2026-12-31T03:10:59.557457+00:00','message.sent','prj_7299ac39','ses_3569f7b5',NULL,'{"message": "msg_4f06fc4f"}');
INSERT INTO events VALUES(14,'2026-12-31T03:10:59.559323+00:00','session.activity','prj_7299ac39','ses_3569f7b5',NULL,'{"activity": "working", "detail": ""}');
INSERT INTO events VALUES(15,'2026-12-31T03:10:59.581550+00:00','message.delivered','prj_7299ac39','ses_3569f7b5',NULL,'{"message": "msg_4f06fc4f"}');
INSERT INTO events VALUES(16,'2026-12-31T03:10:59.612047+00:00','session.activity','prj_7299ac39','ses_3569f7b5',NULL,'{"activity": "done", "detail": "Finished: I have reviewed your changes. Please address this note.\n\n1. greeting.txt:1\n> Gr\u00fc\u00dfe\nSay it in English"}');
INSERT INTO events VALUES(17,'2026-12-31T03:11:00.042769+00:00','session.usage','prj_7299ac39','ses_3569f7b5',NULL,'{"harness": "claude", "input_tokens": 200, "output_tokens": 20, "cost": 0.02}');
INSERT INTO events VALUES(18,'2026-12-31T03:11:01.494541+00:00','session.asleep','prj_7299ac39','ses_3569f7b5',NULL,'{}');
INSERT INTO events VALUES(19,'2026-12-31T03:11:01.643177+00:00','task.created','prj_7299ac39',NULL,'tsk_c8ca7dff','{"origin": "person"}');
INSERT INTO events VALUES(20,'2026-12-31T03:11:01.643177+00:00','attempt.queued','prj_7299ac39',NULL,'tsk_c8ca7dff','{"attempt": "att_898d6f66", "cause": "start", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(21,'2026-12-31T03:11:01.717986+00:00','attempt.dispatching','prj_7299ac39',NULL,'tsk_c8ca7dff','{"attempt": "att_898d6f66", "cause": "start", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(22,'2026-12-31T03:11:03.202116+00:00','session.created','prj_7299ac39','ses_fc67c615','tsk_c8ca7dff','{"harness": "claude", "branch": "icode/ses_fc67c615"}');
INSERT INTO events VALUES(23,'2026-12-31T03:11:03.237428+00:00','session.started','prj_7299ac39','ses_fc67c615','tsk_c8ca7dff','{"incarnation": 1}');
INSERT INTO events VALUES(24,'2026-12-31T03:11:03.263236+00:00','attempt.running','prj_7299ac39',NULL,'tsk_c8ca7dff','{"attempt": "att_898d6f66", "cause": "start", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(25,'2026-12-31T03:11:03.373773+00:00','session.activity','prj_7299ac39','ses_fc67c615','tsk_c8ca7dff','{"activity": "idle", "detail": ""}');
INSERT INTO events VALUES(26,'2026-12-31T03:11:03.383724+00:00','session.activity','prj_7299ac39','ses_fc67c615','tsk_c8ca7dff','{"activity": "working", "detail": ""}');
INSERT INTO events VALUES(27,'2026-12-31T03:11:03.505588+00:00','session.activity','prj_7299ac39','ses_fc67c615','tsk_c8ca7dff','{"activity": "done", "detail": "Finished: write a.txt one"}');
INSERT INTO events VALUES(28,'2026-12-31T03:11:03.523258+00:00','attempt.completed','prj_7299ac39',NULL,'tsk_c8ca7dff','{"attempt": "att_898d6f66", "cause": "start", "waits_for": null, "detail": "Finished: write a.txt one"}');
INSERT INTO events VALUES(29,'2026-12-31T03:11:03.523258+00:00','task.review','prj_7299ac39',NULL,'tsk_c8ca7dff','{"summary": "Finished: write a.txt one"}');
INSERT INTO events VALUES(30,'2026-12-31T03:11:03.754824+00:00','check.passed','prj_7299ac39',NULL,'tsk_c8ca7dff','{"tree": "03c05cb5c3d8c6ae0ac643f0e5d49f2443be66e3", "detail": ""}');
INSERT INTO events VALUES(31,'2026-12-31T03:11:04.327222+00:00','task.accepted','prj_7299ac39',NULL,'tsk_c8ca7dff','{"tree": "03c05cb5c3d8c6ae0ac643f0e5d49f2443be66e3", "reason": ""}');
INSERT INTO events VALUES(32,'2026-12-31T03:11:04.395198+00:00','session.asleep','prj_7299ac39','ses_fc67c615','tsk_c8ca7dff','{}');
INSERT INTO events VALUES(33,'2026-12-31T03:11:04.520380+00:00','session.usage','prj_7299ac39','ses_fc67c615','tsk_c8ca7dff','{"harness": "claude", "input_tokens": 100, "output_tokens": 10, "cost": 0.01}');
INSERT INTO events VALUES(34,'2026-12-31T03:11:05.144080+00:00','session.created','prj_7299ac39','ses_f37891f0',NULL,'{"harness": "shell", "branch": "icode/landing-f37891f0"}');
INSERT INTO events VALUES(35,'2026-12-31T03:11:05.144080+00:00','session.exited','prj_7299ac39','ses_f37891f0',NULL,'{"exit_code": null, "stopped": false}');
INSERT INTO events VALUES(36,'2026-12-31T03:11:05.670928+00:00','task.merged','prj_7299ac39',NULL,'tsk_c8ca7dff','{"detail": "main"}');
INSERT INTO events VALUES(37,'2026-12-31T03:11:05.683434+00:00','landing.landed','prj_7299ac39',NULL,NULL,'{"landing": "lnd_c3d98864", "landed": ["tsk_c8ca7dff"], "returned": 0, "detail": ""}');
INSERT INTO events VALUES(38,'2026-12-31T03:11:06.231673+00:00','task.archived','prj_7299ac39',NULL,'tsk_c8ca7dff','{}');
INSERT INTO events VALUES(39,'2026-12-31T03:11:06.326464+00:00','task.created','prj_7299ac39',NULL,'tsk_82c636de','{"origin": "person"}');
INSERT INTO events VALUES(40,'2026-12-31T03:11:06.326464+00:00','attempt.queued','prj_7299ac39',NULL,'tsk_82c636de','{"attempt": "att_0eb950d4", "cause": "start", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(41,'2026-12-31T03:11:06.333592+00:00','attempt.dispatching','prj_7299ac39',NULL,'tsk_82c636de','{"attempt": "att_0eb950d4", "cause": "start", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(42,'2026-12-31T03:11:06.619623+00:00','session.created','prj_7299ac39','ses_2900556d','tsk_82c636de','{"harness": "claude", "branch": "icode/add-a-greeting-82c6"}');
INSERT INTO events VALUES(43,'2026-12-31T03:11:06.639432+00:00','session.started','prj_7299ac39','ses_2900556d','tsk_82c636de','{"incarnation": 1}');
INSERT INTO events VALUES(44,'2026-12-31T03:11:06.654323+00:00','attempt.running','prj_7299ac39',NULL,'tsk_82c636de','{"attempt": "att_0eb950d4", "cause": "start", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(45,'2026-12-31T03:11:06.725122+00:00','session.activity','prj_7299ac39','ses_2900556d','tsk_82c636de','{"activity": "idle", "detail": ""}');
INSERT INTO events VALUES(46,'2026-12-31T03:11:06.735966+00:00','session.activity','prj_7299ac39','ses_2900556d','tsk_82c636de','{"activity": "working", "detail": ""}');
INSERT INTO events VALUES(47,'2026-12-31T03:11:06.865675+00:00','task.planned','prj_7299ac39',NULL,'tsk_82c636de','{}');
INSERT INTO events VALUES(48,'2026-12-31T03:11:06.900692+00:00','session.activity','prj_7299ac39','ses_2900556d','tsk_82c636de','{"activity": "done", "detail": "Finished: tool set_plan {\"plan\": \"Steps\\u003b write b.txt two\\u003b end\"}; plan it\n\nThis is the planning stage of the task \"Add a greeting\". Change no file.\nThe checkout of repo is /SANDBOX/profile/worktrees/repo/ses_2900556d, on the branch icode/add-a-greeting-82c6 from main.\n\nRead the code that the task touches. Ask the person where the goal is unclear or a choice is theirs.\nThen save the plan with iCode''s set_plan tool, and end your turn. Another agent implements it, and will know nothing\nbut the task and the plan. So name the files, the steps in order, the tests that will show that it works, and what is\nout of scope. iCode''s get_plan tool gives any earlier plan."}');
INSERT INTO events VALUES(49,'2026-12-31T03:11:06.913844+00:00','attempt.completed','prj_7299ac39',NULL,'tsk_82c636de','{"attempt": "att_0eb950d4", "cause": "start", "waits_for": null, "detail": "Finished: tool set_plan {\"plan\": \"Steps\\u003b write b.txt two\\u003b end\"}; plan it\n\nThis is the planning stage of the task \"Add a greeting\". Change no file.\nThe checkout of repo is /SANDBOX/profile/worktrees/repo/ses_2900556d, on the branch icode/add-a-greeting-82c6 from main.\n\nRead the code that the task touches. Ask the person where the goal is unclear or a choice is theirs.\nThen save the plan with iCode''s set_plan tool, and end your turn. Another agent implements it, and will know nothing\nbut the task and the plan. So name the files, the steps in order, the tests that will show that it works, and what is\nout of scope. iCode''s get_plan tool gives any earlier plan."}');
INSERT INTO events VALUES(50,'2026-12-31T03:11:06.913844+00:00','attempt.queued','prj_7299ac39',NULL,'tsk_82c636de','{"attempt": "att_babd04a1", "cause": "plan", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(51,'2026-12-31T03:11:06.936518+00:00','attempt.dispatching','prj_7299ac39',NULL,'tsk_82c636de','{"attempt": "att_babd04a1", "cause": "plan", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(52,'2026-12-31T03:11:07.079514+00:00','session.exited','prj_7299ac39','ses_2900556d','tsk_82c636de','{"exit_code": 129, "stopped": true}');
INSERT INTO events VALUES(53,'2026-12-31T03:11:07.230728+00:00','session.started','prj_7299ac39','ses_2900556d','tsk_82c636de','{"incarnation": 2}');
INSERT INTO events VALUES(54,'2026-12-31T03:11:07.260007+00:00','attempt.running','prj_7299ac39',NULL,'tsk_82c636de','{"attempt": "att_babd04a1", "cause": "plan", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(55,'2026-12-31T03:11:07.306563+00:00','session.activity','prj_7299ac39','ses_2900556d','tsk_82c636de','{"activity": "idle", "detail": ""}');
INSERT INTO events VALUES(56,'2026-12-31T03:11:07.309856+00:00','session.activity','prj_7299ac39','ses_2900556d','tsk_82c636de','{"activity": "working", "detail": ""}');
INSERT INTO events VALUES(57,'2026-12-31T03:11:07.456263+00:00','session.activity','prj_7299ac39','ses_2900556d','tsk_82c636de','{"activity": "done", "detail": "Finished: tool set_plan {\"plan\": \"Steps\\u003b write b.txt two\\u003b end\"}; plan it\n\nThis is the implementing stage of the task \"Add a greeting\". Follow this plan:\n\nSteps; write b.txt two; end\n\nThe checkout of repo is /SANDBOX/profile/worktrees/repo/ses_2900556d, on the branch icode/add-a-greeting-82c6 from main.\n\nTest your work and commit it. Do not push, and open no pull request: iCode does that. When your turn ends, iCode runs\nthe project''s check and has a reviewer compare your diff with the plan, and what they find comes back to you. Where you\ndepart from the plan in a detail, say why in the commit message. If the plan is wrong, or you cannot go on without the\nperson, call set_status with blocked and your question."}');
INSERT INTO events VALUES(58,'2026-12-31T03:11:07.465843+00:00','attempt.completed','prj_7299ac39',NULL,'tsk_82c636de','{"attempt": "att_babd04a1", "cause": "plan", "waits_for": null, "detail": "Finished: tool set_plan {\"plan\": \"Steps\\u003b write b.txt two\\u003b end\"}; plan it\n\nThis is the implementing stage of the task \"Add a greeting\". Follow this plan:\n\nSteps; write b.txt two; end\n\nThe checkout of repo is /SANDBOX/profile/worktrees/repo/ses_2900556d, on the branch icode/add-a-greeting-82c6 from main.\n\nTest your work and commit it. Do not push, and open no pull request: iCode does that. When your turn ends, iCode runs\nthe project''s check and has a reviewer compare your diff with the plan, and what they find comes back to you. Where you\ndepart from the plan in a detail, say why in the commit message. If the plan is wrong, or you cannot go on without the\nperson, call set_status with blocked and your question."}');
INSERT INTO events VALUES(59,'2026-12-31T03:11:07.465843+00:00','gate.running','prj_7299ac39',NULL,'tsk_82c636de','{"gate": "review", "detail": ""}');
INSERT INTO events VALUES(60,'2026-12-31T03:11:07.971405+00:00','session.usage','prj_7299ac39','ses_2900556d','tsk_82c636de','{"harness": "claude", "input_tokens": 100, "output_tokens": 10, "cost": 0.01}');
INSERT INTO events VALUES(61,'2026-12-31T03:11:08.036196+00:00','check.passed','prj_7299ac39',NULL,'tsk_82c636de','{"tree": "1d373e8836d3e256399700a38182a3f147d6ffc4", "detail": ""}');
INSERT INTO events VALUES(62,'2026-12-31T03:11:08.292181+00:00','session.usage','prj_7299ac39','ses_2900556d','tsk_82c636de','{"harness": "claude", "input_tokens": 100, "output_tokens": 10, "cost": 0.01}');
INSERT INTO events VALUES(63,'2026-12-31T03:11:08.341538+00:00','gate.passed','prj_7299ac39',NULL,'tsk_82c636de','{"gate": "review", "detail": "Fine."}');
INSERT INTO events VALUES(64,'2026-12-31T03:11:08.341538+00:00','task.review','prj_7299ac39',NULL,'tsk_82c636de','{"summary": "Finished: tool set_plan {\"plan\": \"Steps\\u003b write b.txt two\\u003b end\"}; plan it\n\nThis is the implementing stage of the task \"Add a greeting\". Follow this plan:\n\nSteps; write b.txt two; end\n\nThe checkout of repo is /SANDBOX/profile/worktrees/repo/ses_2900556d, on the branch icode/add-a-greeting-82c6 from main.\n\nTest your work and commit it. Do not push, and open no pull request: iCode does that. When your turn ends, iCode runs\nthe project''s check and has a reviewer compare your diff with the plan, and what they find comes back to you. Where you\ndepart from the plan in a detail, say why in the commit message. If the plan is wrong, or you cannot go on without the\nperson, call set_status with blocked and your question."}');
INSERT INTO events VALUES(65,'2026-12-31T03:11:08.443858+00:00','session.exited','prj_7299ac39','ses_2900556d','tsk_82c636de','{"exit_code": 129, "stopped": true}');
INSERT INTO events VALUES(66,'2026-12-31T03:11:08.537903+00:00','task.created','prj_7299ac39',NULL,'tsk_fff6d273','{"origin": "person"}');
INSERT INTO events VALUES(67,'2026-12-31T03:11:08.537903+00:00','attempt.queued','prj_7299ac39',NULL,'tsk_fff6d273','{"attempt": "att_6c670589", "cause": "start", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(68,'2026-12-31T03:11:08.564383+00:00','attempt.dispatching','prj_7299ac39',NULL,'tsk_fff6d273','{"attempt": "att_6c670589", "cause": "start", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(69,'2026-12-31T03:11:08.599341+00:00','session.started','prj_7299ac39','ses_2900556d','tsk_82c636de','{"incarnation": 3}');
INSERT INTO events VALUES(70,'2026-12-31T03:11:08.720062+00:00','session.activity','prj_7299ac39','ses_2900556d','tsk_82c636de','{"activity": "idle", "detail": ""}');
INSERT INTO events VALUES(71,'2026-12-31T03:11:08.839513+00:00','session.created','prj_7299ac39','ses_22eaf6fe','tsk_fff6d273','{"harness": "claude", "branch": "icode/ses_22eaf6fe"}');
INSERT INTO events VALUES(72,'2026-12-31T03:11:08.856151+00:00','session.started','prj_7299ac39','ses_22eaf6fe','tsk_fff6d273','{"incarnation": 1}');
INSERT INTO events VALUES(73,'2026-12-31T03:11:08.865993+00:00','attempt.running','prj_7299ac39',NULL,'tsk_fff6d273','{"attempt": "att_6c670589", "cause": "start", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(74,'2026-12-31T03:11:08.948478+00:00','session.activity','prj_7299ac39','ses_22eaf6fe','tsk_fff6d273','{"activity": "idle", "detail": ""}');
INSERT INTO events VALUES(75,'2026-12-31T03:11:08.955214+00:00','session.activity','prj_7299ac39','ses_22eaf6fe','tsk_fff6d273','{"activity": "working", "detail": ""}');
INSERT INTO events VALUES(76,'2026-12-31T03:11:08.996479+00:00','session.usage','prj_7299ac39','ses_2900556d','tsk_82c636de','{"harness": "claude", "input_tokens": 100, "output_tokens": 10, "cost": 0.01}');
INSERT INTO events VALUES(77,'2026-12-31T03:11:09.012969+00:00','session.activity','prj_7299ac39','ses_22eaf6fe','tsk_fff6d273','{"activity": "limited", "detail": "Usage limit reached"}');
INSERT INTO events VALUES(78,'2026-12-31T03:11:09.039130+00:00','queue.limited','prj_7299ac39',NULL,NULL,'{"harness": "claude", "resets_at": null}');
INSERT INTO events VALUES(79,'2026-12-31T03:11:09.034230+00:00','attempt.waiting','prj_7299ac39',NULL,'tsk_fff6d273','{"attempt": "att_6c670589", "cause": "start", "waits_for": "limited", "detail": "Usage limit reached"}');
INSERT INTO events VALUES(80,'2026-12-31T03:11:09.559492+00:00','session.exited','prj_7299ac39','ses_22eaf6fe','tsk_fff6d273','{"exit_code": 129, "stopped": true}');
INSERT INTO events VALUES(81,'2026-12-31T03:11:09.598995+00:00','attempt.cancelled','prj_7299ac39',NULL,'tsk_fff6d273','{"attempt": "att_6c670589", "cause": "start", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(82,'2026-12-31T03:11:09.598995+00:00','task.cancelled','prj_7299ac39',NULL,'tsk_fff6d273','{}');
INSERT INTO events VALUES(83,'2026-12-31T03:11:10.026225+00:00','session.usage','prj_7299ac39','ses_22eaf6fe','tsk_fff6d273','{"harness": "claude", "input_tokens": 100, "output_tokens": 10, "cost": 0.01}');
INSERT INTO events VALUES(84,'2026-12-31T03:11:10.043015+00:00','task.archived','prj_7299ac39',NULL,'tsk_fff6d273','{}');
INSERT INTO events VALUES(85,'2026-12-31T03:11:10.271629+00:00','queue.paused',NULL,NULL,NULL,'{}');
INSERT INTO events VALUES(86,'2026-12-31T03:11:10.303435+00:00','task.created','prj_7299ac39',NULL,'tsk_9ed3ebcc','{"origin": "person"}');
INSERT INTO events VALUES(87,'2026-12-31T03:11:10.514464+00:00','task.created','prj_7299ac39',NULL,'tsk_c5e92a7c','{"origin": "mira"}');
INSERT INTO events VALUES(88,'2026-12-31T03:11:10.514464+00:00','attempt.queued','prj_7299ac39',NULL,'tsk_c5e92a7c','{"attempt": "att_ef812f48", "cause": "start", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(89,'2026-12-31T03:11:10.531539+00:00','mira.action',NULL,NULL,'tsk_c5e92a7c','{"turn": "trn_1d426ab2", "action": "create_task", "status": "done", "asked": "Create a task in repo", "detail": "\u201cFix a typo\u201d is queued. It started by itself, as it is small and names nothing protected: 1 of 3 today in its project, and 1 of 10 in all."}');
INSERT INTO events VALUES(90,'2026-12-31T03:11:10.533826+00:00','mira.action',NULL,NULL,NULL,'{"turn": "trn_1d426ab2", "action": "remember", "status": "done", "asked": "Remember a preference", "detail": "Remembered: Keep tasks small"}');
INSERT INTO events VALUES(91,'2026-12-31T03:11:10.720980+00:00','schedule.created','prj_7299ac39',NULL,NULL,'{"schedule": "sch_015265ec"}');
INSERT INTO events VALUES(92,'2026-12-31T03:11:10.923262+00:00','task.created','prj_7299ac39',NULL,'tsk_358a23f4','{"origin": "schedule"}');
INSERT INTO events VALUES(93,'2026-12-31T03:11:10.923262+00:00','attempt.queued','prj_7299ac39',NULL,'tsk_358a23f4','{"attempt": "att_1988bcc6", "cause": "start", "waits_for": null, "detail": ""}');
INSERT INTO events VALUES(94,'2026-12-31T03:11:10.932328+00:00','schedule.queued','prj_7299ac39',NULL,'tsk_358a23f4','{"schedule": "sch_015265ec", "title": "Update the pins", "trigger": "person", "detail": ""}');
INSERT INTO events VALUES(95,'2026-12-31T03:11:11.301214+00:00','schedule.paused','prj_7299ac39',NULL,NULL,'{"schedule": "sch_015265ec"}');
INSERT INTO events VALUES(96,'2026-12-31T03:11:11.723569+00:00','session.exited','prj_7299ac39','ses_2900556d','tsk_82c636de','{"exit_code": 129, "stopped": true}');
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
INSERT INTO landings VALUES('lnd_c3d98864',0,NULL,'{"id": "lnd_c3d98864", "method": "squash", "cars": [{"id": "tsk_c8ca7dff", "session": "ses_fc67c615", "task": "tsk_c8ca7dff", "project": "prj_7299ac39", "title": "write a.txt one", "branch": "icode/ses_fc67c615", "onto": "main", "uncommitted": 1, "commit": "856d60c735aecfaa5dd96b75c5339e9010852339", "returned": "", "conflicts": false, "retry": false, "earlier": null}], "created_at": "2026-12-31T03:11:04.725252+00:00", "state": "landed", "detail": "", "scratch": null, "moves": [{"project": "prj_7299ac39", "branch": "main", "before": "434f1ce0271dae4b21bc5783898697c057fa4296", "after": "f087470c9b2df2c53fab0b8702cc17fc7146ff84", "checked": true}], "landed": ["tsk_c8ca7dff"], "returned": []}');
-- Triggers and indices on  landings
CREATE INDEX landings_under_way ON landings (under_way);

-- Table  limits
DROP TABLE IF EXISTS limits;
CREATE TABLE limits (
        id TEXT PRIMARY KEY,  -- the harness
        record TEXT NOT NULL  -- JSON
    ) STRICT;
INSERT INTO limits VALUES('claude','{"harness": "claude", "project": "prj_7299ac39", "task": "tsk_fff6d273", "message": "Usage limit reached", "since": "2026-12-31T03:11:09.034230+00:00", "resets_at": null, "resuming_at": null}');

-- Table  mcp_servers
DROP TABLE IF EXISTS mcp_servers;
CREATE TABLE mcp_servers (
        project TEXT NOT NULL REFERENCES projects,
        name TEXT NOT NULL,
        server TEXT NOT NULL,  -- JSON
        PRIMARY KEY (project, name)
    ) STRICT;
INSERT INTO mcp_servers VALUES('prj_7299ac39','docs','{"command": [], "url": "http://localhost:1/mcp", "env": {}, "headers": {"X-Team": "shop"}}');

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
INSERT INTO messages VALUES('msg_4f06fc4f','ses_3569f7b5','person','I have reviewed your changes. Please address this note.

1. greeting.txt:1
> Grüße
Say it in English','delivered','',0,'2026-12-31T03:10:59.557457+00:00','2026-12-31T03:10:59.552914+00:00');
-- Triggers and indices on  messages
CREATE INDEX messages_by_session ON messages (session, created_at);
CREATE INDEX open_messages ON messages (session) WHERE open;

-- Table  mira
DROP TABLE IF EXISTS mira;
CREATE TABLE mira (
        id INTEGER PRIMARY KEY CHECK (id = 1),
        watermark INTEGER NOT NULL  -- the last notification that she has heard of
    ) STRICT;
INSERT INTO mira VALUES(1,4);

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
INSERT INTO mira_turns VALUES('trn_1d426ab2','cnv_5baa6be8',0,1,1,'{"id": "trn_1d426ab2", "conversation": "cnv_5baa6be8", "text": "Fix the typo, and keep tasks small.", "at": "2026-12-31T03:11:10.315965+00:00", "status": "answered", "reply": "On it.", "actions": [{"type": "create_task", "summary": "Create a task in repo", "status": "done", "result": "\u201cFix a typo\u201d is queued. It started by itself, as it is small and names nothing protected: 1 of 3 today in its project, and 1 of 10 in all.", "address": "/tasks/tsk_c5e92a7c", "task": "tsk_c5e92a7c", "writes": true}, {"type": "remember", "summary": "Remember a preference", "status": "done", "result": "Remembered: Keep tasks small", "address": "/settings", "task": null, "writes": true}], "error": null, "needs": [], "seam": null, "harness": "claude"}');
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
INSERT INTO note_batches VALUES(1,'ses_3569f7b5','I have reviewed your changes. Please address this note.

1. greeting.txt:1
> Grüße
Say it in English','2026-12-31T03:10:59.552450+00:00',1);
-- Triggers and indices on  note_batches
CREATE INDEX batches_by_session ON note_batches (session);

-- Table  notes
DROP TABLE IF EXISTS notes;
CREATE TABLE notes (
        id TEXT PRIMARY KEY,
        session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
        record TEXT NOT NULL  -- JSON
    ) STRICT;
INSERT INTO notes VALUES('note_559197dd','ses_3569f7b5','{"id": "note_559197dd", "session": "ses_3569f7b5", "anchor": {"path": "greeting.txt", "side": "after", "first": 1, "quote": "Gr\u00fc\u00dfe", "lines": ["fbd37071"], "above": [], "below": [], "rival": -1, "twins": 1, "twin": 0}, "text": "Say it in English", "created_at": "2026-12-31T03:10:59.349980+00:00", "batch": 1, "removed": false}');
INSERT INTO notes VALUES('note_bb555548','ses_3569f7b5','{"id": "note_bb555548", "session": "ses_3569f7b5", "anchor": {"path": "greeting.txt", "side": "after", "first": 1, "quote": "Gr\u00fc\u00dfe", "lines": ["fbd37071"], "above": [], "below": [], "rival": -1, "twins": 1, "twin": 0}, "text": "Still a draft", "created_at": "2026-12-31T03:11:00.230445+00:00", "batch": null, "removed": false}');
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
INSERT INTO notifications VALUES(1,'event 12','done','prj_7299ac39','ses_3569f7b5',NULL,'write greeting.txt Grüße','Finished: write greeting.txt Grüße','/sessions/ses_3569f7b5','2026-12-31T03:10:59.014555+00:00',1);
INSERT INTO notifications VALUES(2,'event 16','done','prj_7299ac39','ses_3569f7b5',NULL,'write greeting.txt Grüße','Finished: I have reviewed your changes. Please address this note. 1. greeting.txt:1 > Grüße Say it in English','/sessions/ses_3569f7b5','2026-12-31T03:10:59.612047+00:00',0);
INSERT INTO notifications VALUES(3,'event 29','review','prj_7299ac39',NULL,'tsk_c8ca7dff','write a.txt one','Finished: write a.txt one','/tasks/tsk_c8ca7dff','2026-12-31T03:11:03.523258+00:00',1);
INSERT INTO notifications VALUES(4,'event 64','review','prj_7299ac39',NULL,'tsk_82c636de','Add a greeting','Finished: tool set_plan {"plan": "Steps\u003b write b.txt two\u003b end"}; plan it This is the implementing stage of the task "Add a greeting". Follow this plan: Steps; write b.txt two; end The checkout of repo is /SANDBOX/profile/worktrees/repo/ses_2900556d, on the branch icode/add…','/tasks/tsk_82c636de','2026-12-31T03:11:08.341538+00:00',0);
INSERT INTO notifications VALUES(5,'limited claude 2026-12-31T03:11:09.034230+00:00','limited','prj_7299ac39',NULL,NULL,'Claude Code has reached a limit','Usage limit reached','/tasks','2026-12-31T03:11:09.034230+00:00',0);

-- Table  notifier
DROP TABLE IF EXISTS notifier;
CREATE TABLE notifier (
        id INTEGER PRIMARY KEY CHECK (id = 1),
        watermark INTEGER NOT NULL,  -- the last event that it has read
        banners TEXT NOT NULL        -- JSON: when the desktop was told lately
    ) STRICT;
INSERT INTO notifier VALUES(1,94,'["2026-12-31T03:11:00.508272+00:00", "2026-12-31T03:11:01.727573+00:00", "2026-12-31T03:11:09.929145+00:00", "2026-12-31T03:11:10.949888+00:00"]');

-- Table  preferences
DROP TABLE IF EXISTS preferences;
CREATE TABLE preferences (id TEXT PRIMARY KEY, text TEXT NOT NULL) STRICT;
INSERT INTO preferences VALUES('prf_885f2f02','Keep tasks small');

-- Table  profile
DROP TABLE IF EXISTS profile;
CREATE TABLE profile (id INTEGER PRIMARY KEY CHECK (id = 1), token TEXT NOT NULL) STRICT;
INSERT INTO profile VALUES(1,'018E1FA5939CCD29996E0A2E4FA4F51A');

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
INSERT INTO projects VALUES('prj_7299ac39','repo','/SANDBOX/repo','local',1,0,0,3,'{"copy": [".env"]}','{"commands": {"check": "true"}, "scripts": []}','2026-12-31T03:10:57.506509+00:00',0,NULL);
INSERT INTO projects VALUES('prj_d41035b0','unmanaged','/SANDBOX/code/unmanaged','local',0,0,1,NULL,'{}','{}','2026-12-31T03:10:57.832675+00:00',1,'/SANDBOX/code');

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
INSERT INTO schedule_runs VALUES('sch_015265ec',NULL,'{"due": "2026-12-31T03:11:10.924164+00:00", "at": "2026-12-31T03:11:10.924164+00:00", "trigger": "person", "result": "queued", "task": "tsk_358a23f4", "note": ""}');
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
INSERT INTO schedules VALUES('sch_015265ec','prj_7299ac39',0,'{"id": "sch_015265ec", "task": {"project": "prj_7299ac39", "instruction": "Update the pins", "title": "Update the pins", "harness": "claude", "model": null, "base": null, "workflow": "quick", "backlog": false, "rivals": [], "after": [], "also": [], "branch": null, "publish": true, "issue": null, "pull": null, "quick_start": false}, "timing": {"cadence": {"repeat": "weekly", "at": "09:00", "day": "monday", "hours": null}, "zone": "UTC", "start": "2026-12-31T03:11:10+00:00"}, "overlap": "queue", "since": "2026-12-31T03:11:10.710561+00:00", "created_at": "2026-12-31T03:11:10.710561+00:00", "paused": true, "removed": false}');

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
INSERT INTO sessions VALUES('ses_3569f7b5','prj_7299ac39','chk_1f28c55c','write greeting.txt Grüße','claude',NULL,'asleep','{"incarnation": 1, "prompt": "write greeting.txt Gr\u00fc\u00dfe", "launch": 0, "launches": 3, "hooked": true, "warm_up": 0.0, "token_hash": "0e8e77a4a3890cd1be845a35a7e1e95151eb17ea5e7eea602dd0ad76af72a822", "bypass_permissions": false, "pid": null, "started_at": 1798686658.24, "position": 14, "touched": true, "stalled": null, "draft": {"length": 0, "edited": false, "submitted": false, "escaped": false}, "told_blindly": false, "resumes": false, "home": {"CLAUDE_CONFIG_DIR": null}, "stopped": true, "sleeping": true, "interrupted": false, "exit_code": 129, "notice": null}','{"phase": "done", "dialogs": {}, "question": null, "tool": null, "used_tool": false, "outcome": "Finished: I have reviewed your changes. Please address this note.\n\n1. greeting.txt:1\n> Gr\u00fc\u00dfe\nSay it in English", "limited": false, "resets_at": null, "refused": false, "unread": true, "conversation": "e927a79a-195f-4bf1-960f-de5df19c8734", "spoken": true, "background": 0, "turn": "94c5f362-b24a-402a-bc49-ab5390a7d85c", "turn_ended": true, "past_turns": ["9bff122c-86bc-461e-8630-9b06f212efb0"], "sends_status": true, "latest_hook": 634.9892260659418}','{"side": null, "turn": {"number": 3, "began": 3, "ending": {"turn": 3, "outcome": "done", "text": "Finished: I have reviewed your changes. Please address this note.\n\n1. greeting.txt:1\n> Gr\u00fc\u00dfe\nSay it in English", "at": "2026-12-31T03:10:59.612047+00:00", "resets_at": null, "followed": false}, "prompt": "", "under_way": false, "prompts": 0, "aside": false, "due": null, "due_prompt": "", "saved": 3, "problem": null, "half_rewound": ""}, "remarks": [], "setup_failure": "", "setup_skipped": false, "removing": false, "discarded": false, "kept_until": null, "job": null, "meter": {"counted": {"e927a79a-195f-4bf1-960f-de5df19c8734": {"input_tokens": 200, "output_tokens": 20, "cost": 0.02}}, "owed": {}}}','2026-12-31T03:11:01.494541+00:00','2026-12-31T03:10:58.887379+00:00','2026-12-31T03:10:58.658354+00:00');
INSERT INTO sessions VALUES('ses_fc67c615','prj_7299ac39','chk_9e7d91dd','write a.txt one','claude',NULL,'asleep','{"incarnation": 1, "prompt": "write a.txt one", "launch": 0, "launches": 3, "hooked": true, "warm_up": 0.0, "token_hash": "cfed85df2e13784df25fbbdf2349085d15518173707b907b11d6b388b18d715f", "bypass_permissions": false, "pid": null, "started_at": 1798686662.61, "position": 9, "touched": false, "stalled": null, "draft": {"length": 0, "edited": false, "submitted": false, "escaped": false}, "told_blindly": false, "resumes": false, "home": {"CLAUDE_CONFIG_DIR": null}, "stopped": true, "sleeping": true, "interrupted": false, "exit_code": 129, "notice": null}','{"phase": "done", "dialogs": {}, "question": null, "tool": null, "used_tool": true, "outcome": "Finished: write a.txt one", "limited": false, "resets_at": null, "refused": false, "unread": false, "conversation": "a74f3d82-b982-4d72-a2ea-353fee2efda5", "spoken": true, "background": 0, "turn": "9b0f6f7c-aa28-4b47-941b-b8cadb9fe630", "turn_ended": true, "past_turns": [], "sends_status": true, "latest_hook": 638.8843994686802}','{"side": null, "turn": {"number": 2, "began": 2, "ending": {"turn": 2, "outcome": "done", "text": "Finished: write a.txt one", "at": "2026-12-31T03:11:03.505588+00:00", "resets_at": null, "followed": false}, "prompt": "", "under_way": false, "prompts": 0, "aside": false, "due": null, "due_prompt": "", "saved": 2, "problem": null, "half_rewound": ""}, "remarks": [], "setup_failure": "", "setup_skipped": false, "removing": false, "discarded": false, "kept_until": null, "job": {"role": "agent", "task": "tsk_c8ca7dff", "ticket": "att_898d6f66/0", "shelved": true, "unlanded": false, "briefing": "", "reminder": "", "read_only": false, "also": []}, "meter": {"counted": {"a74f3d82-b982-4d72-a2ea-353fee2efda5": {"input_tokens": 100, "output_tokens": 10, "cost": 0.01}}, "owed": {}}}','2026-12-31T03:11:04.395198+00:00','2026-12-31T03:11:03.237329+00:00','2026-12-31T03:11:01.774824+00:00');
INSERT INTO sessions VALUES('trm_6325ca1f','prj_7299ac39','chk_9e7d91dd','Check','shell',NULL,'exited','{"incarnation": 1, "prompt": null, "launch": 0, "launches": 1, "hooked": false, "warm_up": 0.0, "token_hash": "ecab57f837e2a1b6f3b37fa78bd8b4256f706ece9b8d189d6fd3ee3fe0b8548e", "bypass_permissions": false, "pid": null, "started_at": 1798686663.07, "position": 1, "touched": false, "stalled": null, "draft": {"length": 0, "edited": false, "submitted": false, "escaped": false}, "told_blindly": false, "resumes": false, "home": {}, "stopped": false, "sleeping": false, "interrupted": false, "exit_code": 0, "notice": null}','{"phase": "unknown", "dialogs": {}, "question": null, "tool": null, "used_tool": false, "outcome": "", "limited": false, "resets_at": null, "refused": false, "unread": false, "conversation": null, "spoken": false, "background": 0, "turn": null, "turn_ended": false, "past_turns": [], "sends_status": false, "latest_hook": null}','{"side": {"parent": "ses_fc67c615", "kind": "check", "lines": ["true"]}, "turn": {"number": 0, "began": 0, "ending": null, "prompt": "", "under_way": false, "prompts": null, "aside": false, "due": null, "due_prompt": "", "saved": 0, "problem": null, "half_rewound": ""}, "remarks": [], "setup_failure": "", "setup_skipped": false, "removing": false, "discarded": false, "kept_until": null, "job": null, "meter": {"counted": {}, "owed": {}}}','2026-12-31T03:11:03.709673+00:00','2026-12-31T03:11:03.693725+00:00','2026-12-31T03:11:03.676048+00:00');
INSERT INTO sessions VALUES('ses_2900556d','prj_7299ac39','chk_17b9e44f','Add a greeting','claude',NULL,'exited','{"incarnation": 3, "prompt": null, "launch": 0, "launches": 3, "hooked": true, "warm_up": 0.0, "token_hash": "8dc669b2a17e789548b319debba9983f751b92530b073cd90d5d788765b28d82", "bypass_permissions": false, "pid": null, "started_at": 1798686667.97, "position": 3, "touched": false, "stalled": null, "draft": {"length": 0, "edited": false, "submitted": false, "escaped": false}, "told_blindly": false, "resumes": false, "home": {"CLAUDE_CONFIG_DIR": null}, "stopped": true, "sleeping": false, "interrupted": true, "exit_code": 129, "notice": null}','{"phase": "unknown", "dialogs": {}, "question": null, "tool": null, "used_tool": false, "outcome": "", "limited": false, "resets_at": null, "refused": false, "unread": false, "conversation": "030dff3b-70ee-41f3-b9a0-106bdf5fe8dd", "spoken": false, "background": 0, "turn": null, "turn_ended": false, "past_turns": [], "sends_status": true, "latest_hook": 644.1011125371132}','{"side": null, "turn": {"number": 5, "began": 5, "ending": {"turn": 5, "outcome": "done", "text": "Finished: tool set_plan {\"plan\": \"Steps\\u003b write b.txt two\\u003b end\"}; plan it\n\nThis is the implementing stage of the task \"Add a greeting\". Follow this plan:\n\nSteps; write b.txt two; end\n\nThe checkout of repo is /SANDBOX/profile/worktrees/repo/ses_2900556d, on the branch icode/add-a-greeting-82c6 from main.\n\nTest your work and commit it. Do not push, and open no pull request: iCode does that. When your turn ends, iCode runs\nthe project''s check and has a reviewer compare your diff with the plan, and what they find comes back to you. Where you\ndepart from the plan in a detail, say why in the commit message. If the plan is wrong, or you cannot go on without the\nperson, call set_status with blocked and your question.", "at": "2026-12-31T03:11:07.456263+00:00", "resets_at": null, "followed": false}, "prompt": "", "under_way": false, "prompts": 0, "aside": false, "due": null, "due_prompt": "", "saved": 3, "problem": null, "half_rewound": ""}, "remarks": [], "setup_failure": "", "setup_skipped": false, "removing": false, "discarded": false, "kept_until": null, "job": {"role": "agent", "task": "tsk_82c636de", "ticket": "att_babd04a1/0", "shelved": false, "unlanded": false, "briefing": "This is the review stage of the task \"Add a greeting\". It is implemented, and the person is now reviewing it.\nThe checkout of repo is /SANDBOX/profile/worktrees/repo/ses_2900556d, on the branch icode/add-a-greeting-82c6 from main.\n\nAnswer their questions about the change, and make the changes that they ask for, and no others. Commit what you change.\nDo not push or merge. iCode''s get_plan tool gives the plan, and get_context the task.\n\nThe reviewer approved the work, and said:\n\nFine.", "reminder": "This task is in review: change only what you are asked to, commit it, and do not push or merge.", "read_only": false, "also": []}, "meter": {"counted": {"48d5f562-4520-4697-9839-8f7afce746ee": {"input_tokens": 100, "output_tokens": 10, "cost": 0.01}, "a0494c3e-80a0-4503-b57a-fcfb050d32de": {"input_tokens": 100, "output_tokens": 10, "cost": 0.01}}, "owed": {}}}','2026-12-31T03:11:11.723569+00:00','2026-12-31T03:11:08.599234+00:00','2026-12-31T03:11:06.378315+00:00');
INSERT INTO sessions VALUES('trm_cb38c6ca','prj_7299ac39','chk_17b9e44f','Check','shell',NULL,'exited','{"incarnation": 1, "prompt": null, "launch": 0, "launches": 1, "hooked": false, "warm_up": 0.0, "token_hash": "49f071f9ab8474f3a2437e255f61d883044c5345658e7652b39fce237f6d6ee3", "bypass_permissions": false, "pid": null, "started_at": 1798686667.32, "position": 1, "touched": false, "stalled": null, "draft": {"length": 0, "edited": false, "submitted": false, "escaped": false}, "told_blindly": false, "resumes": false, "home": {}, "stopped": false, "sleeping": false, "interrupted": false, "exit_code": 0, "notice": null}','{"phase": "unknown", "dialogs": {}, "question": null, "tool": null, "used_tool": false, "outcome": "", "limited": false, "resets_at": null, "refused": false, "unread": false, "conversation": null, "spoken": false, "background": 0, "turn": null, "turn_ended": false, "past_turns": [], "sends_status": false, "latest_hook": null}','{"side": {"parent": "ses_2900556d", "kind": "check", "lines": ["true"]}, "turn": {"number": 0, "began": 0, "ending": null, "prompt": "", "under_way": false, "prompts": null, "aside": false, "due": null, "due_prompt": "", "saved": 0, "problem": null, "half_rewound": ""}, "remarks": [], "setup_failure": "", "setup_skipped": false, "removing": false, "discarded": false, "kept_until": null, "job": null, "meter": {"counted": {}, "owed": {}}}','2026-12-31T03:11:07.959049+00:00','2026-12-31T03:11:07.956292+00:00','2026-12-31T03:11:07.903620+00:00');
INSERT INTO sessions VALUES('ses_22eaf6fe','prj_7299ac39','chk_f7e5a61c','limit 0','claude',NULL,'exited','{"incarnation": 1, "prompt": "limit 0", "launch": 0, "launches": 3, "hooked": true, "warm_up": 0.0, "token_hash": "2a106bd23f241076afe129278ac9f3e3241e60aaa1ac8202b653edf55a93af03", "bypass_permissions": false, "pid": null, "started_at": 1798686668.22, "position": 7, "touched": false, "stalled": null, "draft": {"length": 0, "edited": false, "submitted": false, "escaped": false}, "told_blindly": false, "resumes": false, "home": {"CLAUDE_CONFIG_DIR": null}, "stopped": true, "sleeping": false, "interrupted": false, "exit_code": 129, "notice": null}','{"phase": "unknown", "dialogs": {}, "question": null, "tool": null, "used_tool": false, "outcome": "Usage limit reached", "limited": true, "resets_at": null, "refused": false, "unread": false, "conversation": "bb44c96e-72f4-425d-af93-2e370f27e50b", "spoken": true, "background": 0, "turn": "084c919b-e2f9-4439-95c4-9fa18595a69d", "turn_ended": true, "past_turns": [], "sends_status": true, "latest_hook": 644.3940193278254}','{"side": null, "turn": {"number": 2, "began": 2, "ending": {"turn": 2, "outcome": "limited", "text": "Usage limit reached", "at": "2026-12-31T03:11:09.012969+00:00", "resets_at": null, "followed": false}, "prompt": "", "under_way": false, "prompts": 0, "aside": false, "due": null, "due_prompt": "", "saved": 2, "problem": null, "half_rewound": ""}, "remarks": [], "setup_failure": "", "setup_skipped": false, "removing": false, "discarded": false, "kept_until": null, "job": {"role": "agent", "task": "tsk_fff6d273", "ticket": "att_6c670589/0", "shelved": true, "unlanded": false, "briefing": "", "reminder": "", "read_only": false, "also": []}, "meter": {"counted": {"bb44c96e-72f4-425d-af93-2e370f27e50b": {"input_tokens": 100, "output_tokens": 10, "cost": 0.01}}, "owed": {}}}','2026-12-31T03:11:09.559492+00:00','2026-12-31T03:11:08.856054+00:00','2026-12-31T03:11:08.608272+00:00');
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
INSERT INTO task_links VALUES('watch','ses_2900556d','tsk_82c636de');
INSERT INTO task_links VALUES('after','tsk_82c636de','tsk_9ed3ebcc');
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
INSERT INTO tasks VALUES('tsk_c8ca7dff','prj_7299ac39',NULL,NULL,'claude','archived',6,NULL,0,0,'2026-12-31T03:11:05.670928+00:00','2026-12-31T03:11:05.670928+00:00',NULL,NULL,'tsk_c8ca7dff
write a.txt one
write a.txt one
finished: write a.txt one','{"id": "tsk_c8ca7dff", "project": "prj_7299ac39", "title": "write a.txt one", "instruction": "write a.txt one", "origin": "person", "source": null, "harness": "claude", "model": null, "base": null, "workflow": "quick", "since": "2026-12-31T03:11:05.670928+00:00", "filed_at": "2026-12-31T03:11:05.670928+00:00", "created_at": "2026-12-31T03:11:01.643177+00:00", "stage": "done", "outcome": "merged", "proposed": false, "archived": true, "attempts": [{"id": "att_898d6f66", "cause": "start", "harness": "claude", "model": null, "prompt": "", "created_at": "2026-12-31T03:11:01.643177+00:00", "status": "completed", "session": "ses_fc67c615", "resumed": 0, "waits_for": null, "note": "", "resets_at": null, "met_limit": false, "block": null, "stopping": false, "failed_setup": false, "summary": "Finished: write a.txt one", "turn": 2, "started_at": "2026-12-31T03:11:01.717986+00:00", "ended_at": "2026-12-31T03:11:03.523258+00:00", "sender": "person", "lane": 0, "companions": [], "back_to": null}], "checkouts": ["ses_fc67c615"], "plan": null, "doing": "", "delete_request": null, "judgment": {"verdict": "accepted", "tree": "03c05cb5c3d8c6ae0ac643f0e5d49f2443be66e3", "reason": "", "at": "2026-12-31T03:11:04.327222+00:00", "stale": false}, "unlanded": false, "dispatch": null, "recommendation": null, "entrants": [], "after": [], "awaits": [], "follows": null, "also": [], "branch": null, "publish": true, "plan_state": "open", "evidence": [{"id": "evd_a2a62215", "session": "ses_fc67c615", "at": "2026-12-31T03:11:03.754414+00:00", "state": "passed", "tree": "03c05cb5c3d8c6ae0ac643f0e5d49f2443be66e3", "terminal": "trm_6325ca1f", "deadline": "2026-12-31T03:41:03.670727+00:00", "detail": "", "stale": false}], "gate": null, "before_rebase": {}, "resumes_in": null, "verdict": null, "reworks": {}, "pulls": [], "remote": null, "issue": null, "reviewing": null, "newer_head": null, "requested": false, "draft": null, "landing": null, "returned": "", "bases": {"prj_7299ac39": "main"}, "merged": {"prj_7299ac39": "main"}}','done',0);
INSERT INTO tasks VALUES('tsk_82c636de','prj_7299ac39',NULL,NULL,'claude','open',0,NULL,0,0,'2026-12-31T03:11:08.341538+00:00','2026-12-31T03:11:06.326464+00:00','{"kind": "review", "project": "prj_7299ac39", "session": "ses_2900556d", "task": "tsk_82c636de", "title": "Add a greeting", "summary": "Finished: tool set_plan {\"plan\": \"Steps\\u003b write b.txt two\\u003b end\"}; plan it\n\nThis is the implementing stage of the task \"Add a greeting\". Follow this plan:\n\nSteps; write b.txt two; end\n\nThe checkout of repo is /SANDBOX/profile/worktrees/repo/ses_2900556d, on the branch icode/add-a-greeting-82c6 from main.\n\nTest your work and commit it. Do not push, and open no pull request: iCode does that. When your turn ends, iCode runs\nthe project''s check and has a reviewer compare your diff with the plan, and what they find comes back to you. Where you\ndepart from the plan in a detail, say why in the commit message. If the plan is wrong, or you cannot go on without the\nperson, call set_status with blocked and your question.", "since": "2026-12-31T03:11:08.341538+00:00", "harness": null}',3,'tsk_82c636de
add a greeting
tool set_plan {"plan": "steps\u003b write b.txt two\u003b end"}; plan it
finished: tool set_plan {"plan": "steps\u003b write b.txt two\u003b end"}; plan it

this is the implementing stage of the task "add a greeting". follow this plan:

steps; write b.txt two; end

the checkout of repo is /SANDBOX/profile/worktrees/repo/ses_2900556d, on the branch icode/add-a-greeting-82c6 from main.

test your work and commit it. do not push, and open no pull request: icode does that. when your turn ends, icode runs
the project''s check and has a reviewer compare your diff with the plan, and what they find comes back to you. where you
depart from the plan in a detail, say why in the commit message. if the plan is wrong, or you cannot go on without the
person, call set_status with blocked and your question.','{"id": "tsk_82c636de", "project": "prj_7299ac39", "title": "Add a greeting", "instruction": "tool set_plan {\"plan\": \"Steps\\u003b write b.txt two\\u003b end\"}; plan it", "origin": "person", "source": null, "harness": "claude", "model": null, "base": null, "workflow": "planned", "since": "2026-12-31T03:11:08.341538+00:00", "filed_at": "2026-12-31T03:11:06.326464+00:00", "created_at": "2026-12-31T03:11:06.326464+00:00", "stage": "review", "outcome": null, "proposed": false, "archived": false, "attempts": [{"id": "att_0eb950d4", "cause": "start", "harness": "claude", "model": null, "prompt": "", "created_at": "2026-12-31T03:11:06.326464+00:00", "status": "completed", "session": "ses_2900556d", "resumed": 0, "waits_for": null, "note": "", "resets_at": null, "met_limit": false, "block": null, "stopping": false, "failed_setup": false, "summary": "Finished: tool set_plan {\"plan\": \"Steps\\u003b write b.txt two\\u003b end\"}; plan it\n\nThis is the planning stage of the task \"Add a greeting\". Change no file.\nThe checkout of repo is /SANDBOX/profile/worktrees/repo/ses_2900556d, on the branch icode/add-a-greeting-82c6 from main.\n\nRead the code that the task touches. Ask the person where the goal is unclear or a choice is theirs.\nThen save the plan with iCode''s set_plan tool, and end your turn. Another agent implements it, and will know nothing\nbut the task and the plan. So name the files, the steps in order, the tests that will show that it works, and what is\nout of scope. iCode''s get_plan tool gives any earlier plan.", "turn": 2, "started_at": "2026-12-31T03:11:06.333592+00:00", "ended_at": "2026-12-31T03:11:06.913844+00:00", "sender": "person", "lane": 0, "companions": [], "back_to": null}, {"id": "att_babd04a1", "cause": "plan", "harness": "claude", "model": null, "prompt": "", "created_at": "2026-12-31T03:11:06.913844+00:00", "status": "completed", "session": "ses_2900556d", "resumed": 0, "waits_for": null, "note": "", "resets_at": null, "met_limit": false, "block": null, "stopping": false, "failed_setup": false, "summary": "Finished: tool set_plan {\"plan\": \"Steps\\u003b write b.txt two\\u003b end\"}; plan it\n\nThis is the implementing stage of the task \"Add a greeting\". Follow this plan:\n\nSteps; write b.txt two; end\n\nThe checkout of repo is /SANDBOX/profile/worktrees/repo/ses_2900556d, on the branch icode/add-a-greeting-82c6 from main.\n\nTest your work and commit it. Do not push, and open no pull request: iCode does that. When your turn ends, iCode runs\nthe project''s check and has a reviewer compare your diff with the plan, and what they find comes back to you. Where you\ndepart from the plan in a detail, say why in the commit message. If the plan is wrong, or you cannot go on without the\nperson, call set_status with blocked and your question.", "turn": 5, "started_at": "2026-12-31T03:11:06.936518+00:00", "ended_at": "2026-12-31T03:11:07.465843+00:00", "sender": "person", "lane": 0, "companions": [], "back_to": null}], "checkouts": ["ses_2900556d"], "plan": "Steps; write b.txt two; end", "doing": "", "delete_request": null, "judgment": null, "unlanded": false, "dispatch": null, "recommendation": null, "entrants": [], "after": [], "awaits": [], "follows": null, "also": [], "branch": null, "publish": false, "plan_state": "settled", "evidence": [{"id": "evd_482848a1", "session": "ses_2900556d", "at": "2026-12-31T03:11:08.035784+00:00", "state": "passed", "tree": "1d373e8836d3e256399700a38182a3f147d6ffc4", "terminal": "trm_cb38c6ca", "deadline": "2026-12-31T03:41:07.893552+00:00", "detail": "", "stale": false}], "gate": {"id": "gat_c0f61956", "kind": "review", "at": "2026-12-31T03:11:08.341538+00:00", "status": "passed", "step": "review", "detail": "Fine.", "conflicted": false}, "before_rebase": {}, "resumes_in": null, "verdict": {"approved": true, "summary": "Fine.", "findings": [], "commits": {"prj_7299ac39": "2277f75de6c8525760be8da469421aff794d97f2"}}, "reworks": {"gate": 0}, "pulls": [], "remote": null, "issue": null, "reviewing": null, "newer_head": null, "requested": false, "draft": null, "landing": null, "returned": "", "bases": {}, "merged": {}}','review',0);
INSERT INTO tasks VALUES('tsk_fff6d273','prj_7299ac39',NULL,NULL,'claude','archived',6,NULL,0,0,'2026-12-31T03:11:09.598995+00:00','2026-12-31T03:11:09.598995+00:00',NULL,NULL,'tsk_fff6d273
limit 0
limit 0
','{"id": "tsk_fff6d273", "project": "prj_7299ac39", "title": "limit 0", "instruction": "limit 0", "origin": "person", "source": null, "harness": "claude", "model": null, "base": null, "workflow": "quick", "since": "2026-12-31T03:11:09.598995+00:00", "filed_at": "2026-12-31T03:11:09.598995+00:00", "created_at": "2026-12-31T03:11:08.537903+00:00", "stage": "done", "outcome": "cancelled", "proposed": false, "archived": true, "attempts": [{"id": "att_6c670589", "cause": "start", "harness": "claude", "model": null, "prompt": "", "created_at": "2026-12-31T03:11:08.537903+00:00", "status": "cancelled", "session": "ses_22eaf6fe", "resumed": 0, "waits_for": null, "note": "", "resets_at": null, "met_limit": true, "block": null, "stopping": false, "failed_setup": false, "summary": "", "turn": 2, "started_at": "2026-12-31T03:11:08.564383+00:00", "ended_at": "2026-12-31T03:11:09.598995+00:00", "sender": "person", "lane": 0, "companions": [], "back_to": null}], "checkouts": ["ses_22eaf6fe"], "plan": null, "doing": "", "delete_request": null, "judgment": null, "unlanded": false, "dispatch": null, "recommendation": null, "entrants": [], "after": [], "awaits": [], "follows": null, "also": [], "branch": null, "publish": true, "plan_state": "open", "evidence": [], "gate": null, "before_rebase": {}, "resumes_in": null, "verdict": null, "reworks": {}, "pulls": [], "remote": null, "issue": null, "reviewing": null, "newer_head": null, "requested": false, "draft": null, "landing": null, "returned": "", "bases": {}, "merged": {}}','done',0);
INSERT INTO tasks VALUES('tsk_9ed3ebcc','prj_7299ac39',NULL,NULL,'claude','open',5,NULL,0,0,'2026-12-31T03:11:10.303435+00:00','2026-12-31T03:11:10.303435+00:00',NULL,NULL,'tsk_9ed3ebcc
write the manual
write the manual
','{"id": "tsk_9ed3ebcc", "project": "prj_7299ac39", "title": "Write the manual", "instruction": "Write the manual", "origin": "person", "source": null, "harness": "claude", "model": null, "base": null, "workflow": "quick", "since": "2026-12-31T03:11:10.303435+00:00", "filed_at": "2026-12-31T03:11:10.303435+00:00", "created_at": "2026-12-31T03:11:10.303435+00:00", "stage": "backlog", "outcome": null, "proposed": false, "archived": false, "attempts": [], "checkouts": [], "plan": null, "doing": "", "delete_request": null, "judgment": null, "unlanded": false, "dispatch": null, "recommendation": null, "entrants": [], "after": ["tsk_82c636de"], "awaits": [{"id": "tsk_82c636de", "title": "Add a greeting", "stuck": ""}], "follows": null, "also": [], "branch": null, "publish": true, "plan_state": "open", "evidence": [], "gate": null, "before_rebase": {}, "resumes_in": null, "verdict": null, "reworks": {}, "pulls": [], "remote": null, "issue": null, "reviewing": null, "newer_head": null, "requested": false, "draft": null, "landing": null, "returned": "", "bases": {}, "merged": {}}','backlog',1);
INSERT INTO tasks VALUES('tsk_c5e92a7c','prj_7299ac39','trn_1d426ab2',NULL,'claude','open',3,0,0,0,'2026-12-31T03:11:10.514464+00:00','2026-12-31T03:11:10.514464+00:00',NULL,NULL,'tsk_c5e92a7c
fix a typo
fix a typo
','{"id": "tsk_c5e92a7c", "project": "prj_7299ac39", "title": "Fix a typo", "instruction": "Fix a typo", "origin": "mira", "source": "trn_1d426ab2", "harness": "claude", "model": null, "base": null, "workflow": "quick", "since": "2026-12-31T03:11:10.514464+00:00", "filed_at": "2026-12-31T03:11:10.514464+00:00", "created_at": "2026-12-31T03:11:10.514464+00:00", "stage": "implementing", "outcome": null, "proposed": false, "archived": false, "attempts": [{"id": "att_ef812f48", "cause": "start", "harness": "claude", "model": null, "prompt": "", "created_at": "2026-12-31T03:11:10.514464+00:00", "status": "queued", "session": null, "resumed": 0, "waits_for": null, "note": "", "resets_at": null, "met_limit": false, "block": null, "stopping": false, "failed_setup": false, "summary": "", "turn": 0, "started_at": null, "ended_at": null, "sender": "person", "lane": 0, "companions": [], "back_to": null}], "checkouts": [], "plan": null, "doing": "", "delete_request": null, "judgment": null, "unlanded": false, "dispatch": {"automatic": true, "reason": "It started by itself, as it is small and names nothing protected: 1 of 3 today in its project, and 1 of 10 in all.", "flag": ""}, "recommendation": null, "entrants": [], "after": [], "awaits": [], "follows": null, "also": [], "branch": null, "publish": true, "plan_state": "open", "evidence": [], "gate": null, "before_rebase": {}, "resumes_in": null, "verdict": null, "reworks": {}, "pulls": [], "remote": null, "issue": null, "reviewing": null, "newer_head": null, "requested": false, "draft": null, "landing": null, "returned": "", "bases": {}, "merged": {}}','implementing',0);
INSERT INTO tasks VALUES('tsk_358a23f4','prj_7299ac39','sch_015265ec','sch_015265ec','claude','open',3,1048576,0,0,'2026-12-31T03:11:10.923262+00:00','2026-12-31T03:11:10.923262+00:00',NULL,NULL,'tsk_358a23f4
update the pins
update the pins
','{"id": "tsk_358a23f4", "project": "prj_7299ac39", "title": "Update the pins", "instruction": "Update the pins", "origin": "schedule", "source": "sch_015265ec", "harness": "claude", "model": null, "base": null, "workflow": "quick", "since": "2026-12-31T03:11:10.923262+00:00", "filed_at": "2026-12-31T03:11:10.923262+00:00", "created_at": "2026-12-31T03:11:10.923262+00:00", "stage": "implementing", "outcome": null, "proposed": false, "archived": false, "attempts": [{"id": "att_1988bcc6", "cause": "start", "harness": "claude", "model": null, "prompt": "", "created_at": "2026-12-31T03:11:10.923262+00:00", "status": "queued", "session": null, "resumed": 0, "waits_for": null, "note": "", "resets_at": null, "met_limit": false, "block": null, "stopping": false, "failed_setup": false, "summary": "", "turn": 0, "started_at": null, "ended_at": null, "sender": "person", "lane": 0, "companions": [], "back_to": null}], "checkouts": [], "plan": null, "doing": "", "delete_request": null, "judgment": null, "unlanded": false, "dispatch": null, "recommendation": null, "entrants": [], "after": [], "awaits": [], "follows": null, "also": [], "branch": null, "publish": true, "plan_state": "open", "evidence": [], "gate": null, "before_rebase": {}, "resumes_in": null, "verdict": null, "reworks": {}, "pulls": [], "remote": null, "issue": null, "reviewing": null, "newer_head": null, "requested": false, "draft": null, "landing": null, "returned": "", "bases": {}, "merged": {}}','implementing',0);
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
INSERT INTO viewed VALUES('ses_3569f7b5','21cb87c5aa702614');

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
