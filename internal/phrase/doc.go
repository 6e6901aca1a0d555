// Package phrase cuts a tweet's text into the phrases that trends count.
//
// A phrase is one to three words in a row. Words are found by Unicode's rules (UAX #29), so no
// language has a list or a dictionary here. In a script without spaces, such as Chinese or Thai,
// each character stands for a word, and a phrase is two to four of them.
//
// No phrase reaches across punctuation, an emoji, a line's end, a link, a hashtag or a mention.
// "Tested positive, says @ann" has the phrases "tested", "tested positive", "positive" and "says".
package phrase
