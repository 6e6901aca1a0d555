// Command trendline serves trends and home timelines, and talks to a running server.
package main
