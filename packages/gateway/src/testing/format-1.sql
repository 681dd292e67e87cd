-- A store as format 1 left it when its gateway was killed. Never edit it.
CREATE TABLE "migrations" ("version" integer primary key);
insert into "migrations" values
  (1);
CREATE TABLE "threads" ("id" text not null, "site" text not null, "user_id" text not null, "agent" text not null, "title" text not null, "search" text not null, "status" text not null, "activity" text not null, "version" integer not null, "updated_at" bigint not null, "wake_at" bigint, "erased" integer not null, "holder" text, constraint "threads_key" primary key ("id"));
insert into "threads" values
  ('a-finished-thread', 'default', 'user:u1', 'main', 'What is the total?', 'what is the total?', 'done', 'idle', 8, 1798877234898, NULL, 0, NULL),
  ('a-waiting-thread', 'default', 'user:u1', 'main', 'Tell the team.', 'tell the team.', 'executing', 'waiting', 4, 1798877235276, 4952477235276, 0, NULL),
  ('a-streaming-thread', 'default', 'user:u1', 'main', 'Write.', 'write.', 'planning', 'working', 4, 1798877235676, 1798877235676, 0, NULL);
CREATE INDEX "threads_by_site_user_id_updated_at_id" on "threads" ("site", "user_id", "updated_at", "id");
CREATE INDEX "threads_by_wake_at" on "threads" ("wake_at");
CREATE INDEX "threads_by_erased_updated_at" on "threads" ("erased", "updated_at");
CREATE TABLE "work" ("thread" text not null, "json" text not null, constraint "work_key" primary key ("thread"));
insert into "work" values
  ('a-finished-thread', '{"user":{"id":"u1","site":"default","roles":[],"visitor":false},"last":{"step":1,"cite":1,"part":3,"ticket":4,"history":4},"remembered":[],"notes":[],"contexts":[],"told":{"firstDay":"2027-01-02","day":"2027-01-02"},"undos":[],"cancellations":[],"pageTools":[],"lasting":[],"counted":["r1 runs_completed","r1 runs_ended"],"run":{"calls":[{"id":"call_1_0","tool":"total","input":{},"phase":"settled","write":false,"mustAsk":false,"cite":1,"step":"s1","entered":true,"told":true}],"round":2,"accepted":[],"repeats":{"9UrhnpFrkmpwK5PhArOlu2FkKphOGcHZ1q-wToEcdpA":1},"invalid":[],"claims":[],"crashes":0,"goalAt":0}}'),
  ('a-waiting-thread', '{"user":{"id":"u1","site":"default","roles":[],"visitor":false},"last":{"step":1,"cite":1,"part":2,"ticket":2,"history":2},"remembered":[],"notes":[],"contexts":[],"told":{"firstDay":"2027-01-02","day":"2027-01-02"},"undos":[],"cancellations":[],"pageTools":[],"lasting":[],"counted":[],"run":{"calls":[{"id":"call_3_0","tool":"notify","input":{"to":"sales"},"phase":"asked","write":true,"mustAsk":false,"cite":1,"step":"s1","request":"b4e2c33e-abe6-42ca-8612-a10bc94fd40d"}],"round":1,"accepted":[],"repeats":{},"invalid":[],"claims":[],"crashes":0,"goalAt":0}}'),
  ('a-streaming-thread', '{"user":{"id":"u1","site":"default","roles":[],"visitor":false},"last":{"step":0,"cite":0,"part":1,"ticket":1,"history":1},"remembered":[],"notes":[],"contexts":[],"told":{"firstDay":"2027-01-02","day":"2027-01-02"},"undos":[],"cancellations":[],"pageTools":[],"lasting":[],"counted":[],"run":{"calls":[],"round":1,"accepted":[],"repeats":{},"invalid":[],"claims":[],"crashes":0,"goalAt":0,"turn":{"ticket":1}},"holder":"sole/ba1c983e-dc74-49bc-8bdb-fcb7558e1bf4"}');
