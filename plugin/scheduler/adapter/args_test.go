package adapter

import (
	"fmt"
	"testing"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"osfilter"
)

func TestEveryArgIsRead(t *testing.T) {
	a := withArgs(`{"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "OSFilterArgs",
		"defaultOS": "windows", "neutralLabels": ["example.com/spot"], "dryRun": true}`)
	expect(t, a.options, osfilter.Options{DefaultOS: osfilter.Windows, NeutralLabels: []string{"example.com/spot"}})
	expect(t, a.isDryRun, true)
	expect(t, withArgs(`{"defaultOS": null, "neutralLabels": null, "dryRun": null}`).options, osfilter.Options{})
}

func TestABadArgIsRefusedByName(t *testing.T) {
	for args, words := range map[string]string{
		`{"defaultOs": "linux"}`:               `unknown field "defaultOs"; the fields are defaultOS`,
		`{"dryRun": true, "dryRun": false}`:    `duplicate field "dryRun"`,
		`{"dryRun": "true"}`:                   "dryRun of type bool",
		`{"neutralLabels": "spot"}`:            "neutralLabels of type []string",
		`{"defaultOS": "Linux"}`:               `defaultOS: expected linux or windows, found "Linux"`,
		`{"neutralLabels": ["a", "spot=yes"]}`: `neutralLabels[1]: expected a label's key, found "spot=yes"`,
		`{"kind": "NodeAffinityArgs"}`:         `kind: expected OSFilterArgs, found "NodeAffinityArgs"`,
	} {
		_, err := New(&runtime.Unknown{Raw: []byte(args)})
		expectWords(t, fmt.Sprint(err), words)
	}
	_, err := New(&v1.Pod{})
	expectWords(t, fmt.Sprint(err), "expected OSFilterArgs")
}
