package syntax

import "strings"

// lawSign takes the place of = in a setting whose value is random, as in mass~gamma(2,1).
// It is kept as the start of the setting's Value.
const lawSign = "~"

// IsLaw reports whether the setting is key~law.
func (s Setting) IsLaw() bool { return strings.HasPrefix(s.Value, lawSign) }

// Law splits key~name(a,b) into its name and arguments. The name is empty if it has another form.
func (s Setting) Law() (name string, arguments []Setting) {
	law := span{s.Value, s.valueOffset}.slice(len(lawSign), len(s.Value))
	head, list, _ := law.cut("(")
	if !strings.HasSuffix(list.text, ")") {
		return "", nil
	}
	for _, argument := range list.slice(0, len(list.text)-1).split(',') {
		arguments = append(arguments, Setting{s.Key, argument.text, s.keyOffset, argument.offset})
	}
	return head.text, arguments
}

// cutSetting splits key=value or key~law.
func (s span) cutSetting() (key, value span, found bool) {
	if at := strings.IndexAny(s.text, "="+lawSign); at >= 0 && s.text[at] != '=' {
		return s.slice(0, at), s.slice(at, len(s.text)), true
	}
	return s.cut("=")
}
