// Package dashboard serves the pages at /: live trends, a timeline and health.
//
// The pages are plain ES modules under assets/, embedded as they are, with no
// build step. They are a client of the public API like any other: they hold no
// privilege, and ask for a server key when a request is answered with 401.
//
// Tweets and items are other people's text, so three layers keep them text:
// the scripts build nodes only through assets/dom.js, which never parses
// markup; the content security policy allows nothing inline and nothing from
// another origin, which is why a tweet's media are links; and Trusted Types,
// with no policy allowed, makes the browser refuse innerHTML and its kin.
//
// assets/main.js is the way in. It shows one of trends/page.js,
// timeline/page.js and health/page.js, and hands it an AbortSignal that ends
// all of its polling and streaming when the reader leaves.
//
// The pages share one way to do each of three things. A write goes through
// action.js, which binds it to the thing that was shown and runs it once, while
// pointer.js ignores the second half of a double click. A read goes through
// panel.js, which refreshes it and recovers from failures. The status in the
// header comes from connection.js, and is never better than what is known.
package dashboard
