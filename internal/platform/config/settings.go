package config

import (
	"log/slog"
	"path/filepath"
	"time"

	"github.com/alecthomas/kong"
)

// Settings is everything that serve takes.
type Settings struct {
	Addr      string     `env:"TRENDLINE_ADDR" default:"127.0.0.1:8080" help:"Where to listen. Only loopback, unless a server key is set."`
	Role      string     `env:"TRENDLINE_ROLE" default:"all" enum:"all,api,worker" help:"What this instance does: all, api or worker."`
	LogLevel  slog.Level `env:"TRENDLINE_LOG_LEVEL" default:"info" help:"debug (logs every request), info, warn or error."`
	LogFormat string     `env:"TRENDLINE_LOG_FORMAT" default:"auto" enum:"auto,json,text" help:"json, text, or auto: text on a terminal."`

	SlowRequest time.Duration `env:"TRENDLINE_SLOW_REQUEST" default:"1s" help:"Log where the time went for a request that takes this long; 0 for none."`

	Storage          `embed:"" group:"Storage"`
	DatabasePool     int      `env:"TRENDLINE_DATABASE_POOL" group:"Storage" default:"20" help:"The most connections that this instance opens to PostgreSQL; at least 5."`
	RedisURL         string   `env:"TRENDLINE_REDIS_URL" group:"Storage" placeholder:"URL" help:"redis:// or rediss://; Cluster and Sentinel too. Without it, a private Redis."`
	RedisPrefix      string   `env:"TRENDLINE_REDIS_PREFIX" group:"Storage" default:"tl" help:"The start of every key's name, so that a Redis can be shared."`
	ArchiveRetention Duration `env:"TRENDLINE_ARCHIVE_RETENTION" group:"Storage" placeholder:"90d" help:"Delete archived events older than this, at least 8d. Without it, all are kept."`

	Access    `embed:"" group:"Access"`
	Trends    `embed:"" group:"Trends"`
	Exact     `embed:"" group:"Trends"`
	Timelines `embed:"" group:"Timelines"`
	ForYou    `embed:"" group:"Timelines"`
	Kafka     `embed:"" group:"Kafka"`
}

// Storage says where the durable data is kept: the database and the archive.
type Storage struct {
	DataDir     string `env:"TRENDLINE_DATA_DIR" default:"./data" help:"The folder for SQLite, the archive and a private Redis."`
	DatabaseURL string `env:"TRENDLINE_DATABASE_URL" placeholder:"URL" help:"postgres://… Without it, SQLite in the data folder."`
	ArchiveURL  string `env:"TRENDLINE_ARCHIVE_URL" placeholder:"URL" help:"file://… or s3://… Without it, the archive is in the data folder on SQLite, and events stay in the database on PostgreSQL."`
}

// Exact bounds what exact=true may use.
type Exact struct {
	ExactMemoryMB    int64         `env:"TRENDLINE_EXACT_MEMORY_MB" default:"256" help:"Memory for one exact count, in MiB; the rest spills to disk."`
	ExactTimeout     time.Duration `env:"TRENDLINE_EXACT_TIMEOUT" default:"1m" help:"Time for one exact count."`
	ExactConcurrency int           `env:"TRENDLINE_EXACT_CONCURRENCY" default:"2" help:"Exact counts that run at once."`
}

