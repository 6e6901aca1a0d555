package wire

// BrokenExport starts the line that ends a failed export. It is not JSON, so
// that no later reader takes the part for the whole.
const BrokenExport = "INCOMPLETE EXPORT"