CREATE TABLE "events" ("thread" text not null, "seq" integer not null, "run" integer not null, "part" text, "json" text not null, constraint "events_key" primary key ("thread", "seq"));
insert into "events" values
  ('a-finished-thread', 1, 1, NULL, '{"seq":1,"at":1798877234855,"run":"r1","type":"run.started","goal":"What is the total?","message":"c1","hasTools":true}'),
  ('a-finished-thread', 2, 1, NULL, '{"seq":2,"at":1798877234855,"run":"r1","type":"round.started","round":1,"maxRounds":8}'),
  ('a-finished-thread', 3, 1, NULL, '{"seq":3,"at":1798877234867,"run":"r1","type":"plan.updated","steps":[{"id":"s1","description":"Total","tool":"total","risk":"read"}]}'),
  ('a-finished-thread', 4, 1, NULL, '{"seq":4,"at":1798877234870,"run":"r1","type":"step.started","step":"s1","cite":1,"input":{}}'),
  ('a-finished-thread', 5, 1, NULL, '{"seq":5,"at":1798877234872,"run":"r1","type":"step.finished","step":"s1","output":{"total":1250}}'),
  ('a-finished-thread', 6, 1, NULL, '{"seq":6,"at":1798877234872,"run":"r1","type":"round.started","round":2,"maxRounds":8}'),
  ('a-finished-thread', 7, 1, 'p2', '{"seq":7,"at":1798877234879,"run":"r1","type":"text.delta","part":"p2","offset":0,"text":"The total is 1,250 [^1]."}'),
  ('a-finished-thread', 8, 1, NULL, '{"seq":8,"at":1798877234898,"run":"r1","type":"answer.checked","part":"p2","checks":[{"name":"citations","passed":true,"detail":"Every citation points to a step that succeeded.","total":1,"failed":0},{"name":"figures","passed":true,"detail":"Every figure was found in the results or your words, or follows from them.","total":1,"failed":0}]}'),
  ('a-finished-thread', 9, 1, NULL, '{"seq":9,"at":1798877234898,"run":"r1","type":"run.finished","reason":"completed"}'),
  ('a-waiting-thread', 1, 1, NULL, '{"seq":1,"at":1798877235267,"run":"r1","type":"run.started","goal":"Tell the team.","message":"c1","hasTools":true}'),
  ('a-waiting-thread', 2, 1, NULL, '{"seq":2,"at":1798877235267,"run":"r1","type":"round.started","round":1,"maxRounds":8}'),
  ('a-waiting-thread', 3, 1, NULL, '{"seq":3,"at":1798877235273,"run":"r1","type":"plan.updated","steps":[{"id":"s1","description":"Notify","tool":"notify","risk":"write","reversibility":"irreversible"}]}'),
  ('a-waiting-thread', 4, 1, NULL, '{"seq":4,"at":1798877235276,"run":"r1","type":"approval.requested","approval":"b4e2c33e-abe6-42ca-8612-a10bc94fd40d","step":"s1","input":{"to":"sales"},"schema":{"type":"object","properties":{"to":{"type":"string"}},"required":["to"]},"reversibility":"irreversible","expiresAt":4952477235276}'),
  ('a-streaming-thread', 1, 1, NULL, '{"seq":1,"at":1798877235675,"run":"r1","type":"run.started","goal":"Write.","message":"c1","hasTools":true}'),
  ('a-streaming-thread', 2, 1, NULL, '{"seq":2,"at":1798877235675,"run":"r1","type":"round.started","round":1,"maxRounds":8}'),
  ('a-streaming-thread', 3, 1, 'p1', '{"seq":3,"at":1798877235681,"run":"r1","type":"text.delta","part":"p1","offset":0,"text":"Half of "}'),
  ('a-streaming-thread', 4, 1, 'p1', '{"seq":4,"at":1798877236313,"run":"r1","type":"text.delta","part":"p1","offset":8,"text":"an answer"}');
CREATE INDEX "events_by_thread_run_seq" on "events" ("thread", "run", "seq");
CREATE TABLE "history" ("thread" text not null, "n" integer not null, "json" text not null, constraint "history_key" primary key ("thread", "n"));
insert into "history" values
  ('a-finished-thread', 1, '{"role":"user","content":[{"type":"text","text":"What is the total?"}]}'),
  ('a-finished-thread', 2, '{"role":"assistant","content":[{"type":"tool-call","toolCallId":"call_1_0","toolName":"total","input":{}}],"providerOptions":{"agentRun":{"model":"test:scripted"}}}'),
  ('a-finished-thread', 3, '{"role":"tool","content":[{"type":"tool-result","toolCallId":"call_1_0","toolName":"total","output":{"type":"text","value":"[^1] {\"total\":1250}"}}]}'),
  ('a-finished-thread', 4, '{"role":"assistant","content":[{"type":"text","text":"The total is 1,250 [^1]."}],"providerOptions":{"agentRun":{"model":"test:scripted"}}}'),
  ('a-waiting-thread', 1, '{"role":"user","content":[{"type":"text","text":"Tell the team."}]}'),
  ('a-waiting-thread', 2, '{"role":"assistant","content":[{"type":"tool-call","toolCallId":"call_3_0","toolName":"notify","input":{"to":"sales"}}],"providerOptions":{"agentRun":{"model":"test:scripted"}}}'),
  ('a-streaming-thread', 1, '{"role":"user","content":[{"type":"text","text":"Write."}]}');
