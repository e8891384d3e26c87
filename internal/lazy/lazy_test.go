package lazy

import (
	"sync"
	"testing"
)

func TestFirstUseMayBeConcurrent(t *testing.T) {
	pattern, replacer := Regexp(`^te+a$`), &Replacer{Pairs: []string{"tea", "chai"}}
	var users sync.WaitGroup
	for range 8 {
		users.Go(func() {
			if !pattern.MatchString("teea") || pattern.MatchString("ta") {
				t.Error("the pattern is not the one that was given")
			}
			if got := replacer.Replace("green tea"); got != "green chai" {
				t.Errorf("got %q, want %q", got, "green chai")
			}
		})
	}
	users.Wait()
}
