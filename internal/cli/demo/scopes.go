package demo

import (
	"context"
	"errors"
	"hash/crc32"
	"net/http"

	"github.com/trendline/trendline/internal/cli/client"
)

var countries = []string{"US", "JP", "IN", "DE"}

var homeCountries = map[string]string{"#PondLife": "US", "#お花見": "JP", "#彗星": "JP", "#बारिश": "IN", "#Frühstück": "DE", "#Lachs": "DE"}

var departments = map[string]string{
	"acorn-crate": "food", "bark-biscuits": "food",
	"moss-pillow": "home", "burrow-lamp": "home", "nest-liner": "home", "lily-pad-xl": "home", "antler-hooks": "home",
	"pebble-polish": "care", "tail-warmer": "care", "shell-wax": "care", "whisker-comb": "care", "paw-mittens": "care",
	"reed-flute": "hobby", "tiny-telescope": "hobby", "star-chart": "hobby", "bark-sled": "hobby", "fishing-bib": "hobby", "reed-waders": "hobby",
}

// countryShare returns the part of an item's count that comes from a country. Most comes
// from one, so that each country has a list of its own.
func countryShare(item, country string) float64 {
	const atHome = 0.7
	home, known := homeCountries[item]
	if !known {
		home = countries[crc32.ChecksumIEEE([]byte(item))%uint32(len(countries))]
	}
	if country == home {
		return atHome
	}
	return (1 - atHome) / float64(len(countries)-1)
}

// declareScopes gives the categories their scopes, but leaves alone any that already has some.
func (d *Demo) declareScopes(ctx context.Context) error {
	type settings struct {
		Scopes [][]string `json:"scopes"`
	}
	for _, cat := range categories {
		if cat.scopes == nil {
			continue
		}
		var stored settings
		var problem *client.Problem
		err := d.client.Get(ctx, "/v1/categories/"+cat.name, nil, &stored)
		if missing := errors.As(err, &problem) && problem.Status == http.StatusNotFound; missing || err == nil && len(stored.Scopes) == 0 {
			err = d.client.Send(ctx, http.MethodPut, "/v1/categories/"+cat.name, settings{cat.scopes}, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
