package results

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// FormatVersion numbers the layout of records. Adding a key does not change it.
const FormatVersion = 1

// A Record is one result: one line of JSON or CSV.
type Record struct {
	Meta
	Body Body
	// stored holds the body's keys as a file had them. They are written again as
	// they are, so that a result of another version neither gains nor loses a key.
	stored jsontext.Value
}

// flatRecord is a record as JSON has it: one object.
type flatRecord struct {
	Body jsontext.Value `json:",embed"` //nolint:staticcheck // it does not know the tags of json/v2
	Meta
}

// Meta says where a record came from. It holds nothing that depends on the
// machine, the time or the number of workers.
type Meta struct {
	Format  int    `json:"format"`
	Version string `json:"version"` // of the program
	Kind    string `json:"kind"`    // the registered name of the body
	Seed    uint64 `json:"seed"`
	// Command reproduces this record and the others of its job, in a POSIX shell.
	Command string `json:"command"`

	// The rest is set only in a job of several records: a sweep, a suite or a study.

	// Job is a digest of all the job's cases, which tells an edited suite from
	// the original.
	Job string `json:"job,omitempty"`
	// Case counts from 1 to Cases, over all shards.
	Case  int   `json:"case,omitempty"`
	Cases int   `json:"cases,omitempty"`
	Shard Shard `json:"shard,omitzero"`
	// Replay is the command for this case alone, if there is one.
	Replay string `json:"replay,omitempty"`
	// Name labels a suite's case, and Vary a sweep's.
	Name string   `json:"name,omitempty"`
	Vary Settings `json:"vary,omitempty"`

	// Set is the locations A:B on which the models were evaluated, unless it is all of them.
	Set string `json:"set,omitempty"`
}

// A Body is a pointer to the struct that holds a record's own keys.
type Body interface {
	// Row returns the record's line in a table. All bodies of one type return
	// the same columns.
	Row() []Cell
}

var kinds = map[string]func() Body{}

// Register names a kind of record, so that it can be read. Call it from init.
func Register(kind string, empty func() Body) { kinds[kind] = empty }

func emptyBody(kind string) (Body, error) {
	empty, ok := kinds[kind]
	if !ok {
		return nil, fmt.Errorf("results of kind %.40q are unknown to this version of validate", kind)
	}
	// A number that a file lacks is absent, not 0.
	body := empty()
	value := reflect.ValueOf(body).Elem()
	for _, f := range reflect.VisibleFields(value.Type()) {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if f.Type.Kind() == reflect.Float64 && name != "" && name != "-" && options == "" {
			value.FieldByIndex(f.Index).SetFloat(math.NaN())
		}
	}
	return body, nil
}

// Enumerate makes the records, in order, the cases of one job. Its digest covers
// their names, their replays, and whatever Job held before.
func Enumerate(records []Record) {
	digest := sha256.New()
	for _, r := range records {
		_, _ = fmt.Fprintf(digest, "%q%q%s", r.Name, r.Replay, r.Job) // a hash takes every write
	}
	job := fmt.Sprintf("j%x", digest.Sum(nil)[:6]) // the letter keeps it from reading as a number
	for i := range records {
		records[i].Job, records[i].Case, records[i].Cases = job, i+1, len(records)
	}
}

// MarshalJSON returns one flat object: the body's keys, then those of Meta.
func (r Record) MarshalJSON() ([]byte, error) {
	body := r.stored
	if body == nil {
		var err error
		if body, err = marshal(r.Body); err != nil {
			return nil, err
		}
	}
	meta, err := marshal(r.Meta)
	if err != nil {
		return nil, err
	}
	return slices.Concat(body[:len(body)-1], []byte(","), meta[1:]), nil
}

// UnmarshalJSON reads what MarshalJSON writes.
func (r *Record) UnmarshalJSON(data []byte) error {
	// Another version may give any other key another type.
	var head struct {
		Format json.RawMessage `json:"format"`
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return errNotResult
	}
	if err := checkVersion(string(head.Format)); err != nil {
		return err
	}
	var flat flatRecord
	if err := unmarshal(data, &flat); err != nil {
		return err
	}
	r.Meta, r.stored = flat.Meta, flat.Body
	if r.Cases < 0 || r.Case < min(1, r.Cases) || r.Case > r.Cases {
		return fmt.Errorf("there is no case %d of %d", r.Case, r.Cases)
	}
	var err error
	if r.Body, err = emptyBody(r.Kind); err != nil {
		return err
	}
	if err := unmarshal(data, r.Body); err != nil {
		return err
	}
	if body, ok := r.Body.(shaped); ok {
		return body.checkShape()
	}
	return nil
}

// A shaped body has lists whose lengths must agree before it can be shown.
type shaped interface{ checkShape() error }

var errNotResult = errors.New("this is not a result that validate wrote with --format json or --format csv")

func checkVersion(format string) error {
	switch format {
	case fmt.Sprint(FormatVersion):
		return nil
	case "":
		return errNotResult
	}
	return fmt.Errorf("the result has format version %.20s, but this version of validate reads only format %d", format, FormatVersion)
}
