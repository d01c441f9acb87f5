package share

import (
	"fmt"
	"testing"
	"time"
)

func TestX(t *testing.T) {
	for _, m := range []string{"gamma:mass=0.01", "gamma:mass=5"} {
		c := firstOf(t, m)
		t0 := time.Now()
		dropped(t, c, Stop{Jumps: 1})
		fmt.Println(time.Since(t0))
		s := c.Sticks()
		fmt.Println(time.Since(t0))
		fmt.Println(dropped(t, s, Stop{Jumps: 1}), time.Since(t0))
		n, k, p, q, mx := 0, 0, 0, 0, 0
		s.sizeBiased().meshes.known.Range(func(_, v any) bool { n++; mx += len(v.(*mesh)[0][0].mixture); return true })
		s.slices.Range(func(z, v any) bool {
			k++
			p += len(v.(*slice).panels)
			q += len(c.slice(z.(float64)).panels)
			return true
		})
		fmt.Println(n, k, p/k, q/k, mx/n)
	}
}
