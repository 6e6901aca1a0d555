package memlog

// blocklistKey is a set of "category:item", at most record.MaxBlocked. It never expires.
func (l *Log) blocklistKey() string { return l.prefix + ":topk:blocklist" }

// blocklistVersionKey is a string that changes after the blocklist does. It never expires.
func (l *Log) blocklistVersionKey() string { return l.blocklistKey() + ":version" }
