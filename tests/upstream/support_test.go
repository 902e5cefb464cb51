// Package upstream compares osfilter's answers with those of Kubernetes' and containerd's own code.
// `./dev upstream` builds what it needs, and gives it these flags.
package upstream

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"osfilter"
)

var (
	pairCount        = flag.Int("pairs", 100_000, "how many random inputs each comparison takes")
	seed             = flag.Uint64("seed", 1, "the seed of those inputs")
	release          = flag.String("release", "", "the Kubernetes version, such as v1.34.4")
	kubernetesSource = flag.String("kubernetes-source", "", "the folder of k8s.io/kubernetes")
	apiSource        = flag.String("api-source", "", "the folder of k8s.io/api")
	programs         = flag.String("programs", "", "the folder of the programs that the tests run")
)

const fits = "Fits"

// Inputs are built as JSON, and not from Kubernetes' types, so that they can hold null, {} and [].
type object = map[string]any

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func encode(value any) []byte {
	return must(json.Marshal(value))
}

func convert[T any](value any) *T {
	converted := new(T)
	return must(converted, json.Unmarshal(encode(value), converted))
}

// recorded reads a file of tests/data/cases.
func recorded[Case any](name string) (cases []Case) {
	for line := range bytes.Lines(must(os.ReadFile("../data/cases/" + name))) {
		cases = append(cases, *convert[Case](json.RawMessage(line)))
	}
	return cases
}

// answers gives a program one line for each question, and takes one line back for each.
func answers(t *testing.T, program *exec.Cmd, questions []string) []string {
	t.Helper()
	var complaints bytes.Buffer
	program.Stdin, program.Stderr = strings.NewReader(strings.Join(questions, "\n")+"\n"), &complaints
	out, err := program.Output()
	lines := strings.Fields(string(out))
	if err != nil || len(lines) != len(questions) {
		t.Fatalf("%v gave %d answers to %d questions: %v\n%s", program, len(lines), len(questions), err, &complaints)
	}
	return lines
}

func ourReason(pod, node any, options *osfilter.Options) string {
	return must(osfilter.Check(encode(pod), encode(node), options)).Reason()
}

type random struct{ *rand.Rand }

func newRandom() random {
	return random{rand.New(rand.NewPCG(*seed, 0))}
}

func (r random) oneIn(n int) bool {
	return r.IntN(n) == 0
}

func pick[T any](r random, choices ...T) T {
	return choices[r.IntN(len(choices))]
}

// upTo makes a list of at most `most` items.
func upTo[T any](r random, most int, item func() T) []T {
	items := make([]T, r.IntN(most+1))
	for i := range items {
		items[i] = item()
	}
	return items
}

// A tally counts how the comparisons of one test came out.
type tally struct {
	t        *testing.T
	outcomes map[string]int
	failures int
}

// newTally takes each outcome that is allowed: an answer on which both sides agree, or a difference
// that is meant. Each must also occur, or the inputs have stopped reaching it.
func newTally(t *testing.T, allowed ...string) *tally {
	tally := &tally{t: t, outcomes: map[string]int{}}
	for _, outcome := range allowed {
		tally.outcomes[outcome] = 0
	}
	t.Cleanup(func() {
		var report strings.Builder
		for _, outcome := range slices.Sorted(maps.Keys(tally.outcomes)) {
			fmt.Fprintf(&report, "\n%7d  %s", tally.outcomes[outcome], outcome)
			if tally.outcomes[outcome] == 0 {
				t.Errorf("no input gave %q", outcome)
			}
		}
		t.Log(report.String())
	})
	return tally
}

func (c *tally) count(outcome string, input any) {
	if _, isAllowed := c.outcomes[outcome]; isAllowed {
		c.outcomes[outcome]++
	} else if c.failures++; c.failures <= 10 {
		c.t.Errorf("%s\n%s", outcome, encode(input))
	}
}

// compared is the outcome of two answers that should be the same.
func compared(theirs, ours any) string {
	if fmt.Sprint(theirs) == fmt.Sprint(ours) {
		return fmt.Sprint(ours)
	}
	return fmt.Sprintf("upstream gives %v, and osfilter %v", theirs, ours)
}
