package listing

import (
	"strings"
	"testing"
)

func BenchmarkRead(b *testing.B) {
	for name, items := range map[string]int{"small": 2, "large": 20000} {
		json := `{"status":"ok","total":99999,"page":1,"items":[` + strings.Repeat(`{"id":1,"user":{"login":"a"}},`, items) + `{}]}`
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Unfollowed(pagesOf(json+"\nContent-Type: application/json"), "")
			}
		})
	}
}
