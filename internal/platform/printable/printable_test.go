package printable

import "testing"

func TestString(t *testing.T) {
	for text, want := range map[string]string{
		"#Eid 東京 🎉":          "#Eid 東京 🎉",
		"نرم\u200cافزار":     "نرم\u200cافزار",
		"\x1b[2Jgone":        `\x1b[2Jgone`,
		"a\r\nb\tc\x7f":      `a\r\nb\tc\x7f`,
		"\u009b31m":          `\u009b31m`,
		"\x9b31m":            `\x9b31m`,
		"abc\u202edef\u2028": `abc\u202edef\u2028`,
	} {
		if got := String(text); got != want {
			t.Errorf("String(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestJSON(t *testing.T) {
	if got, want := JSON("{\"item\":\"é\u009b\u202e\\n\"}"), `{"item":"é\u009b\u202e\n"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
