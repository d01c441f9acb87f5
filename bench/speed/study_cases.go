//go:build unix

package main

func init() { sections["Studies"] = studies }

func studies() (all []benchmark) {
	for _, line := range []string{
		"study truncation gengamma:sigma=0.9", "study convergence additive:d=3,z=0.5", "study tightness compound:d=3,phi=1", "figures figures",
	} {
		all = append(all, benchmark{name: "`" + line + "`", commands: []string{line}, seconds: 10, baseline: "stated", target: 1})
	}
	return all
}
