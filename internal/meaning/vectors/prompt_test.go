package vectors

import (
	"fmt"
	"strings"
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/meaning/encoder"
)

func TestAPromptIsWeighedAlongEveryDimension(t *testing.T) {
	numbers := strings.Fields(proposing)
	expect.Equal(t, "the weights and the bias", len(numbers), encoder.Width+1)
	bias := proposes(encoder.Vector{})
	expect.Equal(t, "the bias", fmt.Sprintf("%.3f", bias), numbers[encoder.Width])
	for i := range encoder.Width {
		var v encoder.Vector
		v[i] = 1
		expect.Equal(t, "a weight", fmt.Sprintf("%.3f", proposes(v)-bias), numbers[i])
	}
}
