package toolid

import "testing"

func TestCompareVersions(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want int
	}{
		{"1", "1", 0}, {"2", "2.0.0", 0}, {"01", "1", 0},
		{"9", "10", -1}, {"1.9", "1.10", -1}, {"1", "1.0.1", -1}, {"1.99", "2", -1},
	} {
		if got, reversed := CompareVersions(c.a, c.b), CompareVersions(c.b, c.a); got != c.want || reversed != -c.want {
			t.Errorf("%s against %s: got %d, and %d reversed; want %d", c.a, c.b, got, reversed, c.want)
		}
	}
}