// Access says who may call, and how often.
type Access struct {
	APIKeys         []string `name:"api-keys" env:"TRENDLINE_API_KEYS" placeholder:"KEY" help:"Server keys of at least 32 bytes, separated by commas. Without one, the server asks for no credentials."`
	JWTSecret       string   `env:"TRENDLINE_JWT_SECRET" placeholder:"SECRET" help:"Verifies user tokens; at least 32 bytes."`
	JWKSURL         string   `name:"jwks-url" env:"TRENDLINE_JWKS_URL" placeholder:"URL" help:"An identity provider's public keys, to accept its RS256 and ES256 tokens."`
	JWTIssuer       string   `env:"TRENDLINE_JWT_ISSUER" placeholder:"ISS" help:"The exact iss of the provider's tokens."`
	JWTAudience     []string `env:"TRENDLINE_JWT_AUDIENCE" placeholder:"AUD" help:"The aud of the provider's tokens; several are separated by commas."`
	JWTModerator    string   `env:"TRENDLINE_JWT_MODERATOR" placeholder:"CLAIM=VALUE" help:"A token with this claim, such as role=staff, is a moderator's."`
	EraseByDelete   string   `env:"TRENDLINE_ERASE_BY_DELETE" default:"on" enum:"on,off" help:"on, or off to refuse DELETE /v1/users/{id}, which leaves POST /v1/users/{id}/erasure."`
	CORSOrigins     []string `env:"TRENDLINE_CORS_ORIGINS" placeholder:"ORIGIN" help:"Browser origins that may call, such as https://app.example.com, or * for any."`
	TrustedProxies  []string `env:"TRENDLINE_TRUSTED_PROXIES" placeholder:"CIDR" help:"Addresses or networks whose X-Forwarded-For is believed."`
	TLSCert         string   `env:"TRENDLINE_TLS_CERT" placeholder:"FILE" help:"Serve HTTPS with this PEM certificate chain."`
	TLSKey          string   `env:"TRENDLINE_TLS_KEY" placeholder:"FILE" help:"The certificate's PEM key."`
	RateLimitRead   Rate     `env:"TRENDLINE_RATE_LIMIT_READ" default:"600/1m" help:"Reads for each user, or off."`
	RateLimitWrite  Rate     `env:"TRENDLINE_RATE_LIMIT_WRITE" default:"60/1m" help:"Writes for each user, or off."`
	RateLimitServer Rate     `env:"TRENDLINE_RATE_LIMIT_SERVER" default:"off" help:"Requests for each server key, or off."`
	RateLimitSignin Rate     `env:"TRENDLINE_RATE_LIMIT_SIGNIN" default:"30/1m" help:"Wrong credentials from each address, or off."`
	MaxStreams      int      `env:"TRENDLINE_MAX_STREAMS" default:"10000" help:"Event streams open at once on this instance."`
}

// Trends tunes the top-K engine.
type Trends struct {
	BucketCapacity int `env:"TRENDLINE_BUCKET_CAPACITY" default:"4096" help:"Items kept for each minute or hour."`
	SketchWidth    int `env:"TRENDLINE_SKETCH_WIDTH" default:"262144" help:"Cells in each row of a count-min sketch."`
	SketchDepth    int `env:"TRENDLINE_SKETCH_DEPTH" default:"4" help:"Rows of a count-min sketch."`
	MaxCategories  int `env:"TRENDLINE_MAX_CATEGORIES" default:"64" help:"Categories of events, besides those that tweets count into."`
	MaxScopes      int `env:"TRENDLINE_MAX_SCOPES" default:"10000" help:"Scopes of one category."`
	ScopeCapacity  int `env:"TRENDLINE_SCOPE_CAPACITY" default:"256" help:"Items kept for each minute or hour of a scope."`
	RisingMinUsers int `env:"TRENDLINE_RISING_MIN_USERS" default:"3" help:"How many people an item needs before it is listed as rising."`

	Phrases string `env:"TRENDLINE_PHRASES" default:"on" enum:"on,off" help:"on, or off to count no phrases and find no stories."`
}

