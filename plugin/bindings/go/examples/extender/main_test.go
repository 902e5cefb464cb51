package main

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"testing"

	"osfilter"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func recorded(t *testing.T, name string) []byte {
	request, err := os.ReadFile("../../../../../tests/data/wire/" + name + ".json")
	check(t, err)
	return request
}

// keptBy lists the nodes in a response of any form.
func keptBy(t *testing.T, response *http.Response) []string {
	var result struct {
		NodeNames             []string
		NodeNameToMetaVictims map[string]any
		Nodes                 struct {
			Items []struct{ Metadata struct{ Name string } }
		}
	}
	check(t, json.NewDecoder(response.Body).Decode(&result))
	kept := result.NodeNames
	for name := range result.NodeNameToMetaVictims {
		kept = append(kept, name)
	}
	for _, node := range result.Nodes.Items {
		kept = append(kept, node.Metadata.Name)
	}
	return kept
}

func TestRecordedRequests(t *testing.T) {
	var full struct{ Nodes json.RawMessage }
	check(t, json.Unmarshal(recorded(t, "filter-nodes"), &full))
	nodes, err := osfilter.ParseNodes(full.Nodes)
	check(t, err)
	server := httptest.NewServer(extender(nodes))
	defer server.Close()
	post := func(verb string, request []byte) *http.Response {
		response, err := http.Post(server.URL+"/"+verb, "application/json", bytes.NewReader(request))
		check(t, err)
		t.Cleanup(func() { response.Body.Close() })
		return response
	}

	for _, verb := range []string{"filter", "preempt"} {
		for _, form := range []string{"-names", "-nodes"} {
			kept := keptBy(t, post(verb, recorded(t, verb+form)))
			if !reflect.DeepEqual(kept, []string{"windows-0"}) {
				t.Errorf("%s%s kept %v", verb, form, kept)
			}
		}
	}
	if status := post("preempt", []byte("{")).StatusCode; status != http.StatusBadRequest {
		t.Errorf("a request that is cut off got status %d", status)
	}
}
