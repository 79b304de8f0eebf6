package history

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/assay-sql/assay/plan"
)

// storedFields reads back the JSON of plan.Fields, in its order and with all its digits.
type storedFields plan.Fields

// Scan implements sql.Scanner.
func (f *storedFields) Scan(column any) error {
	decoder := json.NewDecoder(strings.NewReader(fmt.Sprint(column)))
	decoder.UseNumber()
	value, err := decodeDatum(decoder)
	fields, _ := value.(plan.Fields)
	*f = storedFields(fields)
	return err
}

func decodeDatum(decoder *json.Decoder) (plan.Datum, error) {
	token, err := decoder.Token()
	switch token := token.(type) {
	case string:
		return plan.Text(token), nil
	case bool:
		return plan.Flag(token), nil
	case json.Number:
		if count, err := token.Int64(); err == nil {
			return plan.Count(count), nil
		}
		return plan.Number(token), nil
	case json.Delim:
		return decodeMembers(decoder, token)
	}
	return plan.Null{}, err
}

func decodeMembers(decoder *json.Decoder, opening json.Delim) (plan.Datum, error) {
	var list plan.List
	var fields plan.Fields
	for decoder.More() {
		first, err := decodeDatum(decoder)
		if err == nil && opening == '{' {
			var value plan.Datum
			value, err = decodeDatum(decoder)
			fields = append(fields, plan.Field{Name: first.String(), Value: value})
		}
		if err != nil {
			return nil, err
		}
		list = append(list, first.String())
	}
	_, err := decoder.Token()
	if opening == '{' {
		return fields, err
	}
	return list, err
}
