package samplefile

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"
)

func countsOf(t *testing.T, text string, opt Options) (string, error) {
	t.Helper()
	c, err := ReadCounts(t.Context(), strings.NewReader(text), "f", opt)
	if err == nil && opt.Dim > 0 {
		err = c.CheckDim(opt.Dim)
	}
	if err != nil {
		return "", err
	}
	return fmt.Sprint(c.Species, c.Groups, c.Rows), nil
}

func TestCountsAreRead(t *testing.T) {
	const named, bare = "[oak ash elm] [north south] [[2 1] [1 0] [0 3]]", "[] [] [[2 1] [1 0] [0 3]]"
	const observations = "north,oak\nnorth,ash\nsouth,oak\nsouth,elm\nnorth,oak\nsouth,elm\nsouth,elm\n"
	yes, no, two := new(true), new(false), Options{Dim: 2}
	for _, c := range []struct {
		text string
		opt  Options
		want string
	}{
		{"species,north,south\noak,2,1\nash,1,0\nelm,0,3\n", two, named},
		{`"","north","south"` + "\n\"oak\",2,1\n\"ash\",1,0\n\"elm\",0,3\n", two, named},
		{"north south\noak 2 1\nash 1 0\nelm 0 3\n", two, named},
		{"Trees\n\ntree;north;south\r\noak;2,0;1,0\r\nash;1,0;0,0\r\nelm;0,0;3,0\r\n;;\r\n", two, named},
		{",species,north,south,family\n0,oak,2,1,F\n1,ash,1,0,O\n2,elm,0,3,U\n", two, named},
		{"# from biom\n#OTU ID\tnorth\tsouth\noak\t2.0\t1.0\nash\t1.0\t0.0\nelm\t0.0\t3.0\n", two, named},
		{"site,oak,ash,elm\nnorth,2,1,0\nsouth,1,0,3\n", Options{Transpose: yes}, named},
		{"species,north,south\noak,2,1\nash,1,0\nelm,0,3\nMean,1,1.33\n", Options{Footer: yes}, named},
		{"species,north,south,total\noak,2,1,3\nash,1,0,1\nelm,0,3,3\n", Options{Columns: []string{"2:3"}}, named},
		{"group,species\n" + observations, two, named},
		{observations, Options{}, named},
		{"group,species\n" + strings.Replace(observations, "\n", "\n\n", 1), two, named},
		{"forest,tree\n" + strings.Replace(observations, "\n", "\n \n", 2), two, named},
		{"Trees\n\nforest,tree\n" + observations, two, named},
		{"Trees, counted\n\ngroup,species\n" + observations, two, named},
		{strings.Replace(observations, "\n", "\n\n", 1), two, named},
		{"group,species\nn,A\nn,a\n", Options{Long: yes}, "[A a] [n] [[1] [1]]"},
		{`"","Var1","Freq"` + "\n" + `"1","4",5` + "\n" + `"2","9",7` + "\n", Options{}, "[4 9] [Freq] [[5] [7]]"},
		{`"","year","size","Freq"` + "\n" + `"1","8","4",5` + "\n" + `"2","9","4",7` + "\n", two, "[4] [8 9] [[5 7]]"},
		{"Var1,Var2,Freq\n1,1,5\n2,1,0\n1,2,3\n2,2,7\n", Options{}, "[1 2] [1 2] [[5 0] [3 7]]"},
		{"forest,tree\n" + observations, two, named},
		{strings.ReplaceAll("group,species\n"+observations, ",", "\t"), two, named},
		{strings.ReplaceAll("group,species\n"+observations, ",", " "), two, named},
		{"north,oak,2\nnorth,ash,1\nsouth,oak,1\nsouth,elm,3\n", two, named},
		{",n,Species,Site,year\n1,1,oak,north,2020\n2,1,ash,north,2020\n3,1,oak,south,2020\n4,3,elm,south,2020\n5,1,oak,north,2021\n", two, named},
		{"tree,forest,stems\noak,north,2\nash,north,1\noak,south,1\nelm,south,3\n", Options{Columns: []string{"forest", "tree", "stems"}}, named},
		{"2 1\n1 0\n0 3\n", two, bare},
		{"2.000000000000000000e+00,1\n1,0\n0,3\n", two, bare},
		{"oak,2,1\nash,1,0\n", two, "[oak ash] [] [[2 1] [1 0]]"},
		{"species,2019,2020\n7,2,1\n9,1,0\n", two, "[7 9] [2019 2020] [[2 1] [1 0]]"},
		{"plot,oak,ash\n1,2,1\n2,1,0\n", Options{Transpose: yes}, "[oak ash] [1 2] [[2 1] [1 0]]"},
		{"group,species\n10,7\n2,3\n2,7\n", two, "[3 7] [2 10] [[1 0] [1 1]]"},
		{"year,species,count\n2020,oak,2\n2019,ash,1\n", two, "[oak ash] [2019 2020] [[0 2] [1 0]]"},
		{"2,oak,2\n1,ash,1\n", Options{Long: yes}, "[oak ash] [1 2] [[0 2] [1 0]]"},
		{"group,species\nsite 1,sp 1\nnone,sp 2\n", two, "[sp 1 sp 2] [site 1 none] [[1 0] [0 1]]"},
		{"species\nQuercus robur\nAcer\nQuercus robur\n", Options{Dim: 1}, "[Quercus robur Acer] [] [[2] [1]]"},
		{"species,count\noak,5\nash,1\n", Options{Dim: 1}, "[oak ash] [count] [[5] [1]]"},
		{"species,n,s\noak,5,0\nash,1,2\n", two, "[oak ash] [n s] [[5 0] [1 2]]"},
		{"draw,species,x1,x2\n1,1,5,0\n1,2,1,2\n", two, "[1 2] [x1 x2] [[5 0] [1 2]]"},
		// Counts that count, or add up, by chance.
		{"1,4\n2,0\n3,1\n4,1\n5,0\n", two, "[] [] [[1 4] [2 0] [3 1] [4 1] [5 0]]"},
		{"a,b\n5,3\n2,4\n7,7\n", two, "[] [a b] [[5 3] [2 4] [7 7]]"},
		{"1\n1\n2\n4\n8\n", Options{Dim: 1}, "[] [] [[1] [1] [2] [4] [8]]"},
		{"1,0,1\n0,1,1\n1,1,2\n", Options{Dim: 3}, "[] [] [[1 0 1] [0 1 1] [1 1 2]]"},
		{"1,0\n0,1\n1,1\n0,2\n1,0\n0,0\n", two, "[] [] [[1 0] [0 1] [1 1] [0 2] [1 0] [0 0]]"},
		{"10,20\n30,10\n40,30\n", Options{Footer: no}, "[] [] [[10 20] [30 10] [40 30]]"},
	} {
		if got, err := countsOf(t, c.text, c.opt); got != c.want {
			t.Errorf("%q: got %s, %v; want %s", c.text, got, err, c.want)
		}
	}
}

