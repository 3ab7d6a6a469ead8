package check

import (
	"fmt"
	"testing"

	"nexus/schema"
)

func TestSchemaKnowsEveryRule(t *testing.T) {
	for _, r := range rules {
		text := fmt.Appendf(nil, "```yaml nexus\nformat: 1\nlint: {%s: off}\n```\n", r.name)
		if _, err := schema.Parse(text); err != nil {
			t.Error(err)
		}
	}
}
