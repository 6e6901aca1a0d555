// Package wire parses, checks and writes the values that have the same form in every route: times, durations,
// ids and the text of a JSON body.
//
// Its errors are of the kind fault.Invalid, and say what is wrong with a value but not where it is. The
// caller knows the field, and adds its name with fault.At.
package wire
