package standin

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/assay-sql/assay/plan"
)

// Result is a statement's answer.
type Result struct {
	Columns []Column
	Rows    []plan.Row
}

// Column is the type of a result's column.
type Column struct {
	Name string
	Type Type
	// Precision and Scale are the digits of a Fixed, and those after its point. The first is 38 if it is left out.
	Precision, Scale int
}

// Type is a type's name on the wire. The stand-in sends values only of those that assay reads, and all else as Text.
type Type string

// The types.
const (
	Fixed Type = "fixed"
	Real  Type = "real"
	Text  Type = "text"
)

const precision, textLength = 38, 16777216

// encode answers in Arrow, as Snowflake does unless told otherwise.
func (r Result) encode() (object, error) {
	fields, described := make([]arrow.Field, len(r.Columns)), make([]object, len(r.Columns))
	for i, column := range r.Columns {
		fields[i] = arrow.Field{Name: "C" + strconv.Itoa(i), Nullable: true, Type: map[Type]arrow.DataType{
			Fixed: &arrow.Decimal128Type{Precision: precision, Scale: int32(column.Scale)},
			Real:  arrow.PrimitiveTypes.Float64,
			Text:  arrow.BinaryTypes.String,
		}[column.Type]}
		described[i] = object{
			"name": cmp.Or(column.Name, fields[i].Name), "type": column.Type, "nullable": true,
			"precision": cmp.Or(column.Precision, precision), "scale": column.Scale, "length": textLength,
		}
	}
	data := object{"queryResultFormat": "arrow", "rowtype": described, "total": len(r.Rows), "returned": len(r.Rows)}
	if len(r.Rows) == 0 {
		return data, nil
	}
	builder := array.NewRecordBuilder(memory.DefaultAllocator, arrow.NewSchema(fields, nil))
	for _, row := range r.Rows {
		for i, value := range row {
			if err := add(builder.Field(i), value, r.Columns[i].Scale); err != nil {
				return nil, err
			}
		}
	}
	var stream bytes.Buffer
	writer := ipc.NewWriter(&stream, ipc.WithSchema(builder.Schema()))
	err := errors.Join(writer.Write(builder.NewRecordBatch()), writer.Close())
	data["rowsetBase64"] = base64.StdEncoding.EncodeToString(stream.Bytes())
	return data, err
}

func add(column array.Builder, value plan.Value, scale int) error {
	if value.Null {
		column.AppendNull()
		return nil
	}
	switch column := column.(type) {
	case *array.StringBuilder:
		column.Append(value.Text)
	case *array.Decimal128Builder:
		n, err := decimal128.FromString(value.Text, precision, int32(scale))
		column.Append(n)
		return err
	default:
		return column.AppendValueFromString(value.Text)
	}
	return nil
}
