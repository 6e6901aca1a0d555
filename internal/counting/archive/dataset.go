package archive

import "github.com/trendline/trendline/internal/counting/record"

// dataset names the series whose counts share files. It is a category, such as "video", or all the
// scopes of a category, written "video?*". The manifest keeps it in the column category, so the files
// that are listed there under a category's plain name hold each of its events once.
type dataset string

// everyScope stands for the scope in a dataset's name. No real scope is written so.
const everyScope = "*"

func datasetOf(series string) dataset {
	category, scope := record.SplitSeries(series)
	if scope == "" {
		return dataset(category)
	}
	return scopesOf(category)
}

func scopesOf(category string) dataset { return dataset(record.Series(category, everyScope)) }

func (d dataset) category() string {
	category, _ := record.SplitSeries(string(d))
	return category
}

func (d dataset) format() *format {
	if d.category() == string(d) {
		return categoryFormat
	}
	return scopedFormat
}
