CREATE TABLE session (id TEXT PRIMARY KEY, parent_id TEXT, directory TEXT, title TEXT, revert TEXT, time_created INTEGER);
CREATE TABLE message (id TEXT PRIMARY KEY, session_id TEXT, time_created INTEGER, data TEXT);
CREATE TABLE part (id TEXT PRIMARY KEY, message_id TEXT, data TEXT);
INSERT INTO session VALUES ('s1', NULL, '/code/atlas', 'Tiles', '{"messageID":"m4"}', 1772442000000);
INSERT INTO message VALUES
  ('m1', 's1', 1772442060000, '{"role":"user","summary":{"diffs":[]}}'),
  ('m2', 's1', 1772442120000, '{"role":"assistant","modelID":"zen","cost":0.5,"tokens":{"input":10,"output":2,"reasoning":1,"cache":{"read":7,"write":2}}}'),
  ('m3', 's1', 1772442180000, '{"role":"assistant","summary":true}'),
  ('m4', 's1', 1772442240000, '{"role":"user"}');
INSERT INTO part VALUES
  ('p1', 'm1', '{"type":"text","text":"Fix the tiles"}'),
  ('p2', 'm1', '{"type":"text","text":"What a plugin added","synthetic":true}'),
  ('p3', 'm2', '{"type":"reasoning","text":"Reasoning"}'),
  ('p4', 'm2', '{"type":"tool","tool":"edit","state":{"status":"completed","input":{"filePath":"a.go"},"output":"Tool output"}}'),
  ('p5', 'm2', '{"type":"hologram"}'),
  ('p6', 'm2', '{"type":"text","text":"Done."}'),
  ('p7', 'm3', '{"type":"text","text":"A summary"}'),
  ('p8', 'm4', '{"type":"text","text":"Rewound"}');
