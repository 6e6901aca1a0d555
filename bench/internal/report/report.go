package report

import (
	"fmt"
	"math"
	"strconv"
)

// Row is one measure beside its baseline, both from the same run.
type Row struct {
	Measure  string
	Baseline string
	Unit     string
	Ours     float64
	Theirs   float64
	// Target is the ratio Ours/Theirs to reach, or with LowerIsBetter to stay under. Zero is none.
	Target        float64
	LowerIsBetter bool
}

// Print writes the row to standard output.
func (r Row) Print() {
	ratio := r.Ours / r.Theirs
	verdict := "target " + times(r.Target) + ", MISSED"
	switch {
	case r.Target == 0:
		verdict = ""
	case (r.LowerIsBetter && ratio <= r.Target) || (!r.LowerIsBetter && ratio >= r.Target):
		verdict = "target " + times(r.Target) + ", met"
	}
	fmt.Printf("| %s | %s %s | %s: %s %s | %s | %s |\n",
		r.Measure, number(r.Ours), r.Unit, r.Baseline, number(r.Theirs), r.Unit, times(ratio), verdict)
}

// Figure writes a measure that has no baseline.
func Figure(measure string, value float64, unit string) {
	fmt.Printf("| %s | %s %s | | | |\n", measure, number(value), unit)
}

// Limit writes a measure that has no baseline, and whose target is to be at most limit.
func Limit(measure string, value, limit float64, unit string) {
	verdict := "MISSED"
	if value <= limit {
		verdict = "met"
	}
	fmt.Printf("| %s | %s %s | | | target %s %s, %s |\n", measure, number(value), unit, number(limit), unit, verdict)
}

func times(ratio float64) string {
	if ratio > 0 && ratio < 0.2 {
		return "1/" + number(1/ratio)
	}
	return number(ratio) + "×"
}

func number(v float64) string {
	if math.Abs(v) >= 100 {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strconv.FormatFloat(v, 'g', 3, 64)
}