CREATE TABLE "evidence" ("thread" text not null, "seq" integer not null, "cite" integer, "json" text not null, constraint "evidence_key" primary key ("thread", "seq"));
insert into "evidence" values
  ('a-finished-thread', 1, NULL, '"What is the total?"'),
  ('a-finished-thread', 5, 1, '{"cite":1,"tool":"total","succeeded":true,"input":{},"output":{"total":1250},"shown":"all"}'),
  ('a-waiting-thread', 1, NULL, '"Tell the team."'),
  ('a-streaming-thread', 1, NULL, '"Write."');
CREATE TABLE "commands" ("thread" text not null, "id" text not null, "digest" text not null, "seq" integer not null, constraint "commands_key" primary key ("thread", "id"));
insert into "commands" values
  ('a-finished-thread', '"c1"', 'plg_D2wg-l_kzgb7t3Nu5IW87gAhNe3b4jOBC1hMbeI', 1),
  ('a-waiting-thread', '"c1"', 'yekDDUG5WNt8s0esoPIwp96zzBmiKBnZ6uogV_qGA3o', 1),
  ('a-streaming-thread', '"c1"', 'QfnToHbP_g14ajgBFZdziY5oARS1oyVBoZ4zCamGMog', 1);
CREATE TABLE "undo" ("thread" text not null, "step" text not null, "run" text not null, "key" text not null, "kept" text, "done" text, "expires_at" bigint not null, constraint "undo_key" primary key ("thread", "step"));
CREATE INDEX "undo_by_expires_at" on "undo" ("expires_at");
CREATE TABLE "runs" ("thread" text not null, "run" integer not null, "site" text not null, "agent" text not null, "user_id" text not null, "started_at" bigint not null, "ended_at" bigint, "goal" text not null, "search" text not null, "status" text not null, "trust" text, "rating" text, "failed" text not null, constraint "runs_key" primary key ("thread", "run"));
insert into "runs" values
  ('a-finished-thread', 1, 'default', 'main', 'u1', 1798877234855, 1798877234898, 'What is the total?', 'what is the total? u1 a-finished-thread', 'done', 'final', NULL, ''),
  ('a-waiting-thread', 1, 'default', 'main', 'u1', 1798877235267, NULL, 'Tell the team.', 'tell the team. u1 a-waiting-thread', 'executing', NULL, NULL, ''),
  ('a-streaming-thread', 1, 'default', 'main', 'u1', 1798877235675, NULL, 'Write.', 'write. u1 a-streaming-thread', 'planning', NULL, NULL, '');
