package session

import (
	"net/url"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

var site = &url.URL{Scheme: "https", Host: "a.test", Path: "/"}

func logIn(jar *Jar) { set(jar, site, "", "sid=1") }

func cookiesOf(s *Store, client, name string) int {
	jar, _ := s.Open(client, name)
	return len(jar.For(site))
}

func TestAJarBelongsToItsClient(t *testing.T) {
	var s Store
	jar, note := s.Open("ada", "shop")
	testkit.Has(t, note, "new")
	logIn(jar)
	testkit.Equal(t, []int{cookiesOf(&s, "ada", "shop"), cookiesOf(&s, "ada", "bank"), cookiesOf(&s, "eve", "shop"), cookiesOf(&s, "", "shop")}, []int{1, 0, 0, 0})
}

func TestWithoutClientsAJarGetsANameThatCannotBeGuessed(t *testing.T) {
	var s Store
	jar, note := s.Open("", "shop")
	logIn(jar)
	testkit.Equal(t, []int{cookiesOf(&s, "", "shop"), cookiesOf(&s, "", strings.Split(note, `"`)[1])}, []int{0, 1})
}

func TestJarsEndWhenIdleOrCrowdedOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s Store
		jar, _ := s.Open("ada", "shop")
		logIn(jar)
		for range 2 {
			time.Sleep(maxIdle - time.Second)
			testkit.Equal(t, cookiesOf(&s, "ada", "shop"), 1)
		}
		time.Sleep(maxIdle + time.Second)
		testkit.Equal(t, cookiesOf(&s, "ada", "shop"), 0)

		for i := range maxJars + 10 {
			s.Open("ada", strconv.Itoa(i))
		}
		testkit.Equal(t, len(s.byKey), maxJars)
	})
}
