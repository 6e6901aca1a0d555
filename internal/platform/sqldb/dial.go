package sqldb

import (
	"net"
	"time"
)

// silenceLimit is how long a server's machine may leave packets unanswered before its connections are given
// up. A machine that has lost power closes none of its connections, and without this limit work would wait on
// them long after a standby has taken over.
const silenceLimit = 10 * time.Second

var dialer = net.Dialer{
	KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: silenceLimit / 2, Interval: silenceLimit / 10, Count: 5},
	Control:         limitUnacknowledged,
}
