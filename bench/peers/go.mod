module github.com/trendline/trendline/bench/peers

go 1.26.0

require (
	github.com/apache/datasketches-go v0.0.0-20240723070244-57d8af6c2e71
	github.com/trendline/trendline v0.0.0
)

require (
	github.com/klauspost/cpuid/v2 v2.4.0 // indirect
	github.com/twmb/murmur3 v1.1.8 // indirect
	github.com/zeebo/xxh3 v1.1.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
)

replace github.com/trendline/trendline => ../..
