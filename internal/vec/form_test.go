package vec

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var formNames = [...]string{plain: "plain", avx2: "avx2", avx512: "avx512"}

// sameBits runs compute in every form that the processor has, and demands the
// bits of the plain form from each. It returns the plain form's result.
func sameBits(t *testing.T, compute func() []float64) []float64 {
	t.Helper()
	defer func() { active = bestForm() }()
	active = plain
	want := compute()
	for active = plain + 1; active <= bestForm(); active++ {
		got := compute()
		require.Len(t, got, len(want), formNames[active])
		for i := range want {
			if math.Float64bits(got[i]) != math.Float64bits(want[i]) {
				t.Fatalf("%s: value %d is %v, and %v in plain Go", formNames[active], i, got[i], want[i])
			}
		}
	}
	return want
}

// benchForms times work, which handles so many items, in every form.
func benchForms(b *testing.B, items int, work func()) {
	defer func() { active = bestForm() }()
	for active = plain; active <= bestForm(); active++ {
		b.Run(formNames[active], func(b *testing.B) {
			for b.Loop() {
				work()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*items), "ns/item")
		})
	}
}

// The generator's allocator hands out the registers of AVX-512 when it runs short,
// and a machine that has them would not notice.
func TestAVX2KernelsNeedNoAVX512(t *testing.T) {
	assembly, err := os.ReadFile("kernels_amd64.s")
	require.NoError(t, err)
	for _, kernel := range strings.Split(string(assembly), "// func ")[1:] {
		if name, _, _ := strings.Cut(kernel, "("); strings.HasSuffix(name, "AVX2") {
			require.NotRegexp(t, `AVX512|\b([XY](1[6-9]|[23]\d)|[ZK]\d+)\b`, kernel, name)
		}
	}
}
