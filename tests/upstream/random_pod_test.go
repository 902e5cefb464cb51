package upstream

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	v1 "k8s.io/api/core/v1"
)

// A field is any place in a pod's spec. They are found in upstream's types, so a rule about a field
// that osfilter has never heard of is met too.
type field struct {
	path   []string // with firstItem for a list
	values []any
}

const firstItem = "[0]"

func parseGo(path string) *ast.File {
	return must(parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution))
}

// enumValues gives the string constants of each type in the core API.
var enumValues = sync.OnceValue(func() map[string][]any {
	values := map[string][]any{}
	for node := range ast.Preorder(parseGo(*apiSource + "/core/v1/types.go")) {
		if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
			name, isNamed := spec.Type.(*ast.Ident)
			literal, isLiteral := spec.Values[0].(*ast.BasicLit)
			if isNamed && isLiteral && literal.Kind == token.STRING {
				values[name.Name] = append(values[name.Name], must(strconv.Unquote(literal.Value)))
			}
		}
	}
	return values
})

func valuesOf(t reflect.Type) []any {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[v1.ResourceList]():
		return []any{object{}, object{"cpu": "0"}, object{"cpu": "1"}, object{"memory": "1Gi"},
			object{"hugepages-2Mi": "2Mi"}, object{"ephemeral-storage": "1Gi"}, object{"example.com/gpu": "1"}}
	case t.Name() == "Quantity" || t.Name() == "IntOrString" || kind == reflect.Int32 || kind == reflect.Int64:
		return []any{0, 1, 1000}
	case reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()):
		return nil
	case kind == reflect.Bool:
		return []any{false, true}
	case kind == reflect.String:
		return append([]any{"", "a"}, enumValues()[t.Name()]...)
	case kind == reflect.Map:
		return []any{object{}, object{"a": "b"}}
	case kind == reflect.Slice:
		return []any{[]any{}}
	case kind == reflect.Struct:
		return []any{object{}}
	}
	panic("no values are known for " + t.String())
}

func fieldsWithin(t reflect.Type, path []string) (fields []field) {
	add := func(t reflect.Type, step string, more ...any) {
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		path := append(slices.Clip(path), step)
		fields = append(fields, field{path, append(valuesOf(t), more...)})
		fields = append(fields, fieldsWithin(t, path)...)
	}
	if t.Kind() == reflect.Slice {
		add(t.Elem(), firstItem)
	} else if t.Kind() == reflect.Struct {
		for _, member := range reflect.VisibleFields(t) {
			if name, _, _ := strings.Cut(member.Tag.Get("json"), ","); name != "" && name != "-" {
				add(member.Type, name, nil)
			}
		}
	}
	return fields
}

var specFields = sync.OnceValues(func() (all, likeliest []field) {
	for _, f := range fieldsWithin(reflect.TypeFor[v1.PodSpec](), []string{"spec"}) {
		// Each test chooses these itself.
		if f.path[1] == "os" || f.path[1] == "nodeSelector" || slices.Contains(f.path, "nodeAffinity") {
			continue
		}
		all = append(all, f)
		if len(f.path) == 2 || f.path[1] == "resources" || slices.Contains(f.path, "securityContext") {
			likeliest = append(likeliest, f)
		}
	}
	return all, likeliest
})

// with gives a copy of `parent` that has `value` at `path`.
func with(parent any, path []string, value any) any {
	if len(path) == 0 {
		return value
	}
	if path[0] == firstItem {
		items, _ := parent.([]any)
		if len(items) == 0 {
			items = []any{nil}
		}
		return append([]any{with(items[0], path[1:], value)}, items[1:]...)
	}
	members, _ := parent.(object)
	changed := object{path[0]: with(members[path[0]], path[1:], value)}
	for name, member := range members {
		if name != path[0] {
			changed[name] = member
		}
	}
	return changed
}

// set is `with` for a path such as "spec/os/name".
func set(parent any, path string, value any) any {
	return with(parent, strings.Split(path, "/"), value)
}

func plainPod() any {
	return object{
		"apiVersion": "v1", "kind": "Pod", "metadata": object{"name": "p", "namespace": "default"},
		"spec": object{"containers": []any{object{"name": "app", "image": "app"}}},
	}
}

// podWithFields sets each field in turn as `index` counts up, and a few others beside it.
func (r random) podWithFields(index int) any {
	all, likeliest := specFields()
	pod := plainPod()
	for _, f := range append(upTo(r, 4, func() field { return pick(r, likeliest...) }), all[index%len(all)]) {
		pod = with(pod, f.path, pick(r, f.values...))
	}
	return pod
}

// osField is a value for spec.os.
func (r random) osField() any {
	if r.oneIn(8) {
		return pick[any](r, nil, object{}, object{"name": ""}, object{"name": "Linux"}, object{"name": "darwin"})
	}
	return object{"name": pick(r, "linux", "windows")}
}
