// The baseline: a scheduler extender as one would write it with the standard library. It has a node
// cache, decodes only the fields that it needs, and checks spec.os.name alone.
//
// It reads a list of nodes from standard input, prints its port, and serves on loopback.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
)

const wrongOS = "node(s) didn't match the pod's spec.os.name"

type node struct {
	Metadata struct{ Name string }
	Status   struct {
		NodeInfo struct{ OperatingSystem string }
	}
}

type nodeList struct {
	Metadata struct{}          `json:"metadata"`
	Items    []json.RawMessage `json:"items"`
}

type request struct {
	Pod struct {
		Spec struct{ OS struct{ Name string } }
	}
	Nodes     *nodeList
	NodeNames []string
}

type response struct {
	Nodes                      *nodeList
	NodeNames                  []string
	FailedNodes                map[string]string
	FailedAndUnresolvableNodes map[string]string
	Error                      string
}

func filter(in *request, cache map[string]string) (*response, error) {
	out := &response{
		FailedNodes:                map[string]string{},
		FailedAndUnresolvableNodes: make(map[string]string, len(in.NodeNames)/2),
	}
	fits := func(name, system string) bool {
		if wanted := in.Pod.Spec.OS.Name; wanted == "" || wanted == system {
			return true
		}
		out.FailedAndUnresolvableNodes[name] = wrongOS
		return false
	}

	if in.Nodes == nil {
		out.NodeNames = make([]string, 0, len(in.NodeNames))
		for _, name := range in.NodeNames {
			if fits(name, cache[name]) {
				out.NodeNames = append(out.NodeNames, name)
			}
		}
		return out, nil
	}
	out.Nodes = &nodeList{}
	for _, raw := range in.Nodes.Items {
		var n node
		if err := json.Unmarshal(raw, &n); err != nil {
			return nil, err
		}
		if fits(n.Metadata.Name, n.Status.NodeInfo.OperatingSystem) {
			out.Nodes.Items = append(out.Nodes.Items, raw)
		}
	}
	return out, nil
}

func main() {
	var nodes struct{ Items []node }
	if err := json.NewDecoder(os.Stdin).Decode(&nodes); err != nil {
		log.Fatal(err)
	}
	cache := map[string]string{}
	for _, n := range nodes.Items {
		cache[n.Metadata.Name] = n.Status.NodeInfo.OperatingSystem
	}

	http.HandleFunc("/filter", func(w http.ResponseWriter, r *http.Request) {
		var in request
		var out *response
		err := json.NewDecoder(r.Body).Decode(&in)
		if err == nil {
			out, err = filter(&in, cache)
		}
		if err != nil {
			out = &response{Error: err.Error()}
		}
		w.Header().Set("Content-Type", "application/json")
		if err := json.NewEncoder(w).Encode(out); err != nil {
			log.Print(err)
		}
	})

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(listener.Addr().(*net.TCPAddr).Port)
	log.Fatal(http.Serve(listener, nil))
}
