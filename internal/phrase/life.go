package phrase

import "time"

// Life is how long after a tweet's time its phrases are kept. Phrases could rebuild an erased text,
// so every copy must be gone within eight days. This leaves half a day for the sweeps that delete them.
const Life = 7*24*time.Hour + 12*time.Hour
