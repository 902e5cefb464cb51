// osfilter-scheduler is kube-scheduler with the OSFilter plugin. See docs/scheduler.md.
package main

import (
	"os"

	"k8s.io/component-base/cli"
	_ "k8s.io/component-base/logs/json/register"          // --logging-format=json
	_ "k8s.io/component-base/metrics/prometheus/clientgo" // the stock scheduler's metrics
	_ "k8s.io/component-base/metrics/prometheus/version"
	"k8s.io/kubernetes/cmd/kube-scheduler/app"

	"osfilter-scheduler/adapter"
)

func main() {
	os.Exit(cli.Run(app.NewSchedulerCommand(app.WithPlugin(adapter.Name, newPlugin))))
}
