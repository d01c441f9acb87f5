package samplefile

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// role is what a column of the file is for.
type role uint8

const (
	roleData     role = iota
	roleID            // named like a row number; read only on request
	roleRowNames      // never read
	roleBlank         // empty and unnamed, left of a table in a spreadsheet
)

// schema describes the columns of a file.
type schema struct {
	names []string // nil without a header
	roles []role
}

// selection holds the positions, from 0, of the columns to read.
type selection struct {
	coords []int
	weight int // -1 for none
}

// label names column j for a message.
func (s schema) label(j int) string {
	if j < len(s.names) && s.names[j] != "" {
		return fmt.Sprintf("column %d (%s)", j+1, excerpt(s.names[j]))
	}
	return fmt.Sprintf("column %d", j+1)
}

// choose resolves the columns that opt asks for.
func (s schema) choose(opt Options) (selection, error) {
	sel := selection{weight: -1}
	if opt.Weights != "" {
		j, err := s.find(opt.Weights)
		if err != nil {
			return sel, fmt.Errorf("--weights: %w", err)
		}
		sel.weight = j
	}
	taken := make([]bool, len(s.roles))
	for _, key := range opt.Columns {
		j, err := s.find(key)
		switch {
		case err != nil:
			return sel, fmt.Errorf("--columns: %w", err)
		case j == sel.weight:
			return sel, fmt.Errorf("%s is in both --columns and --weights", s.label(j))
		case taken[j]:
			return sel, fmt.Errorf("--columns names %s twice", s.label(j))
		}
		taken[j] = true
		sel.coords = append(sel.coords, j)
	}
	if len(opt.Columns) == 0 {
		for j, r := range s.roles {
			if r == roleData && j != sel.weight {
				sel.coords = append(sel.coords, j)
			}
		}
	}
	if len(sel.coords) == 0 {
		return sel, errors.New("has no column of coordinates beside its row names and weights")
	}
	return sel, nil
}

// find returns the position of the column that key names or numbers.
func (s schema) find(key string) (int, error) {
	key = strings.TrimSpace(key)
	digits, explicit := strings.CutPrefix(key, "col")
	n, err := strconv.Atoi(digits)
	numbered := err == nil && 1 <= n && n <= len(s.roles)
	readable := numbered && s.roles[n-1] != roleRowNames && s.roles[n-1] != roleBlank

	named := slices.Index(s.names, key)
	switch {
	case named < 0 && readable:
		return n - 1, nil
	case named < 0 && numbered, named >= 0 && s.roles[named] >= roleRowNames:
		return 0, fmt.Errorf("column %s holds row names or nothing; positions count from the file's first column", key)
	case named < 0:
		return 0, fmt.Errorf("no column %s; %s", excerpt(key), s.choices())
	case slices.Contains(s.names[named+1:], key):
		return 0, fmt.Errorf("several columns are named %s: give a position, from 1", excerpt(key))
	case readable && !explicit && named != n-1:
		return 0, fmt.Errorf("%s is both a position and the name of column %d: write col%d or col%d", key, named+1, n, named+1)
	}
	return named, nil
}

// choices lists the ways to give a column, for a message.
func (s schema) choices() string {
	positions := fmt.Sprintf("give a position from 1 to %d", len(s.roles))
	if s.names == nil {
		return "the file has no header, so " + positions
	}
	var shown []string
	for j, name := range s.names {
		if len(shown) == 12 {
			shown = append(shown, "...")
			break
		}
		if name != "" && s.roles[j] < roleRowNames {
			shown = append(shown, excerpt(name))
		}
	}
	return positions + " or one of " + strings.Join(shown, ", ")
}

// table returns an empty table for the selected columns.
func (s schema) table(sel selection) *Table {
	t := &Table{Dim: len(sel.coords)}
	if s.names != nil {
		for _, j := range sel.coords {
			t.Names = append(t.Names, strings.Clone(s.names[j]))
		}
	}
	return t
}

func negativeWeight(w float64) string { return fmt.Sprintf("the weight %g is negative", w) }

// excerpt quotes the start of a user's text for a message.
func excerpt(s string) string {
	const most = 40
	if len(s) > most {
		s = strings.ToValidUTF8(s[:most], "") + "..."
	}
	return strconv.Quote(s)
}
