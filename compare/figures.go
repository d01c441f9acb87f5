package compare

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/compare/internal/study"
	"github.com/crvsim/crvsim/crv"
)

// A PaperFigure is the data of one figure of Catalano, Lavenant, Lijoi and
// Prünster, "A Wasserstein index of dependence for random measures".
type PaperFigure struct {
	// Name suits a file: figure1, figure2, figure3 or blocks.
	Name, Title string
	Panels      []FigurePanel
}

// A FigurePanel is one pair of axes.
type FigurePanel struct {
	Title, X, Y string
	Curves      []FigureCurve
}

// A FigureCurve is one line of a panel.
type FigureCurve struct {
	Name string
	X, Y []float64
	// Reference marks a bound or a limit, as opposed to a model's own values.
	Reference bool

	at func(x float64) (float64, error) // fills Y, unless that is given
}

// PaperFigures computes the paper's Figures 1 to 3, and the figure of block
// models from its authors' repository. All marginals are gamma. It uses at most
// that many goroutines, or one for each core if workers is zero.
func PaperFigures(ctx context.Context, workers int) ([]PaperFigure, error) {
	figures := []PaperFigure{supportFigure(), indexFigure(), calibrationFigure(), blocksFigure()}
	var jobs []func() error
	for _, figure := range figures {
		for _, panel := range figure.Panels {
			for c := range panel.Curves {
				curve := &panel.Curves[c]
				if curve.at == nil {
					continue
				}
				curve.Y = make([]float64, len(curve.X))
				for i, x := range curve.X {
					jobs = append(jobs, func() (err error) {
						curve.Y[i], err = curve.at(x)
						return err
					})
				}
			}
		}
	}
	if err := study.Each(ctx, len(jobs), workers, nil, func(j int) error { return jobs[j]() }); err != nil {
		return nil, err
	}
	return figures, nil
}

// figureGrid returns from/unit, (from+1)/unit, …, to/unit.
func figureGrid(from, to int, unit float64) []float64 {
	var grid []float64
	for i := from; i <= to; i++ {
		grid = append(grid, float64(i)/unit)
	}
	return grid
}

func figureIndex(text string) (analytic.IndexResult, error) {
	model, err := crv.Parse(text)
	if err != nil {
		return analytic.IndexResult{}, err
	}
	return analytic.Index(model)
}

// indexCurve is the index of the model that each x names.
func indexCurve(name string, grid []float64, model func(x float64) string) FigureCurve {
	return FigureCurve{Name: name, X: grid, at: func(x float64) (float64, error) {
		result, err := figureIndex(model(x))
		return result.Index, err
	}}
}

func supportFigure() PaperFigure {
	// The axes are one line, from (0, 1) through the origin to (1, 0).
	diagonal := FigureCurve{Name: "support", X: []float64{0, 1}, Y: []float64{0, 1}}
	axes := FigureCurve{Name: "support", X: []float64{0, 0, 1}, Y: []float64{1, 0, 0}}
	return PaperFigure{Name: "figure1", Title: "Where the Lévy measure lies, in two dimensions", Panels: []FigurePanel{
		{Title: "Complete dependence", X: "s₁", Y: "s₂", Curves: []FigureCurve{diagonal}},
		{Title: "Independence", X: "s₁", Y: "s₂", Curves: []FigureCurve{axes}},
	}}
}

func indexFigure() PaperFigure {
	// panel has a curve for each dimension from 2. The format takes that and the parameter.
	panel := func(title, parameter, format string, grid []float64, lastDim int) FigurePanel {
		p := FigurePanel{Title: title, X: parameter, Y: "index"}
		for d := 2; d <= lastDim; d++ {
			model := func(x float64) string { return fmt.Sprintf(format, d, x) }
			p.Curves = append(p.Curves, indexCurve(fmt.Sprintf("d = %d", d), slices.Clone(grid), model))
		}
		return p
	}
	additive := panel("Additive", "z", "additive:d=%d,z=%g", figureGrid(0, 50, 50), 4)
	compound := panel("Compound", "φ", "compound:d=%d,phi=%g", figureGrid(1, 50, 10), 5)
	bound := FigureCurve{Name: "lower bound z", X: []float64{0, 1}, Y: []float64{0, 1}, Reference: true}
	additive.Curves = append(additive.Curves, bound)
	return PaperFigure{Name: "figure2", Title: "The index of gamma vectors", Panels: []FigurePanel{additive, compound}}
}

func calibrationFigure() PaperFigure {
	curve := func(name, text string) FigureCurve {
		return FigureCurve{Name: name, X: figureGrid(1, 45, 50), at: func(index float64) (float64, error) {
			family, err := crv.ParseFamily(text)
			if err != nil {
				return 0, err
			}
			calibration, err := analytic.Calibrate(family, index)
			return calibration.Value, err
		}}
	}
	return PaperFigure{Name: "figure3", Title: "The parameter that gives an index, at d = 3", Panels: []FigurePanel{
		{Title: "Additive", X: "index", Y: "z", Curves: []FigureCurve{curve("z", "additive:d=3")}},
		{Title: "Compound", X: "index", Y: "φ", Curves: []FigureCurve{curve("φ", "compound:d=3")}},
	}}
}

func blocksFigure() PaperFigure {
	model := func(count, size int) string {
		return "blocks:sizes=" + strings.Join(slices.Repeat([]string{strconv.Itoa(size)}, count), "+")
	}
	bySize := FigurePanel{Title: "m blocks of growing size (dashed: the limit)", X: "size of a block, n", Y: "index"}
	byCount := FigurePanel{Title: "More and more blocks of size n", X: "number of blocks, m", Y: "index"}
	grid := figureGrid(2, 10, 1)
	for _, k := range []int{1, 2, 5, 10} {
		name := fmt.Sprintf("m = %d", k)
		ofSize := func(size float64) string { return model(k, int(size)) }
		ofCount := func(count float64) string { return model(int(count), k) }
		limit := FigureCurve{Name: name + ", limit", X: []float64{2, 10}, Reference: true}
		limit.at = func(float64) (float64, error) { return blocksLimit(k) }
		bySize.Curves = append(bySize.Curves, indexCurve(name, grid, ofSize), limit)
		byCount.Curves = append(byCount.Curves, indexCurve(fmt.Sprintf("n = %d", k), grid, ofCount))
	}
	const title = "The index of m independent blocks of n equal coordinates"
	return PaperFigure{Name: "blocks", Title: title, Panels: []FigurePanel{bySize, byCount}}
}

// blocksLimit is the index of m blocks as their size n grows. W*₂² is n times
// that of m independent coordinates, and its maximum nears 2·m·n·M₂, with M₂ = 1.
func blocksLimit(m int) (float64, error) {
	if m == 1 {
		return 1, nil
	}
	result, err := figureIndex(fmt.Sprintf("independent:d=%d", m))
	return 1 - result.DistanceSq/float64(2*m), err
}
