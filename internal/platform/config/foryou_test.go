package config

import "testing"

func TestWeights(t *testing.T) {
	for text, valid := range map[string]bool{"0": true, "0.25": true, "1e6": true, "-1": false, "NaN": false, "Inf": false, "2e6": false, "half": false} {
		if err := new(Weight).UnmarshalText([]byte(text)); (err == nil) != valid {
			t.Errorf("%s: got the error %v", text, err)
		}
	}
}
