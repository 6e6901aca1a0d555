package config

import (
	"fmt"
	"strconv"
)

// ForYou weighs the reasons of For you and of who to follow.
type ForYou struct {
	ForYouFollowing Weight `env:"TRENDLINE_FOR_YOU_FOLLOWING" default:"0.1" help:"The weight of a tweet from the reader's home."`
	ForYouNetwork   Weight `env:"TRENDLINE_FOR_YOU_NETWORK" default:"0.2" help:"The weight of likes and retweets by people whom the reader follows."`
	ForYouSimilar   Weight `env:"TRENDLINE_FOR_YOU_SIMILAR" default:"1" help:"The weight of what like-minded users wrote, liked or retweeted."`
	ForYouHashtag   Weight `env:"TRENDLINE_FOR_YOU_HASHTAG" default:"0.05" help:"The weight of a tweet with a hashtag that the reader follows."`
	ForYouPopular   Weight `env:"TRENDLINE_FOR_YOU_POPULAR" default:"0.001" help:"The weight that every tweet has, which is all that a new user goes by."`
}

// Weight is a number from 0 to a million.
type Weight float64

// UnmarshalText reads a decimal number.
func (w *Weight) UnmarshalText(text []byte) error {
	v, err := strconv.ParseFloat(string(text), 64)
	if inRange := v >= 0 && v <= 1e6; err != nil || !inRange {
		return fmt.Errorf("%q is not a weight: write a number from 0 to 1000000, such as 0.5", text)
	}
	*w = Weight(v)
	return nil
}
