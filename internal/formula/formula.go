// Package formula compiles the formulas of a model string to closures on float64,
// and on intervals, with which it finds their steps, kinks and peaks.
// It takes the syntax from the parser of expr-lang/expr, and offers arithmetic,
// comparisons, a choice c ? a : b, and a fixed list of functions.
package formula

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
)

// Limits on a formula: its characters, and how deep its parentheses go.
const (
	MaxLength  = 2000
	MaxNesting = 32
)

// Variables is a set of the two variables.
type Variables uint8

// The size s of a jump, and its location x.
const (
	Size Variables = 1 << iota
	Location
)

// A Formula is safe for concurrent use.
type Formula struct {
	// Uses holds the variables that occur.
	Uses  Variables
	text  string
	nodes int
	expression
}

// At evaluates the formula.
func (f Formula) At(s, x float64) float64 { return f.at(s, x) }

// String returns the formula, with no spaces if it needs none.
func (f Formula) String() string { return f.text }

var locationName = regexp.MustCompile(`\bx\b`)

// Fixed returns the text of the formula at one location.
func (f Formula) Fixed(x float64) string {
	return locationName.ReplaceAllLiteralString(f.text, strconv.FormatFloat(x, 'g', -1, 64))
}

// An Error is a fault at a place in a formula.
type Error struct {
	// Offset counts the characters before the fault.
	Offset int
	Reason string
}

func (e *Error) Error() string { return e.Reason }

// foreign matches what the parser would read as a string, a list or a comment.
var foreign = regexp.MustCompile(`[^\w\s.+\-*/^(),<>=?:&|!]|//|/\*`)

// Compile reads a formula in the allowed variables. Its error is an *Error.
func Compile(text string, allowed Variables) (Formula, error) {
	f, err := compile(text, allowed)
	if words := strings.Fields(text); err == nil && len(words) > 1 {
		f.text = strings.Join(words, " ")
		if tight, err := compile(strings.Join(words, ""), allowed); err == nil {
			f = tight
		}
	}
	return f, err
}

func compile(text string, allowed Variables) (Formula, error) {
	if len(text) > MaxLength {
		return Formula{}, &Error{MaxLength, fmt.Sprintf("a formula has at most %d characters", MaxLength)}
	}
	if at := foreign.FindStringIndex(text); at != nil {
		return Formula{}, &Error{utf8.RuneCountInString(text[:at[0]]), fmt.Sprintf("%q has no meaning in a formula", text[at[0]:at[1]])}
	}
	for i := range text {
		if strings.Count(text[:i+1], "(")-strings.Count(text[:i+1], ")") > MaxNesting {
			return Formula{}, &Error{i, fmt.Sprintf("parentheses go at most %d deep", MaxNesting)}
		}
	}
	// The parser would read the ?. of c?.3:.7 as one operator.
	spaced := strings.ReplaceAll(text, "?.", "? .")
	f, fault := parse(spaced, allowed)
	if fault != nil {
		for i := 0; i < min(fault.Offset, len(text)); i++ {
			if strings.HasPrefix(text[i:], "?.") {
				fault.Offset--
			}
		}
		return Formula{}, fault
	}
	f.text = text
	return f, nil
}

func parse(text string, allowed Variables) (Formula, *Error) {
	tree, err := parser.Parse(text)
	if fault := new(file.Error); errors.As(err, &fault) {
		reason := strings.Replace(fault.Message, "token EOF", "end", 1)
		if strings.Contains(reason, "Identifier") || strings.Contains(reason, "bad number") {
			reason += " (write a product with *)"
		}
		return Formula{}, &Error{min(fault.From, len(text)), reason}
	} else if err != nil {
		return Formula{}, &Error{0, err.Error()}
	}
	c := compiler{allowed: allowed}
	root := c.node(tree.Node)
	if c.err != nil {
		return Formula{}, c.err
	}
	return Formula{Uses: c.used, nodes: c.nodes, expression: root}, nil
}

// A compiler keeps the first fault that it meets.
type compiler struct {
	allowed, used Variables
	nodes         int
	err           *Error
}

