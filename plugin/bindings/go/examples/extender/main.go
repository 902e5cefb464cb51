// A kube-scheduler extender, with the filter and preempt verbs.
//
// It judges whole Node objects as they are sent. For nodeCacheCapable: true, give it -nodes; a
// program with an informer would keep that set fresh with PutFields and Remove.
package main

import (
	"flag"
	"io"
	"log"
	"net/http"
	"os"
	"time"

	"osfilter"
)

const maxBody = 256 << 20

type verb func([]byte, *osfilter.Nodes, *osfilter.Options, osfilter.Flags) (*osfilter.Reply, error)

func serve(answer verb, nodes *osfilter.Nodes) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var reply *osfilter.Reply
		request, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
		if err == nil {
			reply, err = answer(request, nodes, nil, 0)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.Write(reply.Body)
	}
}

func extender(nodes *osfilter.Nodes) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/filter", serve(osfilter.ExtenderFilter, nodes))
	mux.Handle("/preempt", serve(osfilter.ExtenderPreempt, nodes))
	return mux
}

func main() {
	address := flag.String("listen", "127.0.0.1:8888", "the `address` to serve")
	var nodes *osfilter.Nodes
	flag.Func("nodes", "a `file` from kubectl get nodes -o json", func(path string) error {
		json, err := os.ReadFile(path)
		if err == nil {
			nodes, err = osfilter.ParseNodes(json)
		}
		return err
	})
	flag.Parse()
	server := http.Server{Addr: *address, Handler: extender(nodes), ReadTimeout: 2 * time.Minute}
	log.Fatal(server.ListenAndServe())
}