func TestCountsAreRefused(t *testing.T) {
	const head = "species,north,south\noak,2,1\n"
	for text, want := range map[string]string{
		"":                                 "no rows of counts",
		"species,north,south\n":            "no rows of counts",
		head + "ash,-1,0\n":                `row 2 (line 3), column 2 ("north"): the count "-1" is negative`,
		head + "ash,1.5,0\n":               "not a whole number",
		head + "ash,1.000,0\n":             "thousands",
		head + "ash,1,\n":                  "empty: write 0",
		head + "ash,NA,1\n":                "write 0",
		head + "ash,1\n":                   "ends after 2 of 3",
		head + "ash,1,1e10\n":              "limit",
		head + "oak,1,1\n":                 "also the species of row 1",
		head + "#3,1,1\n":                  "start a comment",
		head + ",,\nash,1,1\n":             "all the cells are empty",
		head + "Total,2,1\n":               "--footer",
		head + "ash,30,40\nSumme,32,41\n":  "--footer",
		"a,b\n32,41\n2,1\n30,40\n":         "row 1 is the sum",
		"species,a,a\noak,1,2\n":           "repeats the name",
		"a,b,all\n1,0,1\n0,1,1\n":          "may hold totals",
		"1,5,3\n2,0,1\n3,4,4\n":            "may number the species",
		"17,5,3\n4,0,1\n9,4,4\n":           "--columns 2:3",
		"a,b,c\n2,1,0\n1,0,3\n":            "add --transpose",
		"site,oak,ash\nA,2,1\nB,1,0\n":     "say --transpose",
		"0,1\n2,1\n1,0\n":                  "--header",
		"dose,0,10\noak,2,1\nash,1,0\n":    "--header",
		"1,oak,2\n2,ash,1\n":               "--long",
		"1,1\n1,2\n2,1\n2,3\n1,1\n":        "--long",
		"1,1,4\n1,2,1\n2,1,2\n2,3,1\n":     "--long",
		"group,species\nA,oak\nB,NA\n":     "missing value",
		"group,species\nA,oak\nB,\n":       "empty",
		"group,species\nA,oak\nA,ash\n":    "name it first in --columns",
		"site,sp,dbh\nA,oak,3\nA,oak,9\n":  "may hold no counts",
		"species,group,a,b\noak,t,1,2\n":   "several ways",
		"site,sp\nA,oak\nsite,sp\nB,ash\n": "header comes again",
	} {
		if got, err := countsOf(t, text, Options{Dim: 2}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %s, %v; want an error with %q", text, got, err, want)
		}
	}
}

