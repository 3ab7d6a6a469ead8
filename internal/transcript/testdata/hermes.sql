CREATE TABLE sessions (id TEXT PRIMARY KEY, source TEXT, parent_session_id TEXT, started_at REAL, cwd TEXT, title TEXT);
CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id TEXT, role TEXT, content TEXT, tool_call_id TEXT,
  tool_calls TEXT, timestamp REAL, active INTEGER, compacted INTEGER);
CREATE TABLE session_model_usage (session_id TEXT, model TEXT, input_tokens INTEGER, output_tokens INTEGER,
  cache_read_tokens INTEGER, estimated_cost_usd REAL, last_seen REAL);
INSERT INTO sessions VALUES ('s1', 'telegram', NULL, 1772442000, NULL, 'Tiles'), ('s2', 'subagent', 's1', 1772442100, NULL, NULL);
INSERT INTO session_model_usage VALUES ('s1', 'nous', 10, 3, 7, 0.5, 1772442400), ('s2', 'nous', 1, 1, 0, 0, 1772442100);
INSERT INTO messages (session_id, role, content, tool_call_id, tool_calls, timestamp, active, compacted) VALUES
  ('s1', 'user', 'Fix the tiles', NULL, NULL, 1772442060, 0, 1),
  ('s1', 'assistant', '', NULL, '[{"id":"c","function":{"name":"mcp__nexus__handoff","arguments":"{}"}}]', 1772442120, 0, 1),
  ('s1', 'tool', '{"result": "This call failed. The hand-off is empty"}', 'c', NULL, 1772442121, 0, 1),
  ('s1', 'assistant', 'Done.', NULL, NULL, 1772442180, 0, 1),
  ('s1', 'user', 'Go on', NULL, NULL, 1772442240, 0, 1),
  ('s1', 'user', 'Fix the tiles', NULL, NULL, 1772442060, 1, 0),
  ('s1', 'user', '[CONTEXT COMPACTION — REFERENCE ONLY] A summary', NULL, NULL, 1772442250, 1, 0),
  ('s1', 'user', 'Go on', NULL, NULL, 1772442250, 1, 0),
  ('s1', 'assistant', 'Done.', NULL, NULL, 1772442300, 1, 0),
  ('s1', 'user', 'Rewound', NULL, NULL, 1772442360, 0, 0),
  ('s1', 'hologram', '', NULL, NULL, 1772442360, 1, 0),
  ('s2', 'user', 'A task', NULL, NULL, 1772442120, 1, 0);