// Timelines tunes tweets and their delivery.
type Timelines struct {
	CelebrityThreshold int `env:"TRENDLINE_CELEBRITY_THRESHOLD" default:"100000" help:"An author with this many followers has tweets merged into a home when it is read, instead of copied to each follower."`
	TimelineLength     int `env:"TRENDLINE_TIMELINE_LENGTH" default:"800" help:"How many tweets of each reader's home are cached in Redis."`
	MaxTweetLength     int `env:"TRENDLINE_MAX_TWEET_LENGTH" default:"280" help:"The longest text of a tweet, in characters as people see them."`
	MaxFollows         int `env:"TRENDLINE_MAX_FOLLOWS" default:"10000" help:"How many accounts one user may follow. Mutes, blocks and follow requests each have the same limit."`
	FanoutRate         int `env:"TRENDLINE_FANOUT_RATE" default:"500000" help:"The most copies of tweets that all workers together add to cached timelines in a second."`

	DatabaseReplicaURLs []string `name:"database-replica-urls" env:"TRENDLINE_DATABASE_REPLICA_URLS" placeholder:"URL" help:"PostgreSQL standbys for rebuilds, deep pages and search, separated by commas."`
	StaleHomes          string   `env:"TRENDLINE_STALE_HOMES" default:"off" enum:"on,off" help:"on serves cached home pages, marked stale, while SQL is down."`
}

// Kafka puts a topic in front of the event log.
type Kafka struct {
	KafkaBrokers         []string `env:"TRENDLINE_KAFKA_BROKERS" placeholder:"HOST:PORT" help:"Take events through Kafka."`
	KafkaTopic           string   `env:"TRENDLINE_KAFKA_TOPIC" default:"trendline-events" help:"The topic of events."`
	KafkaGroup           string   `env:"TRENDLINE_KAFKA_GROUP" default:"trendline" help:"The consumer group."`
	KafkaDeadLetterTopic string   `env:"TRENDLINE_KAFKA_DEAD_LETTER_TOPIC" placeholder:"NAME" help:"Where bad records are set aside. Without it, the topic's name and .dead."`
	KafkaPartitions      int      `env:"TRENDLINE_KAFKA_PARTITIONS" default:"16" help:"Partitions of the topic, if it has to be created."`
	KafkaTLS             bool     `env:"TRENDLINE_KAFKA_TLS" help:"Reach the brokers over TLS."`
	KafkaCAFile          string   `env:"TRENDLINE_KAFKA_CA_FILE" placeholder:"FILE" help:"PEM authorities to trust instead of the system's."`
	KafkaCertFile        string   `env:"TRENDLINE_KAFKA_CERT_FILE" placeholder:"FILE" help:"A PEM client certificate."`
	KafkaKeyFile         string   `env:"TRENDLINE_KAFKA_KEY_FILE" placeholder:"FILE" help:"The client certificate's PEM key."`
	KafkaSASL            string   `env:"TRENDLINE_KAFKA_SASL" placeholder:"NAME" help:"plain, scram-sha-256 or scram-sha-512."`
	KafkaUsername        string   `env:"TRENDLINE_KAFKA_USERNAME" placeholder:"NAME" help:"The SASL user."`
	KafkaPassword        string   `env:"TRENDLINE_KAFKA_PASSWORD" placeholder:"SECRET" help:"The SASL password."`
}

// Client is for the commands that call a server.
type Client struct {
	URL    string `env:"TRENDLINE_URL" default:"http://127.0.0.1:8080" help:"The server to call."`
	APIKey string `env:"TRENDLINE_API_KEY" placeholder:"KEY" help:"Its server key."`
}

// Defaults returns the settings that serve has when given none.
func Defaults() Settings {
	var s Settings
	parser := kong.Must(&s)
	for _, flag := range parser.Model.Flags {
		flag.Envs, flag.Tag.Envs = nil, nil
	}
	if _, err := parser.Parse(nil); err != nil {
		panic(err)
	}
	return s
}

// Database returns the database's address.
func (s Storage) Database() string {
	if s.DatabaseURL != "" {
		return s.DatabaseURL
	}
	return "sqlite:" + filepath.Join(s.DataDir, "trendline.db")
}

// Archive returns the archive's address.
func (s Storage) Archive() string {
	if s.ArchiveURL != "" {
		return s.ArchiveURL
	}
	return filepath.Join(s.DataDir, "archive")
}

// TempDir returns the folder for scratch files.
func (s Storage) TempDir() string { return filepath.Join(s.DataDir, "tmp") }
