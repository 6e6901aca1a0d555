package hashtag

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/idna"
)

const (
	// MaxLinkBytes is the length of the longest link that is counted, once it is normalised.
	MaxLinkBytes = 2048
	// linksRead is how many of a text's different links are counted.
	linksRead = 16
)

// trackers are the query parameters that only say where a visitor came from. Every parameter that
// starts with "utm_" is a tracker too.
var trackers = strings.Fields(`fbclid gclid gclsrc dclid gbraid wbraid msclkid twclid ttclid yclid igshid igsh mibextid srsltid
	mc_cid mc_eid _ga _gl _hsenc _hsmi mkt_tok ref_src ref_url smid smtyp cmpid ocid ncid`)

// siteTrackers are parameters that are trackers on one site, but that other sites use for something
// else.
var siteTrackers = map[string][]string{
	"twitter.com": {"s", "t"}, "x.com": {"s", "t"},
	"youtube.com": {"si", "feature"}, "youtu.be": {"si", "feature"}, "open.spotify.com": {"si"},
}

var defaultPorts = map[string]string{"http": ":80", "https": ":443"}

// Links returns each different link of text once, normalised, in order.
func Links(text string) (links []string) {
	for _, written := range URLs(text) {
		if link, ok := NormalLink(written); ok && !slices.Contains(links, link) {
			if links = append(links, link); len(links) == linksRead {
				break
			}
		}
	}
	return links
}

// NormalLink returns one form for the ways of writing an http or https URL: with the host in
// lower case, and without a default port, tracking parameters or a place within the page. It reports
// false for anything else, and for a link past MaxLinkBytes. What it returns is stored, as the keys of counts.
func NormalLink(written string) (string, bool) {
	u, err := url.Parse(written)
	if err != nil || defaultPorts[u.Scheme] == "" || u.Host == "" {
		return "", false
	}
	u.Host = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(u.Host), defaultPorts[u.Scheme]), ".")
	if ascii, err := idna.Lookup.ToASCII(u.Host); err == nil {
		u.Host = ascii
	}
	if !strings.Contains(strings.ToUpper(u.RawPath), "%2F") { // Only an escaped slash differs from the character itself.
		u.RawPath = ""
	}
	if u.Path == "" {
		u.Path = "/"
	}
	if !strings.HasPrefix(u.Fragment, "/") && !strings.HasPrefix(u.Fragment, "!") { // These two name a page of a web app.
		u.Fragment = ""
	}
	ofSite := siteTrackers[strings.TrimPrefix(u.Host, "www.")]
	u.RawQuery, u.ForceQuery = strings.Join(slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(pair string) bool {
		name, _, _ := strings.Cut(strings.ToLower(pair), "=")
		return pair == "" || strings.HasPrefix(name, "utm_") || slices.Contains(trackers, name) || slices.Contains(ofSite, name)
	}), "&"), false
	link := u.String()
	return link, len(link) <= MaxLinkBytes
}
