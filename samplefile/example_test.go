package samplefile_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/crvsim/crvsim/samplefile"
)

func ExampleRead() {
	// As R's write.csv2 saves it: row names, semicolons and decimal commas.
	const file = `"";"x";"y";"w"
"1";0,5;1,25;2
"2";3;0,125;1
`
	t, err := samplefile.Read(context.Background(), strings.NewReader(file), "draws.csv", samplefile.Options{Weights: "w"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(t.Names, t.Values, t.Weights)
	// Output: [x y] [0.5 1.25 3 0.125] [2 1]
}

func ExampleEncoder() {
	e, err := samplefile.NewEncoder(samplefile.FormatOf("draws.csv"), []string{"x1", "x2"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", e.Header(3))
	var buf []byte
	for _, block := range [][]float64{{0.5, 1, 0.1, 2e-30}, {3, 4}} {
		buf = e.Append(buf[:0], block)
		fmt.Printf("%s", buf)
	}
	// Output:
	// x1,x2
	// 0.5,1
	// 0.1,2e-30
	// 3,4
}
