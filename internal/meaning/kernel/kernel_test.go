package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func onEachKernel(t *testing.T, test func(*testing.T)) {
	defer func() { active = fastest() }()
	for _, active = range supported() {
		t.Run(Name(), test)
	}
}

func noise(n int) []float32 {
	random := rand.New(rand.NewPCG(1, uint64(n)))
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(random.NormFloat64())
	}
	return values
}

func dot(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

func matrixOf(values []float32, depth int) Matrix {
	m := NewMatrix(depth, len(values)/depth)
	for i := range len(values) / depth {
		m.Set(i, values[i*depth:][:depth], float32(i))
	}
	return m
}

func TestAProductIsThatOfTheFloats(t *testing.T) {
	shapes := []struct{ rows, depth, columns int }{{1, 8, 1}, {6, 384, 16}, {13, 384, 35}, {7, 1536, 48}}
	onEachKernel(t, func(t *testing.T) {
		var rows Rows
		var product []float32
		for _, s := range shapes {
			left, right := noise(s.rows*s.depth), noise(s.columns*s.depth)
			m := matrixOf(right, s.depth)
			rows.OnAllCores = s.rows > 6
			rows.Load(left, s.depth)
			product = rows.Times(m, product)
			for i := range s.rows * s.columns {
				row, column := i/s.columns, i%s.columns
				want := dot(left[row*s.depth:][:s.depth], right[column*s.depth:]) + float64(column)
				got := float64(product[row*m.Columns()+column])
				if !(math.Abs(got-want) < 0.03*math.Sqrt(float64(s.depth))) {
					t.Fatalf("%v: row %d, column %d is %g, not %g", s, row, column, got, want)
				}
			}
		}
	})
}

func TestNeitherTheLargestNumbersNorZerosOverflow(t *testing.T) {
	const depth = MaxDepth / 8 * 8
	onEachKernel(t, func(t *testing.T) {
		for _, v := range []float32{3, -3, 0} {
			values := slices.Repeat([]float32{v}, depth)
			var rows Rows
			rows.Load(values, depth)
			got := float64(rows.Times(matrixOf(values, depth), nil)[0])
			if want := dot(values, values); !(math.Abs(got-want) <= want/1000) {
				t.Errorf("the product of %gs is %g, not %g", v, got, want)
			}
		}
	})
}

func TestAColumnIsReadAsItWasSet(t *testing.T) {
	values, got := noise(20*24), make([]float32, 24)
	matrixOf(values, 24).Slice(16, 100).Get(1, got)
	for i, want := range values[17*24:][:24] {
		if math.Abs(float64(got[i]-want)) > 0.02 {
			t.Errorf("place %d is %g, not %g", i, got[i], want)
		}
	}
}

func TestBlendWeighsEachRow(t *testing.T) {
	const stride = 40
	onEachKernel(t, func(t *testing.T) {
		for _, count := range []int{1, 2, 33} {
			weights, rows := noise(count), noise((count-1)*stride+BlendWidth)
			out := [BlendWidth]float32{7}
			Blend(&out, weights, rows, stride)
			for j, got := range out {
				var want float32
				for i, weight := range weights {
					want += weight * rows[i*stride+j]
				}
				if !(math.Abs(float64(got-want)) < 1e-4) {
					t.Fatalf("%d rows: place %d is %g, not %g", count, j, got, want)
				}
			}
		}
	})
}

func BenchmarkTimes(b *testing.B) {
	const depth, columns = 384, 1536
	defer func() { active = fastest() }()
	m := matrixOf(noise(depth*columns), depth)
	for _, active = range supported() {
		for _, count := range []int{24, 240} {
			b.Run(fmt.Sprint(Name(), "/", count), func(b *testing.B) {
				var rows Rows
				var product []float32
				rows.Load(noise(count*depth), depth)
				for b.Loop() {
					product = rows.Times(m, product)
				}
				b.ReportMetric(float64(2*count*depth*columns*b.N)/float64(b.Elapsed()), "GFLOPS")
			})
		}
	}
}