CREATE INDEX "runs_by_site_started_at_thread_run" on "runs" ("site", "started_at", "thread", "run");
CREATE TABLE "inbox" ("thread" text not null, "approval" text not null, "site" text not null, "agent" text not null, "role" text not null, "user_id" text not null, "requested_at" bigint not null, "json" text not null, constraint "inbox_key" primary key ("thread", "approval"));
CREATE INDEX "inbox_by_site_requested_at_approval" on "inbox" ("site", "requested_at", "approval");
CREATE TABLE "audit" ("n" bigint not null, "at" bigint not null, "site" text not null, "action" text not null, "thread" text, "json" text not null, "prev" text not null, "hash" text not null, constraint "audit_key" primary key ("n"));
insert into "audit" values
  (1, 1798877234855, 'default', 'run.started', 'a-finished-thread', '{"at":1798877234855,"site":"default","thread":"a-finished-thread","agent":"main","user":"u1","action":"run.started","run":"r1","seq":1,"actor":{"kind":"user","id":"u1"}}', '0000000000000000000000000000000000000000000000000000000000000000', '2f7557977a61a127218794f6d120e32cf5a01b70e7fdc3bb3b657b5138d9ea7f'),
  (2, 1798877234870, 'default', 'step.started', 'a-finished-thread', '{"at":1798877234870,"site":"default","thread":"a-finished-thread","agent":"main","user":"u1","action":"step.started","run":"r1","seq":4,"actor":{"kind":"agent"},"step":"s1","tool":"total","risk":"read","input":{"fields":[],"digest":"527c41a2f1bb030d5577bc116882a1d688d547dd5c0ed764bb985cfeefebdf27"}}', '2f7557977a61a127218794f6d120e32cf5a01b70e7fdc3bb3b657b5138d9ea7f', 'f252b42d6f47847ed7531bfbad3b024257605cbba15c4d1302a7f2a0ac9afe8f'),
  (3, 1798877234872, 'default', 'step.finished', 'a-finished-thread', '{"at":1798877234872,"site":"default","thread":"a-finished-thread","agent":"main","user":"u1","action":"step.finished","run":"r1","seq":5,"actor":{"kind":"agent"},"step":"s1","tool":"total","risk":"read"}', 'f252b42d6f47847ed7531bfbad3b024257605cbba15c4d1302a7f2a0ac9afe8f', 'a9035f75f53bca13c23f1a16e8aaceb7a149b9424c8f32ba3121509139fb3c06'),
  (4, 1798877234898, 'default', 'run.finished', 'a-finished-thread', '{"at":1798877234898,"site":"default","thread":"a-finished-thread","agent":"main","user":"u1","action":"run.finished","run":"r1","seq":9,"actor":{"kind":"agent"},"outcome":"completed"}', 'a9035f75f53bca13c23f1a16e8aaceb7a149b9424c8f32ba3121509139fb3c06', '369d1392dc1b6ad1dbce0a5448946f4e68962a8b3886271b3ead9cac69275a45'),
  (5, 1798877235267, 'default', 'run.started', 'a-waiting-thread', '{"at":1798877235267,"site":"default","thread":"a-waiting-thread","agent":"main","user":"u1","action":"run.started","run":"r1","seq":1,"actor":{"kind":"user","id":"u1"}}', '369d1392dc1b6ad1dbce0a5448946f4e68962a8b3886271b3ead9cac69275a45', 'b30f7c5d2d252b7666a78f5308b2d4644cd1939d072ff56d6e41448f9a0084ae'),
  (6, 1798877235276, 'default', 'approval.requested', 'a-waiting-thread', '{"at":1798877235276,"site":"default","thread":"a-waiting-thread","agent":"main","user":"u1","action":"approval.requested","run":"r1","seq":4,"actor":{"kind":"agent"},"step":"s1","tool":"notify","risk":"write","input":{"fields":["to"],"digest":"b103c6102bc522b3927f987ced99949d7fe97655410c6f88915de2da8ff07e8d"}}', 'b30f7c5d2d252b7666a78f5308b2d4644cd1939d072ff56d6e41448f9a0084ae', 'af67226e691d035d049b7498805235798a4443fdd2b4833b2729b0bd8ed449fe'),
  (7, 1798877235675, 'default', 'run.started', 'a-streaming-thread', '{"at":1798877235675,"site":"default","thread":"a-streaming-thread","agent":"main","user":"u1","action":"run.started","run":"r1","seq":1,"actor":{"kind":"user","id":"u1"}}', 'af67226e691d035d049b7498805235798a4443fdd2b4833b2729b0bd8ed449fe', '2033f5e7b6d3a9c29b437aec0edc3403f9f4f256e5617e91a6b4ec91da8e22b1');
CREATE INDEX "audit_by_site_n" on "audit" ("site", "n");
CREATE INDEX "audit_by_site_thread_n" on "audit" ("site", "thread", "n");
CREATE INDEX "audit_by_site_action_n" on "audit" ("site", "action", "n");
CREATE TABLE "audit_head" ("id" integer not null, "n" bigint not null, "hash" text not null, constraint "audit_head_key" primary key ("id"));
insert into "audit_head" values
  (1, 7, '2033f5e7b6d3a9c29b437aec0edc3403f9f4f256e5617e91a6b4ec91da8e22b1');
