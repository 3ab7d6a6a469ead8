version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, misspell, nolintlint, unconvert, bodyclose]
  exclusions:
    presets: [std-error-handling]
  settings:
    # Imports point down the table in docs/architecture.md, or along a row.
    depguard:
      rules:
        verbs:
          list-mode: lax
          files: ["**/internal/service/*.go", "!$test"]
          deny: [{pkg: nexus/, desc: imports point down the layers}]
          allow: [nexus/internal/service, nexus/briefing, nexus/internal/nudge, nexus/internal/agentcontext,
            nexus/internal/schedule, nexus/internal/activity, nexus/lint, nexus/search, nexus/internal/linkgraph,
            nexus/internal/team, nexus/internal/ingest, nexus/internal/adopt, nexus/internal/relink, nexus/internal/indexpage,
            nexus/internal/replica, nexus/internal/agenda, nexus/internal/change, nexus/vault, nexus/internal/catalog,
            nexus/internal/custody, nexus/internal/store, nexus/internal/logfile, nexus/internal/gitstore, nexus/internal/gitrules, nexus/internal/local,
            nexus/internal/disk, nexus/schema, nexus/agents-policy, nexus/internal/note, nexus/internal/fault,
            nexus/internal/filename, nexus/internal/words, nexus/internal/lang]
        rhythm:
          list-mode: lax
          files: ["**/briefing/*.go", "**/internal/nudge/*.go", "**/internal/agentcontext/*.go", "**/internal/schedule/*.go", "**/internal/activity/*.go", "!$test"]
          deny: [{pkg: nexus/, desc: imports point down the layers}]
          allow: [nexus/briefing, nexus/internal/nudge, nexus/internal/agentcontext, nexus/internal/schedule,
            nexus/internal/activity, nexus/lint, nexus/search, nexus/internal/linkgraph, nexus/internal/team,
            nexus/internal/ingest, nexus/internal/adopt, nexus/internal/relink, nexus/internal/indexpage, nexus/internal/replica,
            nexus/internal/agenda, nexus/internal/change, nexus/vault, nexus/internal/catalog, nexus/internal/custody,
            nexus/internal/store, nexus/internal/logfile, nexus/internal/gitstore, nexus/internal/gitrules, nexus/internal/local, nexus/internal/disk,
            nexus/schema, nexus/agents-policy, nexus/internal/note, nexus/internal/fault, nexus/internal/filename,
            nexus/internal/words, nexus/internal/lang]
        readers:
          list-mode: lax
          files: ["**/lint/*.go", "**/search/*.go", "**/internal/linkgraph/*.go", "!$test"]
          deny: [{pkg: nexus/, desc: imports point down the layers}]
          allow: [nexus/lint, nexus/search, nexus/internal/linkgraph, nexus/internal/team, nexus/internal/ingest,
            nexus/internal/adopt, nexus/internal/relink, nexus/internal/indexpage, nexus/internal/replica, nexus/internal/agenda,
            nexus/internal/change, nexus/vault, nexus/internal/catalog, nexus/internal/custody, nexus/internal/store,
            nexus/internal/logfile, nexus/internal/gitstore, nexus/internal/gitrules, nexus/internal/local, nexus/internal/disk, nexus/schema,
            nexus/agents-policy, nexus/internal/note, nexus/internal/fault, nexus/internal/filename, nexus/internal/words,
            nexus/internal/lang]
        planners:
          list-mode: lax
          files: ["**/internal/team/*.go", "**/internal/ingest/*.go", "**/internal/adopt/*.go", "**/internal/relink/*.go", "**/internal/indexpage/*.go", "**/internal/replica/*.go", "**/internal/agenda/*.go", "!$test"]
          deny: [{pkg: nexus/, desc: imports point down the layers}]
          allow: [nexus/internal/team, nexus/internal/ingest, nexus/internal/adopt, nexus/internal/relink,
            nexus/internal/indexpage, nexus/internal/replica, nexus/internal/agenda, nexus/internal/change, nexus/vault,
            nexus/internal/catalog, nexus/internal/custody, nexus/internal/store, nexus/internal/logfile, nexus/internal/gitstore, nexus/internal/gitrules,
            nexus/internal/local, nexus/internal/disk, nexus/schema, nexus/agents-policy, nexus/internal/note,
            nexus/internal/fault, nexus/internal/filename, nexus/internal/words, nexus/internal/lang]
        writer:
          list-mode: lax
          files: ["**/internal/change/*.go", "!$test"]
          deny: [{pkg: nexus/, desc: imports point down the layers}]
          allow: [nexus/internal/change, nexus/vault, nexus/internal/catalog, nexus/internal/custody, nexus/internal/store,
            nexus/internal/logfile, nexus/internal/gitstore, nexus/internal/gitrules, nexus/internal/local, nexus/internal/disk, nexus/schema,
            nexus/agents-policy, nexus/internal/note, nexus/internal/fault, nexus/internal/filename, nexus/internal/words,
            nexus/internal/lang]
        model:
          list-mode: lax
          files: ["**/vault/*.go", "**/internal/catalog/*.go", "**/internal/custody/*.go", "!$test"]
          deny: [{pkg: nexus/, desc: imports point down the layers}]
          allow: [nexus/vault, nexus/internal/catalog, nexus/internal/custody, nexus/internal/store, nexus/internal/logfile,
            nexus/internal/gitstore, nexus/internal/gitrules, nexus/internal/local, nexus/internal/disk, nexus/schema, nexus/agents-policy,
            nexus/internal/note, nexus/internal/fault, nexus/internal/filename, nexus/internal/words, nexus/internal/lang]
        storage:
          list-mode: lax
          files: ["**/internal/store/*.go", "**/internal/logfile/*.go", "**/internal/gitstore/*.go", "**/internal/gitrules/*.go", "**/internal/local/*.go", "**/internal/disk/*.go", "!$test"]
          deny: [{pkg: nexus/, desc: imports point down the layers}]
          allow: [nexus/internal/store, nexus/internal/logfile, nexus/internal/gitstore, nexus/internal/gitrules, nexus/internal/local,
            nexus/internal/disk, nexus/schema, nexus/agents-policy, nexus/internal/note, nexus/internal/fault,
            nexus/internal/filename, nexus/internal/words, nexus/internal/lang]
        rules:
          list-mode: lax
          files: ["**/schema/*.go", "**/agents-policy/*.go", "!$test"]
          deny: [{pkg: nexus/, desc: imports point down the layers}]
          allow: [nexus/schema, nexus/agents-policy, nexus/internal/note, nexus/internal/fault, nexus/internal/filename,
            nexus/internal/words, nexus/internal/lang]
        ground:
          list-mode: lax
          files: ["**/internal/note/*.go", "**/internal/fault/*.go", "**/internal/filename/*.go", "**/internal/words/*.go", "**/internal/lang/*.go", "!$test"]
          deny: [{pkg: nexus/, desc: imports point down the layers}]
          allow: [nexus/internal/note, nexus/internal/fault, nexus/internal/filename, nexus/internal/words, nexus/internal/lang]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
