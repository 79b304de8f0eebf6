package clickhouse

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

// confirmPlanFits has the server plan a query of every column. That fails if a view or a shard has lost one, and
// shows the types before and after each cast, whether or not the login may see the tables below.
func (d Dialect) confirmPlanFits(ask dialects.Ask, table *schema.Table) error {
	columns, err := d.columnsOf(ask, table.Name)
	if err != nil {
		return err
	}
	selected := []string{"1"}
	for _, column := range columns {
		if !column.isEphemeral {
			selected = append(selected, d.Syntax().Quote(column.name))
		}
	}
	query := "SELECT " + strings.Join(selected, ", ") + " FROM " + d.Syntax().QuoteName(table.Name)
	options, err := planOptions(ask)
	if err != nil {
		return err
	}
	if table.Engine == distributedEngine && !strings.Contains(options, showShards) {
		_, err := ask(query + " WHERE 0")
		return err
	}
	lines, err := ask("EXPLAIN header = 1, actions = 0, optimize = 0" + options + " " + query)
	if err != nil {
		return err
	}
	return confirmCasts(readPlan(lines))
}

func confirmCasts(s *step) error {
	casts := s.says("Convert VIEW") || s.says("Convert target") || s.says("ReadFromRemote")
	for _, input := range s.inputs {
		for _, name := range slices.Sorted(maps.Keys(s.header)) {
			if below, present := input.header[name]; present && casts {
				if err := confirmHolds(name, s.header[name], below); err != nil {
					return err
				}
			}
		}
		if err := confirmCasts(input); err != nil {
			return err
		}
	}
	return nil
}

// confirmSourcesFit is for the engines that pass columns on by name. A plan would leave out the tables that are empty.
func (d Dialect) confirmSourcesFit(ask dialects.Ask, table source, sources []source) error {
	if table.engine == viewEngine || !isIndirect(table.engine) {
		return nil
	}
	if len(sources) == 0 && (table.engine == mergeEngine || table.engine == bufferEngine) {
		return fmt.Errorf("the %s table %q reads no table that this login can see", table.engine, table.name.Table)
	}
	declared, err := d.columnsOf(ask, table.name)
	if err != nil {
		return err
	}
	for _, from := range sources {
		stored, err := d.columnsOf(ask, from.name)
		if err != nil {
			return err
		}
		for _, column := range declared {
			i := slices.IndexFunc(stored, func(c tableColumn) bool { return c.name == column.name })
			switch {
			case column.isAlias, column.isEphemeral:
			case i < 0:
				return fmt.Errorf("it is out of date: %q has no column %q", from.name.Table, column.name)
			default:
				if err := confirmHolds(column.name, column.dataType, stored[i].dataType); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

type tableColumn struct {
	name, dataType       string
	isAlias, isEphemeral bool
}

func (d Dialect) columnsOf(ask dialects.Ask, table schema.Name) ([]tableColumn, error) {
	rows, err := ask(d.rowsAbout("system.columns", table).Selecting("name", "type", "default_kind").SQL())
	columns := make([]tableColumn, len(rows))
	for i, row := range rows {
		columns[i] = tableColumn{name: row[0], dataType: row[1], isAlias: row[2] == "ALIAS", isEphemeral: row[2] == "EPHEMERAL"}
	}
	return columns, err
}

// confirmHolds accepts a declared type that keeps every value of the type below as it is.
func confirmHolds(column, declared, below string) error {
	to, from := types.Read(declared), types.Read(below)
	holds := declared == below || schema.Compare(from, to) != schema.Differs || sameValues(from, to)
	if holds && (nullableType().MatchString(declared) || !nullableType().MatchString(below)) {
		return nil
	}
	return fmt.Errorf("it is out of date: %q is declared as %s, but read from %s", column, declared, below)
}

// sameValues covers the conversions that lose nothing, though no contract would call them a widening.
func sameValues(from, to schema.Type) bool {
	switch {
	case from.Kind == schema.Date:
		return to.Variant == "Date32"
	case from.Kind == schema.Timestamp && to.Kind == schema.Timestamp: // the zone only says how an instant is shown
		fromDigits, _ := from.Param(0)
		toDigits, _ := to.Param(0)
		return toDigits >= fromDigits && (to.Variant != "" || from.Variant == "")
	case from.Kind == schema.Boolean:
		return to.Kind == schema.Integer
	default:
		return from.Kind == schema.Enum && to.Kind == schema.Text
	}
}