CREATE TABLE "tallies" ("site" text not null, "grain" text not null, "period" bigint not null, "agent" text not null, "tool" text not null, "name" text not null, "amount" bigint not null, constraint "tallies_key" primary key ("site", "grain", "period", "agent", "tool", "name"));
insert into "tallies" values
  ('default', 'all', 0, 'main', '', 'runs_started', 3),
  ('default', 'day', 1798848000000, 'main', '', 'runs_started', 3),
  ('default', 'hour', 1798876800000, 'main', '', 'runs_started', 3),
  ('default', 'all', 0, 'main', '', 'tokens', 360),
  ('default', 'day', 1798848000000, 'main', '', 'tokens', 360),
  ('default', 'hour', 1798876800000, 'main', '', 'tokens', 360),
  ('default', 'all', 0, 'main', '', 'first_progress.1', 1),
  ('default', 'all', 0, 'main', '', 'first_progress.sum', 24),
  ('default', 'day', 1798848000000, 'main', '', 'first_progress.1', 1),
  ('default', 'day', 1798848000000, 'main', '', 'first_progress.sum', 24),
  ('default', 'hour', 1798876800000, 'main', '', 'first_progress.1', 1),
  ('default', 'hour', 1798876800000, 'main', '', 'first_progress.sum', 24),
  ('default', 'all', 0, 'main', 'total', 'steps_succeeded', 1),
  ('default', 'all', 0, 'main', 'total', 'tool_duration.0', 1),
  ('default', 'all', 0, 'main', 'total', 'tool_duration.sum', 2),
  ('default', 'day', 1798848000000, 'main', 'total', 'steps_succeeded', 1),
  ('default', 'day', 1798848000000, 'main', 'total', 'tool_duration.0', 1),
  ('default', 'day', 1798848000000, 'main', 'total', 'tool_duration.sum', 2),
  ('default', 'hour', 1798876800000, 'main', 'total', 'steps_succeeded', 1),
  ('default', 'hour', 1798876800000, 'main', 'total', 'tool_duration.0', 1),
  ('default', 'hour', 1798876800000, 'main', 'total', 'tool_duration.sum', 2),
  ('default', 'all', 0, 'main', '', 'completion.2', 1),
  ('default', 'all', 0, 'main', '', 'completion.sum', 43),
  ('default', 'all', 0, 'main', '', 'runs_completed', 1),
  ('default', 'all', 0, 'main', '', 'runs_ended', 1),
  ('default', 'day', 1798848000000, 'main', '', 'completion.2', 1),
  ('default', 'day', 1798848000000, 'main', '', 'completion.sum', 43),
  ('default', 'day', 1798848000000, 'main', '', 'runs_completed', 1),
  ('default', 'day', 1798848000000, 'main', '', 'runs_ended', 1),
  ('default', 'hour', 1798876800000, 'main', '', 'completion.2', 1),
  ('default', 'hour', 1798876800000, 'main', '', 'completion.sum', 43),
  ('default', 'hour', 1798876800000, 'main', '', 'runs_completed', 1),
  ('default', 'hour', 1798876800000, 'main', '', 'runs_ended', 1),
  ('default', 'all', 0, 'main', '', 'first_progress.0', 2),
  ('default', 'all', 0, 'main', 'notify', 'writes_proposed', 1),
  ('default', 'day', 1798848000000, 'main', '', 'first_progress.0', 2),
  ('default', 'day', 1798848000000, 'main', 'notify', 'writes_proposed', 1),
  ('default', 'hour', 1798876800000, 'main', '', 'first_progress.0', 2),
  ('default', 'hour', 1798876800000, 'main', 'notify', 'writes_proposed', 1);
CREATE TABLE "files" ("id" text not null, "site" text not null, "user_id" text not null, "thread" text, "name" text not null, "type" text not null, "size" integer not null, "expires_at" bigint, "data" text not null, constraint "files_key" primary key ("id"));
CREATE INDEX "files_by_thread_expires_at" on "files" ("thread", "expires_at");
CREATE TABLE "bridges" ("site" text not null, "user_id" text not null, "json" text not null, "seen_at" bigint not null, constraint "bridges_key" primary key ("site", "user_id"));
CREATE TABLE "batch_rows" ("thread" text not null, "step" text not null, "n" integer not null, "state" text not null, "json" text not null, constraint "batch_rows_key" primary key ("thread", "step", "n"));
CREATE TABLE "counters" ("scope" text not null, "amount" bigint not null, "resets_at" bigint not null, constraint "counters_key" primary key ("scope"));
insert into "counters" values
  ('runs ["default","user:u1"]', 3, 1798877294854),
  ('tokens ["default","user:u1"]', 5298, 1798934400000);
CREATE TABLE "settings" ("name" text not null, "value" text not null, constraint "settings_key" primary key ("name"));
insert into "settings" values
  ('audit', '1Ttujsxv20a9KW3Yrp4m9lHkFNI4-m_TkZ4ixA6qX3I'),
  ('visitors', 'a-key-that-only-tests-use-0123456789');
