// Package exact counts any range of minutes exactly, from the archive and from the records that are
// still in the log.
//
// Package archive provides one consistent view of the range, as local Parquet files. A job then sums
// every item over the whole range before it takes the top K, so it also finds an item that leads no
// single hour. Two query engines can run the job: an embedded DuckDB (duckdb.go), and Spark (spark.go
// and job.py). A build without cgo, or with the tag noduckdb, lacks DuckDB.
//
// Each count gets a DuckDB of its own, with fixed memory and threads, which spills to the view's
// scratch folder. Nothing is held between counts.
//
// # Ties
//
// Items with equal scores are ordered by key. A decayed score is a sum of floats, whose last bits
// depend on the order in which threads add them. So counts are first summed by minute, as integers, and
// scores that agree in their first 40 bits are taken as equal.
//
// # Correction
//
// A correction replaces an approximate hour in Redis with an exact count of that hour (correct.go). The
// ingest pipeline knows which closed hours are approximate, so the worker keeps no state. It asks for
// those hours, counts each one, and hands back the list with the log positions that it covers.
//
// A correction also reports its deficit: the most by which any item's retractions outnumber its events
// in the hour. The lower bounds of longer ranges allow for that. Scopes are not corrected.
package exact
