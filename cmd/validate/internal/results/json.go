package results

import (
	"math"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// jsonOptions are the rules of encoding/json, except that "<=" is left as it is
// and that every float64 has a form: NaN, which means that there is no value, is
// null, and the infinities are the strings "Inf" and "-Inf".
var jsonOptions = json.JoinOptions(
	jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false),
	json.WithMarshalers(json.MarshalToFunc(marshalFloat)), json.WithUnmarshalers(json.UnmarshalFunc(unmarshalFloat)),
)

func marshal[T any](value T) ([]byte, error) { return json.Marshal(value, jsonOptions) }

func unmarshal[T any](data []byte, value T) error { return json.Unmarshal(data, value, jsonOptions) }

func marshalFloat(out *jsontext.Encoder, x float64) error {
	switch {
	case math.IsNaN(x):
		return out.WriteToken(jsontext.Null)
	case math.IsInf(x, 1):
		return out.WriteToken(jsontext.String("Inf"))
	case math.IsInf(x, -1):
		return out.WriteToken(jsontext.String("-Inf"))
	}
	return out.WriteToken(jsontext.Float(x))
}

func unmarshalFloat(data []byte, x *float64) error {
	switch string(data) {
	case "null":
		*x = math.NaN()
	case `"Inf"`:
		*x = math.Inf(1)
	case `"-Inf"`:
		*x = math.Inf(-1)
	default:
		return json.Unmarshal(data, x)
	}
	return nil
}
