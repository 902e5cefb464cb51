package adapter

import (
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/json"

	"osfilter"
)

type args struct {
	metav1.TypeMeta `json:",inline"`
	DefaultOS       string   `json:"defaultOS"`
	NeutralLabels   []string `json:"neutralLabels"`
	DryRun          bool     `json:"dryRun"`
}

var systems = map[string]osfilter.Systems{"": 0, "linux": osfilter.Linux, "windows": osfilter.Windows}

// decodeArgs refuses an unknown field, which the scheduler's own DecodeInto would pass over.
func decodeArgs(object runtime.Object) (options osfilter.Options, isDryRun bool, err error) {
	if object == nil {
		return options, false, nil
	}
	unknown, ok := object.(*runtime.Unknown)
	if !ok {
		return options, false, fmt.Errorf("expected %sArgs, found %T", Name, object)
	}
	var given args
	faults, err := json.UnmarshalStrict(unknown.Raw, &given)
	if err != nil {
		return options, false, err
	}
	if len(faults) > 0 {
		return options, false, fmt.Errorf("%w; the fields are defaultOS, neutralLabels and dryRun", faults[0])
	}
	options = osfilter.Options{DefaultOS: systems[given.DefaultOS], NeutralLabels: given.NeutralLabels}
	return options, given.DryRun, given.validate()
}

func (a *args) validate() error {
	var faults []error
	if a.Kind != "" && a.Kind != Name+"Args" {
		faults = append(faults, fmt.Errorf("kind: expected %sArgs, found %q", Name, a.Kind))
	}
	if _, ok := systems[a.DefaultOS]; !ok {
		faults = append(faults, fmt.Errorf("defaultOS: expected linux or windows, found %q", a.DefaultOS))
	}
	for i, key := range a.NeutralLabels {
		if len(validation.IsQualifiedName(key)) > 0 {
			faults = append(faults, fmt.Errorf("neutralLabels[%d]: expected a label's key, found %q", i, key))
		}
	}
	return errors.Join(faults...)
}
