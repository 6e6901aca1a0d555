// Package dates parses times as databases, logs and spreadsheets write them. It returns an error, and does
// not guess, when a value could mean two different times.
//
// It is built on time.Parse and not on a library that guesses layouts, because those libraries read an
// ambiguous abbreviation such as CST as UTC, or refuse forms that Trendline's first release accepts.
package dates
