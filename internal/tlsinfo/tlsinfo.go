// Package tlsinfo describes a TLS handshake in the JSON form that
// fetch_url_raw reports.
package tlsinfo

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net/netip"
	"strings"
	"time"
)

// A Handshake is what one connection learned about its peer.
type Handshake struct {
	State tls.ConnectionState
	Host  string
	// Peer is the zero value behind a proxy, which alone knows the address.
	Peer     netip.AddrPort
	Verified bool
	// VerifyError is the reason why verification failed, if it was tried.
	VerifyError string
}

// Info is the JSON form of a [Handshake].
type Info struct {
	Version     string        `json:"version"`
	Cipher      string        `json:"cipher"`
	CipherBits  int           `json:"cipher_bits"`
	ALPN        *string       `json:"alpn"`
	SNI         string        `json:"sni"`
	PeerIP      *netip.Addr   `json:"peer_ip"`
	PeerPort    *uint16       `json:"peer_port"`
	Verified    bool          `json:"verified"`
	VerifyError string        `json:"verify_error,omitempty"`
	Leaf        *Certificate  `json:"peer_certificate"`
	Chain       []Certificate `json:"peer_certificate_chain"`
}

// Certificate is the JSON form of one certificate.
type Certificate struct {
	Subject      map[string]string `json:"subject"`
	Issuer       map[string]string `json:"issuer"`
	Version      int               `json:"version"`
	SerialNumber string            `json:"serial_number"`
	NotBefore    string            `json:"not_before"`
	NotAfter     string            `json:"not_after"`
	SAN          []string          `json:"san"`
	Fingerprint  string            `json:"fingerprint_sha256"`
	DERSize      int               `json:"der_size"`
	PEM          string            `json:"pem"`
}

// Info describes h. It returns nil for a nil handshake.
func (h *Handshake) Info() *Info {
	if h == nil {
		return nil
	}
	info := &Info{
		Version:     strings.Replace(tls.VersionName(h.State.Version), " ", "v", 1),
		Cipher:      tls.CipherSuiteName(h.State.CipherSuite),
		CipherBits:  256,
		SNI:         h.Host,
		Verified:    h.Verified,
		VerifyError: h.VerifyError,
	}
	if strings.Contains(info.Cipher, "AES_128") {
		info.CipherBits = 128
	}
	if h.State.NegotiatedProtocol != "" {
		info.ALPN = &h.State.NegotiatedProtocol
	}
	if h.Peer.IsValid() {
		info.PeerIP, info.PeerPort = new(h.Peer.Addr()), new(h.Peer.Port())
	}
	for _, cert := range h.State.PeerCertificates {
		info.Chain = append(info.Chain, describe(cert))
	}
	if len(info.Chain) > 0 {
		info.Leaf = &info.Chain[0]
	}
	return info
}

func describe(cert *x509.Certificate) Certificate {
	return Certificate{
		Subject:      attributes(cert.Subject),
		Issuer:       attributes(cert.Issuer),
		Version:      cert.Version,
		SerialNumber: fmt.Sprintf("%X", cert.SerialNumber.Bytes()),
		NotBefore:    cert.NotBefore.UTC().Format(time.RFC3339),
		NotAfter:     cert.NotAfter.UTC().Format(time.RFC3339),
		SAN:          alternativeNames(cert),
		Fingerprint:  strings.ReplaceAll(fmt.Sprintf("% x", sha256.Sum256(cert.Raw)), " ", ":"),
		DERSize:      len(cert.Raw),
		PEM:          string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert.Raw})),
	}
}

func alternativeNames(cert *x509.Certificate) []string {
	names := []string{}
	for _, name := range cert.DNSNames {
		names = append(names, "DNS:"+name)
	}
	for _, ip := range cert.IPAddresses {
		names = append(names, "IP Address:"+ip.String())
	}
	for _, address := range cert.EmailAddresses {
		names = append(names, "email:"+address)
	}
	for _, uri := range cert.URIs {
		names = append(names, "URI:"+uri.String())
	}
	return names
}

// attributeNames holds OpenSSL's long names, by object identifier.
var attributeNames = map[string]string{
	"2.5.4.3":                    "commonName",
	"2.5.4.5":                    "serialNumber",
	"2.5.4.6":                    "countryName",
	"2.5.4.7":                    "localityName",
	"2.5.4.8":                    "stateOrProvinceName",
	"2.5.4.9":                    "streetAddress",
	"2.5.4.10":                   "organizationName",
	"2.5.4.11":                   "organizationalUnitName",
	"2.5.4.15":                   "businessCategory",
	"2.5.4.17":                   "postalCode",
	"1.2.840.113549.1.9.1":       "emailAddress",
	"0.9.2342.19200300.100.1.25": "domainComponent",
}

// attributes flattens a distinguished name, joining repeated attributes with commas.
func attributes(name pkix.Name) map[string]string {
	flat := make(map[string]string)
	for _, attribute := range name.Names {
		key := attribute.Type.String()
		if long, ok := attributeNames[key]; ok {
			key = long
		}
		if flat[key] != "" {
			flat[key] += ", "
		}
		flat[key] += fmt.Sprint(attribute.Value)
	}
	return flat
}
