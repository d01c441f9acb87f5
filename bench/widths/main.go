// Command widths prints the width of the bracket on W*_p^p for pairs with no formula,
// as the tables of docs/methods/pairs.md.
//
//	go run ./bench/widths [-orders 1,2] [TABLE | MODEL OTHER]...
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"strconv"
	"strings"
	"time"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
)

// kernels has a model of each kernel, for a dimension.
var kernels = []string{
	"additive:d=%d,z=0.5", "compound:d=%d,phi=1", "thinned:d=%d,keep=0.3",
	"scored:d=%d,scores=lognormal,sdlog=0.5", "hierarchical:d=%d,alpha=2", "clayton:d=%d,theta=1",
}

type pair [2]string

func (p pair) at(d int) pair { return pair{fmt.Sprintf(p[0], d), fmt.Sprintf(p[1], d)} }

func tables() map[string][]pair {
	t := map[string][]pair{}
	for i, a := range kernels {
		for _, b := range kernels[i+1:] {
			t["plane"] = append(t["plane"], pair{a, b}.at(2))
			t["space"] = append(t["space"], pair{a, b}.at(3))
		}
		if i > 0 {
			t["rays"] = append(t["rays"], pair{a, kernels[0]}.at(10), pair{a, kernels[0]}.at(100), pair{a, "comonotone:d=%d"}.at(100))
		}
	}
	for _, d := range []int{3, 4, 5, 7, 10} {
		t["close"] = append(t["close"], pair{kernels[1], "compound:d=%d,phi=2"}.at(d))
	}
	const rough = ",marginal=gengamma,sigma=0.9"
	for _, p := range []pair{{kernels[0], "comonotone:d=%d"}, {kernels[0], kernels[1]}, {kernels[1], kernels[5]}} {
		t["rough"] = append(t["rough"], pair{p[0] + rough, p[1] + rough}.at(3))
	}
	return t
}

func main() {
	orders := flag.String("orders", "1,1.5,2,3,4", "the orders, with commas between")
	flag.Parse()
	var pairs []pair
	args := flag.Args()
	if len(args) == 0 {
		args = []string{"plane", "space", "rays", "close", "rough"}
	}
	for ; len(args) > 0; args = args[1:] {
		if table, ok := tables()[args[0]]; ok {
			pairs = append(pairs, table...)
		} else if len(args) > 1 {
			pairs, args = append(pairs, pair{args[0], args[1]}), args[1:]
		} else {
			log.Fatalf("%s is no table, and has no second model", args[0])
		}
	}
	fmt.Printf("| Model | Other | p = %s | Slowest |\n|%s\n", strings.ReplaceAll(*orders, ",", " | "), strings.Repeat("---|", 4+strings.Count(*orders, ",")))
	for _, p := range pairs {
		if err := row(p, strings.Split(*orders, ",")); err != nil {
			log.Fatal(err)
		}
	}
}

func row(p pair, orders []string) error {
	line := fmt.Sprintf("| `%s` | `%s` |", p[0], p[1])
	var slowest time.Duration
	for _, text := range orders {
		order, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return err
		}
		start := time.Now()
		var models [2]crv.Model
		for k := range models {
			if models[k], err = crv.Parse(p[k]); err != nil {
				return err
			}
		}
		r, err := analytic.Distance(context.Background(), models[0], models[1], order)
		if err != nil {
			return err
		}
		slowest = max(slowest, time.Since(start))
		line += fmt.Sprintf(" %.2f%% |", 100*(1-r.CostLower/r.CostUpper))
	}
	_, err := fmt.Printf("%s %.1f s |\n", line, slowest.Seconds())
	return err
}