func TestCountsSpeltInTwoWays(t *testing.T) {
	for _, second := range []string{"North,oak", "north.,oak", "ｎorth,oak", "north,Oak"} {
		if _, err := countsOf(t, "group,species\nnorth,oak\n"+second+"\n", Options{}); err == nil || !strings.Contains(err.Error(), "spell them alike") {
			t.Errorf("%s: got the error %v", second, err)
		}
	}
}

func TestCountsFromArraysAndLargePackedFiles(t *testing.T) {
	encoder, _ := NewEncoder(NPY, []string{"a", "b", "c"})
	array := string(encoder.Append(encoder.Header(2), []float64{0, 1, 2, 7, 0, 3}))
	if got, err := countsOf(t, array, Options{Transpose: new(true), Dim: 2}); got != "[] [] [[0 7] [1 0] [2 3]]" {
		t.Errorf("an array: got %s, %v", got, err)
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte("group,species\n" + strings.Repeat("north,oak\nsouth,ash\nsouth,oak\n", 30_000) + "north,elm\n"))
	_ = w.Close()
	if got, err := countsOf(t, packed.String(), Options{}); got != "[oak ash elm] [north south] [[30000 30000] [0 30000] [1 0]]" {
		t.Errorf("several chunks: got %s, %v", got, err)
	}
}

func FuzzCounts(f *testing.F) {
	f.Add("species,a,b\noak,1,2\n", uint8(0))
	f.Add("group,species,count\na,oak,2\n", uint8(2))
	f.Fuzz(func(t *testing.T, text string, flags uint8) {
		answers := []*bool{nil, new(true), new(false), nil}
		opt := Options{Long: answers[flags&3], Transpose: answers[flags>>2&3], Footer: answers[flags>>4&3], Dim: int(flags >> 6)}
		c, err := ReadCounts(t.Context(), strings.NewReader(text), "f", opt)
		if err == nil && (c.Dim() == 0 || c.Species != nil && len(c.Species) != len(c.Rows) || c.Groups != nil && len(c.Groups) != c.Dim()) {
			t.Errorf("%q gives the misshapen %+v", text, c)
		}
	})
}