func (c *compiler) fail(node ast.Node, reason string) expression {
	if c.err == nil {
		c.err = &Error{node.Location().From, reason}
	}
	return constant(math.NaN())
}

func (c *compiler) node(node ast.Node) expression {
	c.nodes++
	switch n := node.(type) {
	case *ast.IntegerNode:
		return constant(float64(n.Value))
	case *ast.FloatNode:
		return constant(n.Value)
	case *ast.IdentifierNode:
		return c.name(n)
	case *ast.UnaryNode:
		if sign, ok := map[string]float64{"+": 1, "-": -1}[n.Operator]; ok {
			return arithmetic["*"].of(constant(sign), c.node(n.Node))
		}
	case *ast.BinaryNode:
		if pairs := chained(n); pairs != nil {
			return c.chain(pairs)
		}
		if operator, ok := arithmetic[n.Operator]; ok {
			return operator.of(c.node(n.Left), c.node(n.Right))
		}
		if connective, ok := connectives[n.Operator]; ok {
			return connected(connective, c.node(n.Left), c.node(n.Right))
		}
	case *ast.ConditionalNode:
		if n.Cond == n.Exp1 { // a ?: b
			break
		}
		return choice(c.node(n.Cond), c.node(n.Exp1), c.node(n.Exp2))
	case *ast.BuiltinNode:
		return c.call(n, n.Name, n.Arguments)
	case *ast.CallNode:
		if name, ok := n.Callee.(*ast.IdentifierNode); ok {
			return c.call(name, name.Value, n.Arguments)
		}
	}
	return c.fail(node, "a formula holds only numbers, + - * / ^, < <= > >= && ||, c ? a : b, and functions")
}

// chained returns the comparisons of a chain, or nil if the node is none. The parser
// writes a < b < c as a < b && b < c, with one node for both b.
func chained(node ast.Node) []*ast.BinaryNode {
	n, ok := node.(*ast.BinaryNode)
	switch {
	case ok && comparisons[n.Operator] != nil:
		return []*ast.BinaryNode{n}
	case ok && n.Operator == "&&":
		left, right := chained(n.Left), chained(n.Right)
		if left != nil && right != nil && left[len(left)-1].Right == right[0].Left {
			return append(left, right...)
		}
	}
	return nil
}

func (c *compiler) chain(pairs []*ast.BinaryNode) expression {
	first := c.node(pairs[0].Left)
	links := make([]link, len(pairs))
	for i, pair := range pairs {
		links[i] = link{comparisons[pair.Operator], c.node(pair.Right)}
	}
	return chain(first, links)
}

func (c *compiler) name(n *ast.IdentifierNode) expression {
	switch {
	case n.Value == "pi":
		return constant(math.Pi)
	case n.Value == "e":
		return constant(math.E)
	case n.Value == "s" && c.allowed&Size != 0:
		c.used |= Size
		return size
	case n.Value == "x" && c.allowed&Location != 0:
		c.used |= Location
		return location
	}
	names := [...]string{"", "s (the size), ", "x (the location), ", "s (the size), x (the location), "}[c.allowed]
	return c.fail(n, fmt.Sprintf("unknown name %.40q: the names here are %spi and e", n.Value, names))
}

func (c *compiler) call(node ast.Node, name string, arguments []ast.Node) expression {
	one, isOne := ofOne[name]
	two, isTwo := ofTwo[name]
	switch {
	case isOne && len(arguments) == 1:
		return one.of(c.node(arguments[0]))
	case isTwo && len(arguments) == 2:
		return two.of(c.node(arguments[0]), c.node(arguments[1]))
	case isOne:
		return c.fail(node, name+" takes one argument")
	case isTwo:
		return c.fail(node, name+" takes two arguments")
	}
	known := slices.AppendSeq(slices.Collect(maps.Keys(ofOne)), maps.Keys(ofTwo))
	slices.Sort(known)
	return c.fail(node, fmt.Sprintf("unknown function %.40q: the functions are %s", name, strings.Join(known, ", ")))
}
