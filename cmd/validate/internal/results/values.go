package results

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A Setting is the value that a sweep gives to a key.
type Setting struct{ Key, Value string }

// Number returns the value as a number, unless it is a word such as 2+2.
func (s Setting) Number() (value float64, ok bool) {
	value, err := strconv.ParseFloat(s.Value, 64)
	return value, err == nil && json.Valid([]byte(s.Value))
}

// Settings are a point of a sweep's grid, in the order of the --vary flags. In
// JSON they are an object.
type Settings []Setting

// String returns the settings as they would stand in a model.
func (s Settings) String() string {
	words := make([]string, len(s))
	for i, setting := range s {
		words[i] = setting.Key + "=" + setting.Value
	}
	return strings.Join(words, ",")
}

// MarshalJSON keeps the order of the keys.
func (s Settings) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(s))
	for i, setting := range s {
		value := []byte(setting.Value)
		if _, ok := setting.Number(); !ok {
			value = quote(setting.Value)
		}
		members[i] = fmt.Appendf(nil, "%s:%s", quote(setting.Key), value)
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}

// UnmarshalJSON reads what MarshalJSON writes.
func (s *Settings) UnmarshalJSON(data []byte) error {
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	if open, _ := d.Token(); open != json.Delim('{') {
		return errors.New("vary is not an object")
	}
	for *s = nil; d.More(); {
		key, _ := d.Token() // the caller has checked the syntax
		value, _ := d.Token()
		if _, nested := value.(json.Delim); nested {
			return errors.New("vary holds more than numbers and words")
		}
		*s = append(*s, Setting{fmt.Sprint(key), fmt.Sprint(value)})
	}
	return nil
}

func quote(text string) []byte {
	quoted, _ := marshal(text) // every string has a JSON form
	return quoted
}

// MaxShards is the most shards that a job can be cut into.
const MaxShards = 100_000

// A Shard is share Index, from 1, of Count equal shares of a job's cases. The
// zero Shard is the whole job.
type Shard struct{ Index, Count int }

// Holds reports whether the case with that number, from 1, is in the shard. Cases
// are dealt in turn, which spreads a slow corner of a grid over all shards.
func (s Shard) Holds(number int) bool { return s.Count == 0 || (number-1)%s.Count+1 == s.Index }

// String returns i/n, or nothing for the whole job.
func (s Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// MarshalText is String.
func (s Shard) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads i/n.
func (s *Shard) UnmarshalText(text []byte) error {
	i, n, _ := strings.Cut(string(text), "/")
	index, errIndex := strconv.Atoi(i)
	count, errCount := strconv.Atoi(n)
	if errIndex != nil || errCount != nil || index < 1 || index > count || count > MaxShards {
		return fmt.Errorf("a shard is i/n, with i from 1 to n and n at most %d, as in 2/8", MaxShards)
	}
	*s = Shard{index, count}
	return nil
}
