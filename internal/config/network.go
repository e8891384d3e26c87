package config

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/text"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// IsURL tells a document's URL from its path.
func IsURL(location string) bool { return strings.Contains(location, "://") }

func (c *Config) setDocument(location string) error {
	if IsURL(location) {
		return readURL(&c.API.SpecURL, location)
	}
	c.API.SpecPath = location
	return nil
}

func readURL(target **url.URL, value string) error {
	u, err := weburl.Parse(value)
	if err != nil {
		return fmt.Errorf("the URL is not usable: %w", err)
	}
	*target = u
	return nil
}

func (c *Config) addRoots(path string) error {
	text, err := readText(path)
	if err != nil {
		return err
	}
	before := len(c.ExtraRoots)
	for block, rest := pem.Decode([]byte(text)); block != nil; block, rest = pem.Decode(rest) {
		if block.Type != "CERTIFICATE" {
			continue
		}
		cert, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			return fmt.Errorf("certificate %d in %s: %w", len(c.ExtraRoots)-before+1, path, err)
		}
		c.ExtraRoots = append(c.ExtraRoots, cert)
	}
	if len(c.ExtraRoots) == before {
		return fmt.Errorf("%s holds no PEM certificate; convert a DER file with openssl x509 -inform der", path)
	}
	return nil
}

// readText returns a text file without its byte order mark and surrounding space.
func readText(path string) (string, error) {
	data, err := os.ReadFile(path)
	return strings.TrimSpace(text.Plain(data)), err
}
