package config

import (
	"fmt"
	"strings"
)

// Help describes every setting.
func Help() string {
	var help strings.Builder
	for _, section := range sections {
		fmt.Fprintf(&help, "\n%s:\n", section.title)
		for _, s := range section.settings {
			name := s.variable + " (variable only)"
			if s.flag != "" {
				name = fmt.Sprintf("%-32s %s", strings.TrimSpace("--"+s.flag+" "+s.value), s.variable)
			}
			fmt.Fprintf(&help, "  %s\n      %s", name, s.help)
			if s.preset != "" {
				fmt.Fprintf(&help, " Default: %s.", s.preset)
			}
			help.WriteByte('\n')
		}
	}
	return help.String() + addHelp()
}
