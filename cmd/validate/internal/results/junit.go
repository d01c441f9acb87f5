package results

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/crvsim/crvsim/compare"
)

// junitCounts are the totals of a suite, or of a whole file.
type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	// Time is always 0: some readers need one, and results must not depend on the clock.
	Time int `xml:"time,attr"`
}

type junitFile struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

// A junitSuite is one job.
type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	// Jenkins's schema allows this count here, but not for the whole file.
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string       `xml:"name,attr"`
	Class   string       `xml:"classname,attr"`
	Time    int          `xml:"time,attr"`
	Failure *junitReason `xml:"failure"`
	// Skipped marks an inconclusive case, which neither passed nor failed.
	Skipped *junitReason `xml:"skipped"`
	Output  string       `xml:"system-out"`
}

type junitReason struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (c *junitCounts) add(test junitCase) {
	c.Tests++
	if test.Failure != nil {
		c.Failures++
	}
}

// A junitEncoder writes nothing until the end, because the counts come first.
type junitEncoder struct{ records []Record }

func (e *junitEncoder) next(r Record) (string, error) {
	if _, ok := r.Body.(Validated); !ok {
		return "", fmt.Errorf("JUnit holds the verdicts of run and check, not the results of %s", r.Kind)
	}
	e.records = append(e.records, r)
	return "", nil
}

func (e *junitEncoder) end() string {
	var file junitFile
	for _, job := range Jobs(e.records) {
		suite, seen := junitSuite{Name: job[0].Command}, map[string]bool{}
		for _, r := range job {
			test := junitCaseOf(r)
			if seen[test.Name] { // CI systems would show the two as one
				test.Name += fmt.Sprintf(" (case %d)", r.Case)
			}
			seen[test.Name] = true
			suite.Cases = append(suite.Cases, test)
			suite.add(test)
			file.add(test)
			if test.Skipped != nil {
				suite.Skipped++
			}
		}
		file.Suites = append(file.Suites, suite)
	}
	text, _ := xml.MarshalIndent(file, "", "  ") // text and integers always have a form
	return xml.Header + string(text) + "\n"
}

func junitCaseOf(r Record) junitCase {
	body := r.Body.(Validated)
	v := body.Validation()
	replay := "To replay: " + cmp.Or(r.Replay, r.Command) + "\n"
	test := junitCase{
		Name: cmp.Or(r.Name, r.Vary.String(), v.Model), Class: "validate." + r.Kind, Output: r.heading() + body.Detail() + replay,
	}
	notes := strings.Join(v.notes(), "\n")
	reason := &junitReason{string(v.Verdict) + ": " + printable(strings.Join(v.notes(), "; ")), notes + "\n" + replay}
	switch v.Verdict {
	case compare.Pass:
	case compare.Inconclusive:
		test.Skipped = reason
	default:
		test.Failure = reason
	}
	return test
}
