version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, lll, misspell, nolintlint, unconvert, bodyclose]
  exclusions:
    presets: [std-error-handling]
  settings:
    lll: {line-length: 120, tab-width: 4}
    # Imports point down the table in docs/architecture.md, or along a row.
    # Each rule is a layer, and denies it those above.
    depguard:
      rules:
        service:
          files: ["**/internal/service/**", "!$test"]
          deny: [pkg: nexus/internal/door]
        rhythm:
          files: ["**/internal/rhythm/**", "**/briefing/*.go", "!$test"]
          deny: [pkg: nexus/internal/door, pkg: nexus/internal/service]
        reading:
          files: ["**/internal/reading/**", "**/lint/*.go", "**/search/*.go", "!$test"]
          deny: [pkg: nexus/internal/door, pkg: nexus/internal/service, pkg: nexus/internal/rhythm,
            pkg: nexus/briefing]
        memory:
          files: ["**/internal/memory/**", "!$test"]
          deny: [pkg: nexus/internal/door, pkg: nexus/internal/service, pkg: nexus/internal/rhythm,
            pkg: nexus/briefing, pkg: nexus/internal/reading, pkg: nexus/lint, pkg: nexus/search]
        team:
          files: ["**/internal/team/**", "!$test"]
          deny: [pkg: nexus/internal/door, pkg: nexus/internal/service, pkg: nexus/internal/rhythm,
            pkg: nexus/briefing, pkg: nexus/internal/reading, pkg: nexus/lint, pkg: nexus/search,
            pkg: nexus/internal/memory]
        upkeep:
          files: ["**/internal/upkeep/**", "!$test"]
          deny: [pkg: nexus/internal/door, pkg: nexus/internal/service, pkg: nexus/internal/rhythm,
            pkg: nexus/briefing, pkg: nexus/internal/reading, pkg: nexus/lint, pkg: nexus/search,
            pkg: nexus/internal/memory, pkg: nexus/internal/team]
        host:
          files: ["**/internal/host/**", "**/internal/transcript/**", "**/internal/document/**", "!$test"]
          deny: [pkg: nexus/internal/door, pkg: nexus/internal/service, pkg: nexus/internal/rhythm,
            pkg: nexus/briefing, pkg: nexus/internal/reading, pkg: nexus/lint, pkg: nexus/search,
            pkg: nexus/internal/memory, pkg: nexus/internal/team, pkg: nexus/internal/upkeep]
        change:
          files: ["**/internal/change/**", "!$test"]
          deny: [pkg: nexus/internal/door, pkg: nexus/internal/service, pkg: nexus/internal/rhythm,
            pkg: nexus/briefing, pkg: nexus/internal/reading, pkg: nexus/lint, pkg: nexus/search,
            pkg: nexus/internal/memory, pkg: nexus/internal/team, pkg: nexus/internal/upkeep,
            pkg: nexus/internal/host, pkg: nexus/internal/document, pkg: nexus/internal/transcript]
        model:
          files: ["**/internal/model/**", "**/vault/*.go", "!$test"]
          deny: [pkg: nexus/internal/door, pkg: nexus/internal/service, pkg: nexus/internal/rhythm,
            pkg: nexus/briefing, pkg: nexus/internal/reading, pkg: nexus/lint, pkg: nexus/search,
            pkg: nexus/internal/memory, pkg: nexus/internal/team, pkg: nexus/internal/upkeep,
            pkg: nexus/internal/transcript,
            pkg: nexus/internal/host, pkg: nexus/internal/document, pkg: nexus/internal/change]
        meaning:
          files: ["**/internal/meaning/**", "!$test"]
          deny: [pkg: nexus/internal/door, pkg: nexus/internal/service, pkg: nexus/internal/rhythm,
            pkg: nexus/briefing, pkg: nexus/internal/reading, pkg: nexus/lint, pkg: nexus/search,
            pkg: nexus/internal/memory, pkg: nexus/internal/team, pkg: nexus/internal/upkeep,
            pkg: nexus/internal/transcript,
            pkg: nexus/internal/host, pkg: nexus/internal/document, pkg: nexus/internal/change, pkg: nexus/internal/model, pkg: nexus/vault]
        storage:
          files: ["**/internal/storage/**", "!$test"]
          deny: [pkg: nexus/internal/door, pkg: nexus/internal/service, pkg: nexus/internal/rhythm,
            pkg: nexus/briefing, pkg: nexus/internal/reading, pkg: nexus/lint, pkg: nexus/search,
            pkg: nexus/internal/memory, pkg: nexus/internal/team, pkg: nexus/internal/upkeep,
            pkg: nexus/internal/transcript, pkg: nexus/internal/meaning,
            pkg: nexus/internal/host, pkg: nexus/internal/document, pkg: nexus/internal/change, pkg: nexus/internal/model, pkg: nexus/vault]
        rules:
          files: ["**/schema/*.go", "**/agents-policy/*.go", "!$test"]
          deny: [pkg: nexus/internal/door, pkg: nexus/internal/service, pkg: nexus/internal/rhythm,
            pkg: nexus/briefing, pkg: nexus/internal/reading, pkg: nexus/lint, pkg: nexus/search,
            pkg: nexus/internal/memory, pkg: nexus/internal/team, pkg: nexus/internal/upkeep,
            pkg: nexus/internal/transcript, pkg: nexus/internal/meaning,
            pkg: nexus/internal/host, pkg: nexus/internal/document, pkg: nexus/internal/change, pkg: nexus/internal/model, pkg: nexus/vault,
            pkg: nexus/internal/storage]
        ground:
          files: ["**/internal/text/**", "**/internal/fault/**", "**/internal/parallel/**", "!$test"]
          deny: [pkg: nexus/internal/door, pkg: nexus/internal/service, pkg: nexus/internal/rhythm,
            pkg: nexus/briefing, pkg: nexus/internal/reading, pkg: nexus/lint, pkg: nexus/search,
            pkg: nexus/internal/memory, pkg: nexus/internal/team, pkg: nexus/internal/upkeep,
            pkg: nexus/internal/transcript, pkg: nexus/internal/meaning,
            pkg: nexus/internal/host, pkg: nexus/internal/document, pkg: nexus/internal/change, pkg: nexus/internal/model, pkg: nexus/vault,
            pkg: nexus/internal/storage, pkg: nexus/schema, pkg: nexus/agents-policy]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
