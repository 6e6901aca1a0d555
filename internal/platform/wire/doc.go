// Package wire holds the rules for the values that every route reads alike:
// times, durations, ids and the text of a JSON body.
//
// Its errors are fault.Invalid and say what is wrong with the value. The
// caller knows the field, and adds its name with fault.At.
package wire
