package adapter

import (
	"sync"

	"k8s.io/component-base/metrics"
	"k8s.io/component-base/metrics/legacyregistry"

	"osfilter"
)

const (
	outcomeAllFit  = "all-fit"
	outcomeSomeFit = "some-fit"
	outcomeNoneFit = "none-fit"
	outcomeError   = "error"
)

var (
	attempts = metrics.NewCounterVec(&metrics.CounterOpts{
		Name: "osfilter_scheduler_attempts_total",
		Help: "Scheduling attempts that OSFilter judged, by how many nodes had a platform that fit.",
	}, []string{"outcome"})
	rejections = metrics.NewCounterVec(&metrics.CounterOpts{
		Name: "osfilter_scheduler_rejections_total",
		Help: "Nodes that OSFilter rejected, or in a dry run would have, by reason.",
	}, []string{"reason"})
)

// registerMetrics runs once, since all profiles share the scheduler's endpoint.
var registerMetrics = sync.OnceFunc(func() {
	legacyregistry.MustRegister(attempts, rejections)
	// An alert on a rate misses the first count of a series that did not start at 0.
	for _, outcome := range []string{outcomeAllFit, outcomeSomeFit, outcomeNoneFit, outcomeError} {
		attempts.WithLabelValues(outcome)
	}
})

func recordAttempt(counts map[osfilter.Verdict]int) {
	outcome := outcomeAllFit
	for verdict, count := range counts {
		if !verdict.Fits() {
			rejections.WithLabelValues(verdict.Reason()).Add(float64(count))
			outcome = outcomeSomeFit
		}
	}
	if counts[osfilter.Fits] == 0 {
		outcome = outcomeNoneFit
	}
	attempts.WithLabelValues(outcome).Inc()
}
