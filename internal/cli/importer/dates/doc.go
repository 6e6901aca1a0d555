// Package dates reads times as databases, logs and spreadsheets write them,
// and refuses to guess where a value could mean two things.
//
// A value is a number (Unix time in any unit, a spreadsheet's serial day, or
// digits run together), or text. Text is taken apart by cutting out its clock
// and then its zone, wherever they stand; what is left is the date.
//
// Whether 03/04/2024 is in March or April is a fact about the whole file. A
// Parser learns it from the first value that allows one reading only.
package dates
